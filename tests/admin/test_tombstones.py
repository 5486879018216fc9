"""A subject who was imported by name stays out, and what is left does not say who they were."""

import random
from contextlib import closing
from pathlib import PureWindowsPath
from sqlite3 import connect

import pytest

from shannon_lab import backup, import_log, merge, withdraw
from shannon_lab.store.erasure import erase
from shannon_lab.store.files import read_only_address
from shannon_lab.store.tombstones import veil_tombstones
from tests.support.labs import copy_of, quick
from tests.support.logs import column, import_rows


def ranks(subject, seed, length=100, **more):
    return column("rank", random.Random(seed).choices(range(1, 9), k=length), subject=subject, **more)


def names(db):
    return [name for (name,) in db.run("SELECT name FROM subjects ORDER BY name")]


@pytest.mark.parametrize(
    "again",
    [
        ranks("ann", 1, study="main"),
        ranks("renamed", 1, condition="other"),
        ranks("ann", 1, 60),
        ranks("ann", 1, 200) + ranks("ann", 3, session=2),
    ],
    ids=["another study", "another name", "shorter", "longer"],
)
def test_their_responses_are_known_again(db, tmp_path, again):
    import_rows(db, ranks("ann", 1) + ranks("bo", 2))
    withdraw(db, "ann")
    assert import_rows(db, again).added == 0
    with quick(tmp_path / "other.db") as other:
        import_rows(other, again)
        assert merge(db, other.path).kept_out == merge(other, db.path).erased == 1
        assert names(db) == names(other) == ["bo"]


def test_what_is_left_is_the_same_whatever_they_were_called(db, tmp_path):
    with quick(tmp_path / "other.db") as other:
        for lab, name in ((db, "ann"), (other, "bo")):
            import_rows(lab, ranks(name, 1) + ranks(name, 2, 2, session=2))
            withdraw(lab, name)
        left = "SELECT digest FROM withdrawn_plays UNION SELECT subject FROM tombstones"
        assert db.run(left) == other.run(left) != []
    assert import_rows(db, ranks("ann", 5)).added == 100


def test_many_short_sessions_tell_a_subject_as_one_long_does(db):
    rows = [row | {"session": row["position"]} for row in ranks("ann", 1)]
    import_rows(db, rows)
    withdraw(db, "ann")
    assert import_rows(db, [row | {"subject": "renamed"} for row in rows[::-1]]).added == 0


@pytest.mark.parametrize("length", [2, 100])
def test_someone_who_did_the_same_is_not_taken_for_them(db, length):
    rows = ranks("ann", 1, length) + ranks("bo", 1, length)
    import_rows(db, rows)
    with copy_of(db, "older.db") as older:
        withdraw(db, "ann")
        assert import_rows(db, rows, study="main").added == length
        assert merge(db, older.path).erased == 0
    assert names(db) == ["bo", "bo"]


def test_a_tombstone_of_format_1_is_veiled_and_still_keeps_them_out(db):
    import_rows(db, ranks("ann", 1))
    uuid = db.value("SELECT uuid FROM subjects")
    with copy_of(db, "older.db") as older:
        erase(db, [uuid])
        db.run("INSERT INTO tombstones VALUES (?, 1)", uuid)
        veil_tombstones(db)
        assert uuid.encode() not in db.path.read_bytes()
        assert merge(db, older.path).kept_out == 1
    assert import_rows(db, ranks("ann", 1)).added == import_rows(db, ranks("ann", 1), study="main").added == 0


def test_the_real_log_under_another_study(db, data):
    files = [data / f"people/ukrainian-{name}.csv" for name in ("guesses", "passages")]
    first = import_log(db, *files, language="uk")
    withdraw(db, "s039")
    assert first.added - import_log(db, *files, language="uk", study="main").added == 2035
    assert b"s039" not in db.path.read_bytes()


def test_a_backup_clears_what_killed_ones_left(db, tmp_path):
    folder = tmp_path / "backups"
    (folder / ".backupa1b2c3d4").mkdir(parents=True)
    for name in (".backupa1b2c3d4/copy.db", "monday.db.0123abcd.partial", "mine.db.partial"):
        (folder / name).write_text("ann")
    backup(db, folder / "tuesday.db")
    assert sorted(path.name for path in folder.iterdir()) == ["mine.db.partial", "tuesday.db"]


def test_the_address_of_a_file_on_a_network_share_has_no_host(db):
    assert (
        read_only_address(PureWindowsPath(r"\\lab\data\a #1.db")) == "file:////lab/data/a%20%231.db?mode=ro"
    )
    assert read_only_address(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db?mode=ro"
    with closing(connect(read_only_address(PureWindowsPath(f"/{db.path}")), uri=True)) as opened:
        assert opened.execute("SELECT count(*) FROM subjects").fetchall() == [(0,)]
