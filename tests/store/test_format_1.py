"""Every version opens a database of format 1 whole. The fixture is never made again: add a migration instead.

Its subjects are scripts and simulations, on starter passages. It holds a study of all four games,
free play and an import.
"""

import json
import shutil
from decimal import Decimal

import pytest

from shannon_lab import Database, analyze, export, list_exclusions, merge, open_visit, past_batches, pay
from shannon_lab.runtime.entry import past_visits
from shannon_lab.runtime.session import LimitedState
from shannon_lab.store.responses import load_responses
from shannon_lab.store.studies import load_studies
from shannon_lab.studies.definition import freeze
from tests.support.commands import ROOT
from tests.support.labs import contents
from tests.support.studies import finish

FIXTURE = ROOT / "tests/fixtures/database-format-1/lab.db"
ROWS = {
    **{"passages": 6, "library": 1, "studies": 3, "rules": 10, "subjects": 6, "recruits": 1, "tombstones": 1},
    **{
        "visits": 5,
        "answers": 34,
        "sessions": 22,
        "responses": 113,
        "events": 4,
        "exclusions": 1,
        "payments": 1,
    },
}


@pytest.fixture
def old(tmp_path):
    with Database(shutil.copy(FIXTURE, tmp_path / "old.db")) as db:
        yield db


def test_every_row_is_there_and_merges(old, db):
    assert {table: len(contents(old)[table]) for table in ROWS} == ROWS
    merge(db, FIXTURE)
    assert contents(db) == contents(old)


def test_the_rules_give_the_stored_verdicts(old):
    for (token,) in old.run("SELECT token FROM visits"):
        for session in open_visit(old, token).sessions:
            guess_limit = 3 if session.record.task.rules.game.name == "guess" else None
            game = LimitedState(session.state.tasks, guess_limit)
            for stored, _, _ in load_responses(old, session.record.id):
                assert game.judge(stored.move) == stored
                game.advance(stored)


def test_the_study_is_still_the_same_version(old):
    [record] = [record for record in load_studies(old).values() if record.study]
    assert freeze(record.study, json.loads(record.definition)["passages"]) == record.definition


def test_visits_stand_where_they_stood(old):
    [finished], [stopped] = past_visits(old, "scripted-1"), past_visits(old, "scripted-2")
    assert finished.view().completion_code == "FORMAT1"
    assert "Will you take part?" in finished.answers["consent"]["text"]
    assert (stopped.seq, stopped.view().done) == (6, False)
    assert [step for step in finish(stopped) if step in ("bees", "marche", "salt")] == [
        "bees",
        "marche",
        "salt",
    ]


def test_exclusions_and_the_ledger(old):
    assert {(s.session.subject, str(ground)) for s in list_exclusions(old) for ground in s.exclusions} == {
        ("scripted-1", "by rule: answer to the question native"),
        ("scripted-2", "by hand: stopped early"),
        ("scripted-pilot", "pilot"),
    }
    assert [batch.lines for batch in past_batches(old)] == [[("scripted-recruit", Decimal("0.66"))]]
    assert pay(old).lines == []


def test_the_estimates_and_the_export(old, tmp_path):
    guess, once, gamble, spread, *_ = analyze(old, models=[], quick=True, keep_excluded=True).conditions
    assert [condition.symbols for condition in (guess, once, gamble, spread)] == [15, 12, 12, 12]
    assert guess.estimates["classic_upper"].bits == pytest.approx(1.43156, abs=1e-5)
    assert gamble.estimates["average_subject"].bits == pytest.approx(4.65054, abs=1e-5)
    assert spread.estimates["average_subject"].bits == pytest.approx(1.79237, abs=1e-5)
    assert export(old, tmp_path / "out").rows["responses"] == ROWS["responses"]
