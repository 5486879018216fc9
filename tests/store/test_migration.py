"""The step from format 1: all or nothing, with a copy kept, and no position moved by a later change to folding."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from shannon_lab import Database, StorageError, analyze, list_exclusions, merge, open_visit, withdraw
from shannon_lab.store.database import FORMAT_VERSION
from shannon_lab.store.rounds import present_round
from shannon_lab.text import passages
from tests.store.test_format_1 import FIXTURE
from tests.support.kills import killed
from tests.support.labs import contents, guess, sit

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def path(tmp_path):
    return shutil.copy(FIXTURE, tmp_path / "lab.db")


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


def test_the_old_file_is_kept_until_someone_in_it_withdraws(path):
    with Database(path) as db:
        assert dump(path.with_name("lab.format-1.db")) == dump(FIXTURE)
        assert db.run("PRAGMA foreign_key_check") == []
        withdraw(db, "scripted-2")
    assert [file.name for file in path.parent.iterdir()] == ["lab.db"]


def test_a_kill_at_any_moment_leaves_the_old_file_or_the_new(path, tmp_path):
    with Database(shutil.copy(FIXTURE, tmp_path / "calm.db")) as calm:
        expected = contents(calm)

    def migrate_until(statements):
        def work(signal_parent):
            run, left = Database.run, iter(range(statements, -999, -1))

            def counted(db, *arguments):
                run(db, "PRAGMA cache_size = 1")  # So that part of the work has reached the file.
                if not next(left):
                    signal_parent()
                    time.sleep(60)
                return run(db, *arguments)

            Database.run = counted
            Database(path)
            signal_parent()

        return work

    formats = set()
    for statements in (*range(4, 150, 12), 999):
        killed(migrate_until(statements), 0)
        version, rows = dump(path)
        assert version == FORMAT_VERSION or rows == dump(FIXTURE)[1]
        formats.add(version)
        with Database(path) as db:
            assert contents(db) == expected
        assert dump(path.with_name("lab.format-1.db")) == dump(FIXTURE)
        shutil.copy(FIXTURE, path)
    assert formats == {1, FORMAT_VERSION}


def test_without_room_for_the_copy_nothing_is_changed(path):
    path.with_name("lab.format-1.db").mkdir()
    with pytest.raises(StorageError, match="Cannot write"):
        Database(path)
    assert path.read_bytes() == FIXTURE.read_bytes()


def test_merge_reads_an_old_file_and_leaves_it_alone(path, tmp_path):
    with Database(tmp_path / "new/lab.db") as db:
        assert merge(db, path).responses == 113
    assert path.read_bytes() == FIXTURE.read_bytes()
    assert not path.with_name("lab.format-1.db").exists()


def test_state_that_was_kept_in_strings(path):
    with closing(sqlite3.connect(path)) as old, old:
        [(subject, name, session)] = old.execute(
            "SELECT subject, name, s.uuid FROM sessions AS s JOIN subjects ON subjects.uuid = subject"
            " WHERE origin = 'import' LIMIT 1"
        )
        listed = "by hand: late; noisy; by rule: knew the text; pilot"
        old.execute("INSERT INTO exclusions VALUES (?1, ?2, ?1, 1, ?3, 0)", (session, subject, listed))
        old.execute("DELETE FROM rounds")
        old.execute("INSERT INTO rounds VALUES ('pilot study my study', 'a', 5, 1), ('0123', 'b', 6, 0)")
    with Database(path) as db:
        grounds = [ground for standing in list_exclusions(db, name) for ground in standing.exclusions]
        assert [(ground.source, ground.reason) for ground in grounds] == [
            ("hand", "late; noisy"),
            ("rule", "knew the text"),
            ("pilot", "pilot"),
        ]
        assert present_round(db, "my study", "", True).secret == "a"
        assert present_round(db, "free-play", "0123", False).opened_ms == 6


def test_a_later_change_to_folding_moves_no_response(db, monkeypatch):
    visit = guess(sit(db, "ann", symbols=12), "x*****y**")
    before = visit.view(), analyze(db, models=[]).to_json()
    fold = passages.fold
    monkeypatch.setattr(passages, "fold", lambda text, alphabet: fold(text.replace("e", ""), alphabet))
    with Database(db.path) as again:
        assert (open_visit(again, visit.token).view(), analyze(again, models=[]).to_json()) == before


def test_an_sqlite_without_strict_tables_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    with pytest.raises(StorageError, match=r"needs 3\.37"):
        Database(tmp_path / "lab.db")
