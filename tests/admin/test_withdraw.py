import io

import pytest

from shannon_lab import LabError, StorageError, exclude, import_log, withdraw
from shannon_lab.runtime.entry import Entrant
from shannon_lab.store.database import Database
from shannon_lab.store.erasure import erase
from shannon_lab.store.visits import save_answers
from tests.support.labs import contents, copy_of, guess, quick, sit

NAME, RECRUITER_ID = "leaver-é-4711", "5f8d0c1e2b3a49007766aabb"
SECRETS = (NAME, RECRUITER_ID, "a private answer", "a private reason")


def enrol(db):
    visit = guess(sit(db, NAME), "x**")
    db.run("INSERT INTO recruits VALUES (?, 'prolific', ?)", visit.record.subject.uuid, RECRUITER_ID)
    save_answers(db, visit.record.uuid, "after", {"comment": SECRETS[2]})
    exclude(db, NAME, SECRETS[3])
    return visit


def traces(db, *more):
    stored = b"".join(path.read_bytes() for path in db.path.parent.glob(f"{db.path.name}*"))
    return [secret for secret in (*SECRETS, *more) if secret.encode() in stored]


@pytest.mark.parametrize("known_as", [NAME, f" {NAME} ".replace("é", "e\u0301"), RECRUITER_ID])
def test_field_case_20_no_trace_and_no_way_back(cli, db, known_as):
    guess(sit(db, "stayer"), "***")
    others = contents(db)
    visit = enrol(db)
    with copy_of(db, "older.db") as older:
        assert len(traces(db)) == len(SECRETS)

        said = cli("withdraw", known_as, "--yes", "--db", db.path)

        assert f"Erased 1 subject and 3 responses from {db.path}" in said
        assert traces(db, visit.token) == []
        assert "Kept out 1 subject" in cli("merge", older.path, "--db", db.path)
        assert traces(db, visit.token) == []
        assert contents(db) | {"tombstones": []} == others

        assert "Erased 1 subject" in cli("merge", db.path, "--db", older.path)
        assert traces(older, visit.token) == []


def test_traces_of_earlier_updates_go_too(db):
    enrol(db)
    db.run("PRAGMA secure_delete = OFF")  # As in a database viewer.
    db.run("UPDATE answers SET answers = ?", SECRETS[2] * 2000)
    db.run("UPDATE answers SET answers = '{}'")
    db.run("PRAGMA secure_delete = ON")
    withdraw(db, NAME)
    assert traces(db) == []


def test_an_interrupted_withdrawal_is_finished_by_the_next(db):
    subject = enrol(db).record.subject.uuid
    db.run("PRAGMA secure_delete = OFF")
    with db.transaction():
        erase(db, [subject])
    assert traces(db)
    with pytest.raises(LabError, match="No subject"):
        withdraw(db, NAME)
    assert traces(db) == []


@pytest.mark.parametrize(("typed", "erased"), [("y\n", True), ("YES\n", True), ("\n", False), ("", False)])
def test_it_asks_first(cli, db, monkeypatch, typed, erased):
    enrol(db)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    finished = cli.run("withdraw", NAME, "--db", db.path)
    assert "responses: 3" in finished.out
    assert (finished.code == 0) == erased == (not traces(db))


def test_a_shared_name_is_refused_with_ids_to_choose_from(cli, db):
    person, simulated = (sit(db, Entrant("007", simulated=s)).record.subject.uuid for s in (False, True))
    sit(db, "7")
    message = cli.refusal("withdraw", "007", "--yes", "--db", db.path)
    assert person[:8] in message
    assert f"{simulated[:8]}, simulated" in message
    with copy_of(db, "copy.db") as copy:
        assert len(withdraw(copy, "007", every_match=True)) == 2
    cli("withdraw", person[:8], "--yes", "--db", db.path)
    assert db.run("SELECT name, simulated FROM subjects ORDER BY name") == [("007", 1), ("7", 0)]


def test_an_unknown_name_erases_nobody(cli, db):
    sit(db, "subject-12")
    for typed in ("subject12", "%", ""):
        assert "No subject" in cli.refusal("withdraw", typed, "--yes", "--db", db.path)
    assert db.value("SELECT count(*) FROM subjects") == 1


def test_importing_the_log_again_does_not_bring_them_back(db, tmp_path):
    log, passages = tmp_path / "log.csv", tmp_path / "passages.csv"
    passages.write_text("passage,text\np,the quick brown fox\n")
    log.write_text(f"subject,passage,position,rank\n{NAME},p,1,2\nstayer,p,1,1\n", "utf-8")
    import_log(db, log, passages)
    withdraw(db, NAME)
    assert import_log(db, log, passages).added == 0
    assert traces(db) == []


def test_an_older_export_does_not_bring_them_back(cli, db, tmp_path):
    enrol(db)
    cli("export", "out", "--db", db.path)
    withdraw(db, NAME)
    [responses], [passages] = (
        list(tmp_path.rglob(f"table-{kind}*.csv")) for kind in ("responses", "passages")
    )
    assert import_log(db, responses, passages).added == 0
    assert traces(db) == []


def test_a_subject_in_play_is_told_and_writes_nothing(tmp_path):
    with quick(tmp_path / "lab.db") as playing, Database(playing.path) as experimenter:
        visit = enrol(playing)
        withdraw(experimenter, NAME)
        with pytest.raises(StorageError, match="withdrawn"):
            guess(visit, "*")
        assert playing.value("SELECT count(*) FROM responses") == 0
