import sqlite3
import subprocess
import sys
import threading

import pytest

import shannon_lab as lab
from shannon_lab.errors import StorageError
from shannon_lab.store.database import Database
from tests.support.commands import ENVIRONMENT
from tests.support.posix import posix_only


def joined(db):
    return lab.join(db, lab.free_play(db, passage="ferry", start=0, game="once"), "ada")


def test_the_file_is_durable_strict_and_whole(db):
    settings = [db.value(f"PRAGMA {name}") for name in ("journal_mode", "synchronous", "foreign_keys")]
    assert settings == ["delete", 3, 1]
    loose = db.run("SELECT name FROM pragma_table_list WHERE NOT strict AND name NOT LIKE '%sqlite_%'")
    assert loose == []


def foreign_database(path):
    with sqlite3.connect(path) as connection:
        connection.execute("CREATE TABLE theirs (x)")


def newer_database(path):
    with Database(path) as db:
        db.run("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("subject,passage\n" * 50), "not a shannon-lab database"),
        (foreign_database, "not a shannon-lab database"),
        (newer_database, "Upgrade shannon-lab"),
    ],
)
@pytest.mark.parametrize("command", ["analyze", "simulate"])
def test_other_files_are_refused_and_left_untouched(cli, tmp_path, make, cause, command):
    make(tmp_path / "other.db")
    before = (tmp_path / "other.db").read_bytes()
    message = cli.refusal(command, "--db", "other.db")
    assert "other.db" in message
    assert cause in message
    assert (tmp_path / "other.db").read_bytes() == before


def test_analyze_makes_no_database(cli, tmp_path):
    assert "no database at sessions/lab.db" in cli.refusal("analyze")
    assert not list(tmp_path.iterdir())


@posix_only
def test_a_read_only_folder_is_named_before_anyone_plays(tmp_path):
    Database(tmp_path / "old.db").close()
    script = """
import os
from shannon_lab.errors import StorageError
from shannon_lab.store.database import Database
if os.geteuid() == 0:
    os.setuid(65534)  # Root may write anywhere.
for name in ("old.db", "new.db", "folder/new.db"):
    try:
        Database(name).check_writable()
    except StorageError as error:
        print(error)
"""
    tmp_path.chmod(0o555)
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True
    )
    tmp_path.chmod(0o755)
    assert done.stdout.count("read-only") == 3, done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["old.db"]


def test_a_full_disk_loses_nothing_and_play_goes_on_once_there_is_room(db):
    visit = lab.join(db, lab.free_play(db, passage="ferry", start=0, symbols=1000, game="once"), "ada")
    db.run("PRAGMA max_page_count = 1")

    def play_on():
        while True:
            visit.respond(visit.seq, lab.Move.guess("e"))

    with pytest.raises(StorageError, match="disk is full"):
        play_on()
    assert db.value("SELECT count(*) FROM responses") == visit.seq == len(visit.view().game.played)
    db.run("PRAGMA max_page_count = 100000")
    visit.respond(visit.seq, lab.Move.guess("e"))
    assert db.value("SELECT count(*) FROM responses") == visit.seq


def test_a_write_waits_for_a_reader(db):
    visit = joined(db)
    reader = sqlite3.connect(db.path, check_same_thread=False, isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT * FROM sessions").fetchall()
    threading.Timer(0.2, reader.close).start()
    assert visit.respond(0, lab.Move.guess("t")).hit


def test_a_copy_of_the_one_file_holds_every_response(db, tmp_path):
    visit = joined(db)
    for seq in range(30):
        visit.respond(seq, lab.Move.guess("e"))
    (tmp_path / "copy.db").write_bytes(db.path.read_bytes())
    with Database(tmp_path / "copy.db") as copy:
        assert copy.value("SELECT count(*) FROM responses") == 30


@posix_only
def test_several_processes_make_and_share_one_file(tmp_path):
    script = """
import os, shannon_lab.api as lab
children = []
for number in range(8):
    if child := os.fork():
        children.append(child)
        continue
    with lab.Database("lab.db") as db:
        visit = lab.join(db, lab.free_play(db, game="once"), f"subject {number}")
        for seq in range(10):
            visit.respond(seq, lab.Move.guess("e"))
    os._exit(0)
assert not any(os.waitpid(child, 0)[1] for child in children)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=ENVIRONMENT, check=True)
    with Database(tmp_path / "lab.db") as db:
        assert db.run("SELECT count(*), count(DISTINCT session) FROM responses") == [(80, 8)]
    assert [path.name for path in tmp_path.iterdir()] == ["lab.db"]
