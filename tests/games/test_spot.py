"""The spot game's odds, its log and its house."""

import math
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shannon_lab as lab
from shannon_lab.games.game import Turn
from shannon_lab.games.lineups import Lineup
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.spot import Spot
from shannon_lab.runtime import house
from shannon_lab.store.sessions import all_sessions
from tests.support.serving import Site

pytestmark = pytest.mark.usefixtures("cli")  # For its empty folder.
REFRAIN = lab.Passage(
    "refrain", "row the boat, " * 60 + "row the boat, sail the boat, " + "row the boat, " * 9
)


def paid(lineup, move):
    return Spot().judge(Turn(0, "", None, (), 1.0, False, lineup), move).payoff


@given(st.lists(st.sampled_from("abcd"), min_size=2, max_size=8).filter(lambda d: len(set(d)) > 1), st.data())
def test_no_bet_gains_when_the_truth_is_one_more_draw(draws, data):
    lineup = Lineup.shuffled(0, 1, draws[0], draws[1:], {}, Random(0))
    move = Move.choice(data.draw(st.integers(0, len(lineup.texts) - 1)), data.draw(st.floats(0.001, 0.999)))
    payoffs = [paid(lineup._replace(truth=lineup.texts.index(truth)), move) for truth in draws]
    assert np.mean(payoffs) == pytest.approx(1)


def test_a_candidate_drawn_twice_is_shown_once_at_half_the_odds():
    lineup = Lineup(0, 1, ("the", "a", "his"), (2, 1, 1), (None,) * 3, truth=1)
    assert [candidate.odds for candidate in lineup.candidates] == [2, 4, 4]
    assert [paid(lineup, move) for move in (Move.choice(1, 0.5), Move.choice(0, 0.8), PASS)] == pytest.approx(
        [2, 0.4, 1]
    )
    for move in (Move.choice(3, 0.5), Move.choice(-1, 0.5), Move.choice(0, 1.0), Move.choice(0, math.nan)):
        with pytest.raises(lab.LabError):
            paid(lineup, move)


def test_the_order_says_nothing_of_the_truth():
    places = Counter(Lineup.shuffled(0, 1, "a", ["b", "c", "c"], {}, Random(n)).truth for n in range(3000))
    assert [places[place] / 3000 for place in range(3)] == pytest.approx([1 / 3] * 3, abs=0.03)


def test_lineups_with_one_candidate_are_not_shown_but_are_logged(db):
    design = lab.free_play(db, game="spot", passage=REFRAIN, start=177, words=20, house="ppm", choices=2)
    visit, shown = lab.join(db, design, "ann"), 0
    while not (view := visit.view()).done:
        assert len(view.game.candidates) == 2
        assert view.seq == shown
        visit.respond(shown, Move.choice(0, 0.5))
        visit, shown = lab.join(db, design, "ann"), shown + 1
    rows = db.run("SELECT seq, position, kind, payoff FROM responses ORDER BY seq")
    assert [row[:2] for row in rows] == list(enumerate(range(177, 197)))
    assert 1 <= shown == sum(kind == "choice" for _, _, kind, _ in rows) < 20
    assert {payoff for *_, payoff in rows} == {1}
    assert (view.game.progress, view.game.length) == (20, 20)
    assert (
        db.value(
            "SELECT count(*) FROM visits JOIN sessions WHERE visits.finished_ms AND sessions.finished_ms"
        )
        == 1
    )


def test_a_skipped_item_is_logged_in_its_own_session(db):
    refrain = "row the boat " * 40
    rows = "".join(
        f"{n},{n * 'la '}{refrain}row the,{word}\n" for n, word in enumerate(["boat", "moon", "boat"])
    )
    Path("items.csv").write_text("item,context,target\n" + rows)
    Path("s.toml").write_text(
        'name = "s"\n[[blocks]]\ngame = "spot"\nitems = "items.csv"\nhouse = "ppm"\nchoices = 2'
    )
    lab.simulate(db, lab.load_study(db, "s.toml"), subjects=2, seed=0, model="ppm")
    kinds = db.run(
        "SELECT item, kind = 'skip' FROM responses JOIN sessions ON id = session JOIN variants ON hash = variant"
    )
    assert ("1", 0) in kinds
    assert any(skipped for _, skipped in kinds)
    assert all(session.finished_ms for session in all_sessions(db))


def test_subjects_share_decoys_that_are_drawn_once_and_no_two_labs_have_the_same(db, monkeypatch):
    def lineups(db, name):
        design = lab.free_play(db, game="spot", house="ppm", phrase=3, words=10)
        return lab.join(db, design, name).sessions[0].record.task.lineups

    first = lineups(db, "ann")
    assert [lineup.words for lineup in first.questions] == [3, 3, 3, 1]
    with lab.Database("other.db") as other:
        assert lineups(other, "ann") != first
    monkeypatch.setattr("shannon_lab.models.word_predictor.WordPredictor", None)
    assert lineups(db, "bo").questions == first.questions


def test_people_never_get_a_simulations_seeded_decoys(db):
    design = lab.free_play(db, game="spot", house="ppm", words=5)
    lab.simulate(db, design, subjects=1, seed=3, model="ppm")
    [simulated] = all_sessions(db)
    assert house.lacking_decoys(db, [simulated.task])


def test_over_http_a_view_holds_candidates_and_nothing_that_marks_the_truth(db):
    site = Site(db.path, lab.free_play(db, game="spot", house="ppm", words=3))
    try:
        view = site("join")
        lineup = next(q for q in all_sessions(db)[0].task.lineups.questions if q.has_choice)
        assert view["game"]["candidates"] == [
            {"text": text, "odds": odds} for text, odds in lineup.candidates
        ]
        after = site.respond(view, choice=lineup.truth, stake=0.9)
        assert site.respond(view, choice=lineup.truth, stake=0.9)["outcome"] == after["outcome"]
    finally:
        site.close()
    assert after["outcome"]["hit"]
    assert 2 ** after["game"]["capital"]["bits"] == pytest.approx(0.9 * lineup.candidates[lineup.truth].odds)
