"""Every version opens a database of format 2 whole. The fixture is never made again: add a migration instead.

Its subjects are simulated, on model-written texts. It holds a study of cloze on items, spot on phrases and guessing
with digraphs, and a stopped round of spot.
"""

import shutil

import pytest

import shannon_lab as lab
from shannon_lab.games.engine import GameState
from shannon_lab.runtime.rounds import open_round, sessions_begun
from shannon_lab.store.responses import load_responses
from shannon_lab.store.sessions import all_sessions
from shannon_lab.store.studies import load_studies
from tests.support.commands import ROOT
from tests.support.labs import contents

FOLDER = ROOT / "tests/fixtures/database-format-2"
ROWS = {
    "passages": 11,
    "segmentations": 11,
    "variants": 8,
    "lineups": 2,
    "draws": 2,
    "studies": 2,
    "rules": 4,
}
ROWS |= {"subjects": 6, "visits": 6, "answers": 33, "sessions": 34, "responses": 378, "exclusions": 1}


@pytest.fixture
def old(tmp_path):
    with lab.Database(shutil.copy(FOLDER / "lab.db", tmp_path / "old.db")) as db:
        yield db


def test_every_row_is_there_and_merges(old, db):
    assert {table: len(rows) for table, rows in contents(old).items() if rows} == ROWS
    lab.merge(db, FOLDER / "lab.db")
    assert contents(db) == contents(old)


def test_the_rules_give_the_stored_verdicts(old):
    for session in all_sessions(old):
        game = GameState(session.task, imported=True)  # Which is asked the skipped lineups too.
        for stored, _, _ in load_responses(old, session.id):
            assert game.judge(stored.move) == stored
            game.advance(stored)
    assert old.value("SELECT count(*) FROM responses WHERE kind = 'guess' AND hit AND length(symbol) = 2")


def test_the_study_the_round_and_a_visit_stand_where_they_stood(old):
    assert lab.load_study(old, FOLDER / "study.toml").hash in load_studies(old)
    state = open_round(old, lab.free_play(old, game="spot", house="ppm", choices=2, passage="bees", words=4))
    assert (state.stopped, sessions_begun(old, state)) == (True, 2)
    [(token,)] = old.run("SELECT token FROM visits WHERE finished_ms IS NULL")
    visit = lab.open_visit(old, token)
    assert (visit.view().game.progress, len(visit.view().game.candidates)) == (2, 4)
    assert visit.respond(visit.seq, lab.Move.choice(visit.step.state.lineup.truth, 0.5)).payoff == 2


def test_the_estimates_and_the_norms(old):
    cloze, spot, guess, in_class = lab.analyze(old, models=[], quick=True).conditions
    assert [condition.symbols for condition in (cloze, spot, guess, in_class)] == [24, 28, 24, 8]
    assert spot.estimates["raw_gain"].bits == pytest.approx(0.62732, abs=1e-5)
    assert guess.estimates["classic_upper"].bits == pytest.approx(3.80351, abs=1e-5)
    answered = [(word.condition, word.word, word.n) for word in lab.norms(old, model=None).words]
    assert answered[:5] == [
        ("high", "spoon", 2),
        ("low", "spoon", 1),
        ("high", "nest", 1),
        ("low", "nest", 2),
        ("", "Rain", 3),
    ]
