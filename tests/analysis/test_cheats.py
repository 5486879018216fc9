"""Screening and the guard. The long version is analysis/proof_cheats.py. All subjects are simulated."""

import runpy
from dataclasses import replace

import numpy as np
import pytest

from shannon_lab import analyze
from shannon_lab.analysis.screening import screen
from shannon_lab.simulation.trials import play_trial
from shannon_lab.stats.committee import committee_losses, split_capital_losses
from shannon_lab.stats.copying import CONVINCING_NATS, copying_evidence
from shannon_lab.stats.guard import DOUBTED, guarded
from tests.support.commands import ROOT
from tests.support.logs import TEXT, column, import_rows, only_condition, trial_rows

PROOF = runpy.run_path(ROOT / "analysis/proof_cheats.py")
CHEATS, TWELVE = PROOF["CHEATS"], PROOF["DESIGNS"]["12x1"]


@pytest.mark.parametrize(
    ("game", "cheat"),
    [
        ("gamble", "always stakes 70%"),
        ("wager", "always stakes 12%"),
        ("guess", "slips 8%"),
        ("guess", "copies 75%"),
        ("rank", "misses once on purpose"),
        ("gamble", "copies 39 symbols and leaves"),
        ("once", "copies the last third"),
    ],
)
def test_a_cheat_is_flagged_and_nobody_else(game, cheat):
    played = play_trial(replace(TWELVE, game=game, copyists=1, cheat=CHEATS[cheat]), np.random.default_rng(0))
    assert np.flatnonzero(screen(played.condition).flagged).tolist() == [0]


@pytest.mark.parametrize("game", ["guess", "gamble"])
@pytest.mark.parametrize("cheat", ["copies half", "copies a quarter", "copies 30%, sabotages the rest"])
def test_what_screening_may_miss_hardly_moves_the_figures(game, cheat):
    assert PROOF["change"](replace(TWELVE, game=game), CHEATS[cheat], 3).min() > -0.1


@pytest.mark.parametrize("game", ["guess", "gamble"])
def test_honest_subjects_of_every_skill_are_left_alone(game):
    assert PROOF["flagged_share"](replace(TWELVE, game=game, subjects=40, subject_spread=1), 5) <= 0.02


def test_subjects_who_play_at_random_do_not_make_the_rest_look_too_good():
    rng = np.random.default_rng(0)
    subject, place = np.divmod(np.arange(900), 75)
    hit = rng.random(900) < np.where(subject < 3, rng.beta(0.7, 0.5, 75)[place], 1 / 27)
    assert copying_evidence(subject, subject, place, [hit]).max() < CONVINCING_NATS


def test_a_bold_gambler_among_timid_ones_is_left_alone(db):
    played = play_trial(replace(TWELVE, game="gamble", noise=0), np.random.default_rng(0))
    shares = np.exp2(-played.surprise[0])
    timid = [0.4 * shares + 0.6 / 27] * 11
    import_rows(db, [row for n, own in enumerate([shares, *timid]) for row in column("probability", own, n)])
    assert only_condition(db).flagged == 0


def test_a_cheat_who_played_most_sessions_is_still_left_out_and_heads_the_list(db):
    rows, texts = trial_rows(replace(TWELVE, subjects=4), 0)
    own = {f"own {n}": "".join(np.random.default_rng(n).choice(list("abcdefgh"), 45)) for n in range(6)}
    rows += [
        {"subject": "busy", "passage": p, "position": at, "rank": 1, "game": "guess"}
        for p in own
        for at in range(45)
    ]
    import_rows(db, rows, texts | own)
    found = only_condition(db)
    assert (found.left_out, found.sessions, found.by_subject[0].subject) == (6, 10, "busy")


def test_the_guard_quotes_the_highest_committee_without_one_member_and_says_whose(db):
    table = np.random.default_rng(1).beta(1, 2, (5, 60))
    import_rows(db, [row for n, shares in enumerate(table) for row in column("probability", shares, f"s{n}")])
    member, place = np.divmod(np.arange(240), 60)
    without = [
        split_capital_losses(committee_losses(place, member, np.delete(table, n, axis=0).ravel())).mean()
        for n in range(5)
    ]
    found = only_condition(db)
    assert found.estimates["committee"].bits == pytest.approx(max(without))
    assert found.guard.without == f"s{np.argmax(without)}"
    assert found.guard.without in found.estimates["committee"].note


def test_the_guard_does_not_hide_a_ruin(db):
    rows = [row for name in "abc" for row in column("probability", [0.2, 0.6] * 30, name)]
    import_rows(db, rows + column("probability", [0], "d", start=60))
    assert "Infinite" in only_condition(db).estimates["committee"].reason


def test_two_members_have_no_guard(db):
    import_rows(db, [row for name in "ab" for row in column("probability", [0.2, 0.6] * 30, name)])
    guard = only_condition(db).guard
    assert guard.without is None
    assert "no guard" in guard.note


def test_places_that_only_the_absent_member_played_count_as_the_others_do():
    member, place, bits = np.repeat(range(3), 10), np.arange(30), np.repeat([0.1, 2.0, 3.0], 10)
    found = guarded(lambda absent: bits, member, place, bits)
    assert (found.absent, found.losses.mean()) == (0, pytest.approx(2.5))
    assert (
        guarded(
            lambda absent: bits + (absent == DOUBTED), member, place, bits, doubted=place % 10 == 0
        ).absent
        == DOUBTED
    )


def test_each_model_has_its_own_added_whichever_comes_first(db):
    rng = np.random.default_rng(0)
    import_rows(db, [r for n in "abc" for r in column("probability", rng.beta(2, 2, 60), n)], {"p": TEXT})
    first, second = (
        analyze(db, models=models).conditions[0] for models in (["words", "ppm"], ["ppm", "words"])
    )
    assert first.added == second.added
    assert first.added["words"].bits == pytest.approx(
        first.models["words"].bits - first.estimates["assisted"].bits
    )
    assert first.added["words"].low < first.added["words"].bits < first.added["words"].high
