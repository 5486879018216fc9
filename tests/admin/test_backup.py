import subprocess
import threading

from shannon_lab import backup
from shannon_lab.store.database import Database
from tests.support.commands import COMMAND, ENVIRONMENT
from tests.support.labs import contents, guess, quick, sit
from tests.support.posix import posix_only


@posix_only
def test_a_backup_is_one_whole_file_as_private_as_the_database(cli, db, tmp_path):
    guess(sit(db, "ann"), "x**")
    db.path.chmod(0o600)
    assert "to backups/monday.db" in cli("backup", "backups/monday.db", "--db", db.path)
    [file] = (tmp_path / "backups").iterdir()
    assert file.stat().st_mode == db.path.stat().st_mode
    with Database(file) as copy:
        assert contents(copy) == contents(db)


@posix_only
def test_nothing_is_overwritten_unless_asked_and_the_database_never(cli, db, tmp_path):
    (tmp_path / "old.db").write_text("precious")
    (tmp_path / "link.db").symlink_to(db.path)
    assert "--force" in cli.refusal("backup", "old.db", "--db", db.path)
    assert (tmp_path / "old.db").read_text() == "precious"
    assert "database itself" in cli.refusal("backup", "link.db", "--force", "--db", db.path)
    assert "is a folder" in cli.refusal("backup", tmp_path, "--db", db.path)
    assert "Cannot write" in cli.refusal("backup", "old.db/inside.db", "--db", db.path)
    cli("backup", "old.db", "--force", "--db", db.path)
    assert (tmp_path / "old.db").read_bytes().startswith(b"SQLite")


@posix_only
def test_a_full_disk_leaves_the_earlier_backup_and_no_part_of_the_new(db, tmp_path):
    import resource

    old = tmp_path / "backups" / "old.db"
    old.parent.mkdir()
    old.write_text("precious")
    finished = subprocess.run(
        [*COMMAND, "backup", old, "--force", "--db", db.path],
        env=ENVIRONMENT | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert finished.stderr.startswith(f"Error: Cannot write {old}")
    assert list(old.parent.iterdir()) == [old]
    assert old.read_text() == "precious"


def test_a_backup_made_during_play_holds_all_that_was_acknowledged(tmp_path):
    with quick(tmp_path / "lab.db") as playing, Database(playing.path) as experimenter:
        visit = sit(playing, "ann", symbols=200)
        subject = threading.Thread(target=guess, args=(visit, "*" * 200))
        subject.start()
        for number in range(8):
            acknowledged = visit.seq
            with Database(backup(experimenter, tmp_path / f"{number}.db")) as copy:
                assert copy.value("PRAGMA integrity_check") == "ok"
                assert copy.value("SELECT count(*) FROM responses") >= acknowledged
        subject.join()
        assert visit.view().done
