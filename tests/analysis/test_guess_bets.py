from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from shannon_lab import Trial, run_trial
from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.analysis.estimators.registry import estimators_for
from shannon_lab.analysis.guess_bets import regression as bets
from shannon_lab.analysis.guess_bets.history import guess_history
from shannon_lab.analysis.guess_bets.inputs import guesses_on
from shannon_lab.analysis.model_view import model_view
from shannon_lab.simulation.trials import play_trial
from shannon_lab.stats.logistic import fit_without_each_fold
from shannon_lab.store.database import Database
from tests.support.logs import TEXT, column, import_rows, only_condition, trial_rows

SMALL = Trial(subjects=3, passages=5, symbols=20, impatient=0.4)
ORDER = " etaoinshrdlucmfwypvbgkqjxz"


def test_each_fold_gets_the_ridge_fit_of_the_others():
    rng = np.random.default_rng(0)
    inputs, offset = rng.normal(size=(3, 300)).astype("f4"), rng.normal(size=300).astype("f4")
    outcome, fold, sd = inputs[0] > 0, np.arange(300) % 3, np.array([3, 1, 0.4])
    found = fit_without_each_fold(inputs, offset, outcome, fold, folds=3, prior_sd=sd)

    def cost(beta, used):
        return (
            np.logaddexp(0, (1 - 2 * outcome) * (offset + beta @ inputs))[used].sum()
            + ((beta / sd) ** 2).sum() / 2
        )

    for number in range(3):
        assert found[number] == pytest.approx(minimize(cost, np.zeros(3), (fold != number,)).x, abs=0.01)


@pytest.mark.parametrize("direction", ["forward", "reverse"])
@pytest.mark.parametrize("form", ["symbol", "rank", "once", "gives up"])
@pytest.mark.parametrize("assisted", [False, True])
def test_the_bets_on_all_that_a_symbol_could_have_been_sum_to_one(db, direction, form, assisted):
    """Whatever the coefficients. An input that told of the outcome would break this."""
    patience = {"once": 1, "gives up": 4}.get(form, 27)
    texts, rows = {}, []
    for number, truth in enumerate(ORDER):
        texts[str(number)] = text = f"at the zo{truth}oz eht ta"
        for position in range(5, 14):
            rank = ORDER.index(text[position]) + 1
            common = {"subject": number, "passage": number, "position": position, "direction": direction}
            common["game"] = "once" if form == "once" else "guess"
            guesses = [
                {"symbol": s.replace(" ", "_"), "rt_ms": 300 + 90 * n} for n, s in enumerate(ORDER[:rank])
            ]
            moves = [{"rank": rank, "rt_ms": 500 * rank}] if form == "rank" else guesses[:patience]
            rows += [common | move for move in moves]
    import_rows(db, rows, texts, trust_times=True)
    [condition] = load_conditions(db)
    belief = np.random.default_rng(0).dirichlet(np.ones(27))
    view = model_view(condition, lambda _, at: np.tile(belief, (len(at), 1))) if assisted else None
    asked = np.flatnonzero(condition.symbols["position"] == 9)
    cases = guesses_on(condition, guess_history(condition), asked, view, skilled=True)
    chance = 1 / (
        1 + np.exp(-cases.offset - np.random.default_rng(1).normal(0, 0.3, len(cases.inputs)) @ cases.inputs)
    )
    factors = np.where(cases.forced, 1, np.where(cases.hit, chance, 1 - chance))
    shares = np.exp(np.bincount(cases.symbol, np.log(factors))) * np.where(
        condition.symbols["hit"][asked], 1, cases.rest
    )
    assert shares.sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("leak", ["the symbol's total", "only on hits", "longer on hits"])
def test_times_that_tell_the_outcome_are_not_used(db, tmp_path, leak):
    rows, texts = trial_rows(SMALL, 0)
    keys = [(row["subject"], row["passage"], row["position"]) for row in rows]
    for row, key, following in zip(rows, keys, [*keys[1:], None], strict=True):
        row["rt_ms"] = {
            "the symbol's total": 700 * keys.count(key),
            "only on hits": "" if key == following else 900,
            "longer on hits": 300 + ORDER.find(row["symbol"]) + 900 * (key != following),
        }[leak]
    import_rows(db, rows, texts, trust_times=True)
    with Database(tmp_path / "untimed.db") as untimed:
        import_rows(untimed, [row | {"rt_ms": ""} for row in rows], texts)
        assert only_condition(db).estimates == only_condition(untimed).estimates


def test_a_guess_that_comes_quickly_counts_for_more():
    condition = play_trial(Trial(), np.random.default_rng(0)).condition
    plays, history = estimators_for(condition).plays(np.arange(5000)), guess_history(condition)
    timed, untimed = (
        bets.guess_bets(plays, h).shares for h in (history, replace(history, pace=0 * history.pace))
    )
    assert np.log2(timed / untimed).mean() > 0.02


def test_a_window_hides_the_word_and_the_outcomes_behind_it(db):
    import_rows(db, column("rank", [3, 1, 2, 5] * 10, start=4, context="window:0"))
    history = guess_history(*load_conditions(db))
    assert not history.depth.any()
    assert not history.recent.any()


def test_a_large_log_is_fitted_on_a_part_and_scored_in_pieces(monkeypatch):
    whole = run_trial(Trial(model_noise=1), 0).estimates
    monkeypatch.setattr(bets, "_GUESSES_AT_ONCE", 3000)
    assert run_trial(Trial(model_noise=1), 0).estimates["assisted"].bits == pytest.approx(
        whole["assisted"].bits
    )
    monkeypatch.setattr(bets, "MOST_FITTED", 6000)
    assert run_trial(Trial(model_noise=1), 0).estimates["assisted"].bits == pytest.approx(
        whole["assisted"].bits, abs=0.03
    )


@pytest.mark.parametrize(("subjects", "symbols"), [(1, 199), (30, 39)])
def test_too_little_data_gives_a_reason_and_no_number(db, subjects, symbols):
    import_rows(
        db, [row for n in range(subjects) for row in column("rank", ([1, 2, 1, 4] * 50)[:symbols], n)]
    )
    found = only_condition(db, models=["words"])
    assert found.headline == "upper"
    for name in ("conditioned", "committee", "assisted"):
        assert found.estimates[name].bits is None
        assert "Too little data" in found.estimates[name].reason


def test_one_subject_is_no_committee(db):
    import_rows(db, column("symbol", TEXT[:250].replace(" ", "_").replace("e", "a")))
    found = only_condition(db)
    assert found.headline == "conditioned"
    assert found.estimates["committee"].bits == pytest.approx(found.estimates["conditioned"].bits)
    assert "model" in found.estimates["assisted"].reason
