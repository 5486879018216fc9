from dataclasses import replace

import numpy as np
import pytest

from shannon_lab import KnownSource, Trial, run_trial
from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.analysis.estimators.registry import estimators_for
from shannon_lab.analysis.guess_bets import vote as voting
from shannon_lab.analysis.guess_bets.history import guess_history
from shannon_lab.analysis.guess_bets.inputs import guesses_on
from shannon_lab.analysis.guess_bets.regression import GuessBets, guess_bets
from shannon_lab.analysis.model_view import model_view
from shannon_lab.analysis.screening import screen
from shannon_lab.simulation.trials import play_trial
from tests.support.logs import import_rows, only_condition, trial_rows

SYMBOLS = " etaoinshrdlucmfwypvbgkqjxz"
SMALL = Trial(subjects=5, passages=5, symbols=30, model_noise=1.5)


def every_truth(db, game, patience):
    """A passage for each symbol that could stand at position 9, played by subjects who guess alike on all."""
    rng, texts, rows = np.random.default_rng(0), {}, []
    orders = [[SYMBOLS[n] for n in np.argsort(np.arange(27) + rng.normal(0, 4, 27))] for _ in patience]
    for number, truth in enumerate(SYMBOLS):
        texts[str(number)] = text = f"at the zo{truth}oz eht ta"
        for member, (order, most) in enumerate(zip(orders, patience, strict=True)):
            for position in (8, 9):
                common = {
                    "subject": f"{number}-{member}",
                    "passage": number,
                    "position": position,
                    "game": game,
                }
                for n, symbol in enumerate(order[: min(order.index(text[position]) + 1, most)]):
                    stake = {"stake": 0.6 / (1 + n + member)} if game == "gamble" else {}
                    rows.append(common | stake | {"symbol": symbol.replace(" ", "_"), "rt_ms": 300 + 90 * n})
    import_rows(db, rows, texts, trust_times=True)
    [condition] = load_conditions(db)
    return condition


@pytest.mark.parametrize(
    ("game", "patience"),
    [("guess", (27, 27, 3)), ("guess", (2, 5, 4, 4)), ("once", (1, 1, 1)), ("gamble", (6, 3, 9))],
)
def test_the_shares_of_all_possible_truths_sum_to_one(db, monkeypatch, game, patience):
    """Whatever the coefficients. An input that told where a member's guesses end would break this."""
    condition, rng = every_truth(db, game, patience), np.random.default_rng(1)
    plays = screen(condition).estimators.plays(np.arange(len(condition.symbols)))
    history, belief = guess_history(condition), rng.dirichlet(np.ones(27))
    cases = guesses_on(condition, history, plays.rows, None, skilled=True)
    # Rounded, so that single precision breaks no tie between candidates differently for two truths.
    log_odds = (cases.offset + rng.normal(0, 0.2, len(cases.inputs)) @ cases.inputs).round(3)
    monkeypatch.setattr(
        voting, "fit", lambda inputs, *_: np.random.default_rng(2).normal(0, 0.2, len(inputs))
    )
    log_odds = np.tile(log_odds, (10, 1))
    vote, asked = voting.Vote(plays, history, GuessBets(None, log_odds, None)), plays.places["position"] == 9
    for model in (None, model_view(condition, lambda _, at: np.tile(belief, (len(at), 1)))):
        assert np.exp2(-vote.losses(model)(None)[asked]).sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("game", ["guess", "once", "wager"])
def test_members_who_name_symbols_gain_by_voting(game):
    found = run_trial(replace(SMALL, game=game, subjects=10, noise=4, symbols=60), 0)
    assert (
        found.surprise < found.estimates["committee"].bits < found.estimates["weighted_committee"].bits - 0.02
    )


@pytest.mark.parametrize("game", ["rank", "gamble"])
def test_logs_that_name_no_symbols_keep_the_average(db, game):
    import_rows(db, *trial_rows(replace(SMALL, game=game), 0))
    found = only_condition(db)
    assert not found.guard.voted
    assert found.guard.unguarded == found.estimates["weighted_committee"]


@pytest.mark.parametrize("game", ["guess", "rank", "gamble", "wager"])
@pytest.mark.parametrize(("noise", "model_noise"), [(0, 6), (9, 0)])
def test_assisted_trails_neither_the_people_nor_the_model(game, noise, model_noise):
    found = run_trial(replace(SMALL, game=game, noise=noise, model_noise=model_noise), 0)
    assert (
        found.estimates["assisted"].bits <= min(found.estimates["committee"].bits, found.model) + 2.001 / 150
    )


@pytest.mark.parametrize("game", ["guess", "gamble"])
def test_leaving_the_hard_symbols_out_of_a_log_does_not_lower_a_bound(db, game):
    trial = Trial(game, 4, 10, 40, source=KnownSource(spread=0, tight=True), noise=0)
    rows, texts = trial_rows(trial, 0)
    places = [(row["subject"], row["passage"], row["position"]) for row in rows]
    hard = {place for place, third in zip(places, places[2:], strict=False) if place == third}
    hard |= {place for place, row in zip(places, rows, strict=True) if row.get("probability", 1) < 0.1}
    ends = (min(row["position"] for row in rows), max(row["position"] for row in rows))
    import_rows(
        db, [row for row, p in zip(rows, places, strict=True) if p not in hard or p[2] in ends], texts
    )
    found, source = only_condition(db), run_trial(trial, 0, quick=True).surprise
    for name in {"committee", "upper", "conditioned", "average_subject"} & set(found.estimates):
        assert found.estimates[name].bits > source


def test_untrusted_times_enter_no_estimate(db, tmp_path):
    rows, texts = trial_rows(SMALL, 0)
    import_rows(db, rows, texts)
    with type(db)(tmp_path / "untimed.db") as untimed, type(db)(tmp_path / "trusted.db") as trusted:
        import_rows(untimed, [row | {"rt_ms": ""} for row in rows], texts)
        import_rows(trusted, rows, texts, trust_times=True)
        assert (
            only_condition(db).estimates
            == only_condition(untimed).estimates
            != only_condition(trusted).estimates
        )


def test_a_folds_outcomes_do_not_reach_its_own_vote_through_the_voters_chances():
    """Twelve exact guessers on a short text vote as one, and leave no slack. Such a leak gained 0.06 bits there."""
    trial, gaps = (
        Trial(subjects=12, passages=1, symbols=75, source=KnownSource(spread=0, tight=True), noise=0),
        [],
    )
    for seed in range(20):
        played = play_trial(trial, np.random.default_rng(seed))
        plays = estimators_for(played.condition).plays(np.arange(900))
        history = guess_history(played.condition)
        vote = voting.Vote(plays, history, guess_bets(plays, history))
        gaps.append(vote.losses()(None).mean() - played.surprise.mean())
    assert np.mean(gaps) > 0.04
