import os
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shannon_lab import (
    MergeConflictError,
    exclude,
    import_log,
    lift_exclusion,
    list_exclusions,
    merge,
    withdraw,
)
from shannon_lab.errors import LabError
from shannon_lab.runtime.entry import open_visit
from shannon_lab.store.passages import add_to_library, library_hashes
from shannon_lab.store.visits import save_answers
from shannon_lab.text.passages import Passage
from tests.support.labs import contents, copy_of, guess, quick, sit, study, take_part


@pytest.fixture
def other(tmp_path):
    with quick(tmp_path / ("other #%.db" if os.name == "nt" else "other ?#%.db")) as database:
        yield database


def test_twice_changes_nothing_and_the_other_file_is_only_read(db, other):
    guess(sit(db, "ann"), "**x*")
    guess(sit(other, "bob"), "z******").note("aid", "letters")
    theirs = other.path.read_bytes()
    other.path.chmod(0o444)

    first = merge(db, other.path)
    merged = db.path.read_bytes()
    second = merge(db, other.path, db.path)

    assert (first.subjects, first.sessions, first.responses) == (1, 1, 7)
    assert (second.subjects, second.sessions, second.responses, second.other_rows) == (0, 0, 0, 0)
    assert db.path.read_bytes() == merged
    assert other.path.read_bytes() == theirs


def test_a_session_that_went_further_is_completed_in_either_direction(db):
    visit = guess(sit(db, "ann"), "*x")
    with copy_of(db, "laptop.db") as laptop:
        there = open_visit(laptop, visit.token)
        there.note("aid", "words")
        guess(there, "*****")
        save_answers(laptop, visit.record.uuid, "after", {"button": "ok"})
        ahead = contents(laptop)

        assert merge(laptop, db.path).responses == 0
        done = merge(db, laptop.path)

        assert (done.sessions, done.continued, done.responses) == (0, 1, 5)
        assert contents(db) == contents(laptop) == ahead
    assert open_visit(db, visit.token).view().done


def test_events_of_both_sides_are_kept_even_equal_ones(db):
    visit = sit(db, "ann")
    visit.note("aid", "letters")
    with copy_of(db, "laptop.db") as laptop:
        visit.note("aid", "words")
        laptop.run("INSERT INTO events SELECT session, 1, seq, kind, detail, at_ms FROM events")
        merge(db, laptop.path)
    assert db.run("SELECT number, detail FROM events") == [(0, "letters"), (1, "words"), (2, "letters")]


def test_a_fork_is_refused_whole_with_its_cause_and_a_remedy_that_works(db, other):
    guess(sit(other, "cy"), "**")
    visit = guess(sit(db, "ann"), "*")
    with copy_of(db, "laptop.db") as laptop:
        guess(open_visit(laptop, visit.token), "z*")
        guess(sit(laptop, "bob"), "***")
    guess(visit, "x")
    before = db.path.read_bytes()

    for files in ([laptop.path], [other.path, laptop.path]):
        with pytest.raises(MergeConflictError, match=r"laptop.db conflicts.*'ann'.*response 2") as refusal:
            merge(db, *files)
        assert db.path.read_bytes() == before

    with pytest.raises(LabError, match="Check --without"):
        merge(db, other.path, without=["anne"])
    short_id = str(refusal.value).split("--without ")[1][:8]
    assert merge(db, other.path, laptop.path, without=[short_id]).responses == 5
    assert open_visit(db, visit.token).view().game.misses == "x"


def test_different_answers_to_one_page_conflict(db):
    visit = sit(db, "ann").record.uuid
    with copy_of(db, "laptop.db") as laptop:
        save_answers(laptop, visit, "knew-0", {"button": "yes"})
    save_answers(db, visit, "knew-0", {"button": "no"})
    with pytest.raises(MergeConflictError, match="'knew-0' was answered differently"):
        merge(db, laptop.path)


def test_two_labs_subjects_of_one_name_stay_apart(cli, db, other):
    guess(sit(db, "s01"), "***")
    guess(sit(other, "s01"), "z*")
    assert "Added 2 subjects, 2 sessions and 5 responses to sessions/lab.db" in cli(
        "merge", db.path, other.path
    )
    [condition] = cli.json("analyze", "--model", "none")["conditions"]
    assert (condition["subjects"], condition["symbols"]) == (2, 4)
    assert "unchanged" in cli("merge", other.path)


def test_a_longer_import_of_one_log_completes_the_shorter(db, other, tmp_path):
    (tmp_path / "passages.csv").write_text("passage,text\np,the quick brown fox\n")
    for database, count in ((db, 2), (other, 5)):
        rows = "".join(f"s1,p,{position},2\n" for position in range(count))
        (tmp_path / "log.csv").write_text(f"subject,passage,position,rank\n{rows}")
        import_log(database, tmp_path / "log.csv", tmp_path / "passages.csv")
    assert merge(db, other.path).responses == 3
    assert contents(db, times=False) == contents(other, times=False)


def test_an_imported_export_gives_way_to_the_original(cli, db, other):
    design = study(db)
    token = take_part(db, design, "ann", moves=2).token
    cli("export", "out", "--db", db.path)
    [responses], [passages] = (
        list(Path("out").rglob(f"table-{kind}*.csv")) for kind in ("responses", "passages")
    )
    import_log(other, responses, passages)
    take_part(db, design, "ann", moves=1)
    original = contents(db)["sessions"]

    assert merge(db, other.path).responses == 0
    assert merge(other, db.path).responses == 1
    assert contents(db)["sessions"] == contents(other)["sessions"] == original
    assert open_visit(other, token).seq == 3


def test_the_latest_flag_stands_on_both_sides(db):
    guess(sit(db, "ann"), "**")
    exclude(db, "ann", "on the phone")
    with copy_of(db, "laptop.db") as laptop:
        lift_exclusion(laptop, "ann", "that was someone else")
        merge(laptop, db.path)
        merge(db, laptop.path)
        assert list_exclusions(db) == list_exclusions(laptop) == []


def test_a_library_name_keeps_its_meaning_and_the_clash_is_told(db, other):
    ours = Passage("story", "one text here")
    add_to_library(db, ours)
    add_to_library(other, Passage("story", "another text there"))
    assert merge(db, other.path).name_clashes == ("story",)
    assert library_hashes(db) == {"story": ours.hash}


def test_a_file_that_a_viewer_switched_to_wal_merges_whole(db, other):
    other.run("PRAGMA journal_mode = WAL")
    guess(sit(other, "bob"), "***")
    assert merge(db, other.path).responses == 3


def _altered(sql):
    def alter(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.execute(sql)

    return alter


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "no database at"),
        (lambda path: path.write_bytes(b""), "not a shannon-lab database"),
        (lambda path: path.write_text("subject,passage\n" * 50), "not a shannon-lab database"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: os.truncate(path, 2_001_000_000), "over 2,000 MB"),
        (_altered("PRAGMA application_id = 7"), "not a shannon-lab database"),
        (_altered("PRAGMA user_version = 99"), "Upgrade"),
        (_altered("DELETE FROM subjects"), "damaged"),
        (_altered("ALTER TABLE responses DROP COLUMN at_ms"), "table responses"),
    ],
)
def test_a_bad_file_is_named_and_nothing_changes(db, other, spoil, cause):
    guess(sit(other, "bob"), "**")
    other.close()
    spoil(other.path)
    before = db.path.read_bytes()
    with pytest.raises(LabError, match=cause) as refusal:
        merge(db, other.path)
    assert str(other.path) in str(refusal.value)
    assert db.path.read_bytes() == before


LAB = st.integers(0, 2)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from("jjppppnfwmmm"), LAB, LAB, st.integers(0, 9)), min_size=8, max_size=25)
)
def test_labs_agree_after_any_history_and_hold_every_response(history):
    """Subjects move between three labs. Each guesses the same wherever they sit, so no merge may conflict."""
    script = "x*z**x**"
    furthest, withdrawn = {}, set()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        labs = [stack.enter_context(quick(Path(folder, f"{n}.db"))) for n in range(3)]
        for step, (action, here, there, pick) in enumerate(history):
            db = labs[here]
            tokens = [token for (token,) in db.run("SELECT token FROM visits ORDER BY rowid")]
            if action == "m":
                merge(db, labs[there].path)
            elif action == "j" or not tokens:
                furthest[sit(db, f"s{step}", symbols=5).token] = 0
            else:
                visit = open_visit(db, tokens[pick % len(tokens)])
                if action == "p":
                    guess(visit, script[visit.seq : visit.seq + 1 + pick // 2])
                    furthest[visit.token] = max(furthest[visit.token], visit.seq)
                elif action == "n":
                    visit.note("aid", str(pick % 2))
                elif action == "f":
                    exclude(db, visit.record.subject.uuid, f"reason {pick}")
                else:
                    withdraw(db, visit.record.subject.uuid)
                    withdrawn.add(visit.token)
        first, second, third = labs
        merge(first, second.path, third.path)
        merge(third, second.path)
        merge(third, first.path)
        merge(second, third.path)

        assert contents(first, times=False) == contents(second, times=False) == contents(third, times=False)
        for token, responses in furthest.items():
            visit = open_visit(second, token)
            assert visit is None if token in withdrawn else visit.seq == responses
        settled = first.path.read_bytes()
        merge(first, second.path, third.path)
        assert first.path.read_bytes() == settled


def test_a_refused_merge_or_simulation_leaves_no_database(cli):
    Path("notes.db").write_text("not a database at all")
    assert "not a shannon-lab database" in cli.refusal("merge", "notes.db")
    assert "no model" in cli.refusal("simulate", "--model", "nope")
    assert not Path("sessions").exists()


def test_files_past_the_limit_together_are_refused_unread(cli, tmp_path):
    for name in ("a.db", "b.db"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(1_100_000_000)
    assert "a.db, b.db: that is over 2,000 MB" in cli.refusal("merge", "a.db", "b.db")
