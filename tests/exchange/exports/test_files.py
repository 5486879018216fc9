"""The export as a reader meets it."""

import codecs
import csv
import json
import math
import os
import re
import time
from pathlib import Path

import pytest

from shannon_lab import Database, Move, export, free_play, join
from shannon_lab.store.visits import save_answers
from tests.support.commands import ROOT
from tests.support.kills import killed

PSYCH_DS_NAME = r"([a-z]+-[a-zA-Z0-9]+)(_[a-z]+-[a-zA-Z0-9]+)*_data\.(csv|tsv)"
BACK = ("import", "out/data/table-responses_data.csv", "--passages", "out/data/table-passages_data.csv")
RECRUITER_ID = "5f8a1b2c3d4e5f6a7b8c9d0e"


def table(name):
    with Path(f"out/data/table-{name}_data.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def everything():
    return "".join(file.read_text("utf-8") for file in Path("out").rglob("*") if file.is_file())


@pytest.fixture
def token(cli):
    """Three subjects have gambled in the printable alphabet. The last came from a recruiter."""
    Path("sum.txt").write_text("=2+2 is what we write for four", "utf-8")
    with Database("sessions/lab.db") as db:
        design = free_play(db, game="gamble", passage="sum.txt", alphabet="ascii", start=0, symbols=5)
        for name in ("007", "NA", "=1+1"):
            visit = join(db, design, name)
            for symbol in "@=2+2 ":
                visit.respond(visit.seq, Move.wager(symbol, 0.5), rt_ms=100)
        [(key, secret, subject)] = db.run(
            "SELECT uuid, token, subject FROM visits ORDER BY rowid DESC LIMIT 1"
        )
        db.run("INSERT INTO recruits VALUES (?, 'prolific', ?)", subject, RECRUITER_ID)
        save_answers(db, key, "questions-after", {"comment": f"=pay {RECRUITER_ID.upper()}", "button": "go"})
    return secret


def test_the_layout_follows_psych_ds(cli, token):
    assert "Wrote 18 rows to out/data/table-responses_data.csv" in cli("export", "out")
    files = list(Path("out/data").iterdir())
    assert len(files) == 4
    assert all(re.fullmatch(PSYCH_DS_NAME, file.name) for file in files)
    description = json.loads(Path("out/dataset_description.json").read_bytes())
    assert (description["@context"], description["@type"]) == ("https://schema.org/", "Dataset")
    columns = {
        column for name in ("responses", "symbols", "sessions", "passages") for column in table(name)[0]
    }
    assert sorted(variable["name"] for variable in description["variableMeasured"]) == sorted(columns)
    assert all(f"| `{column}` |" in Path("out/codebook.md").read_text("utf-8") for column in columns)


def test_the_tables_say_what_was_played(cli, token):
    cli("export", "out")
    first, *_, last = table("symbols")[:5]
    assert (first["true_symbol"], first["guesses"], first["total_rt_ms"]) == ("'=", "2", "200.0")
    assert (float(first["share_on_truth"]), float(first["loss_bits"])) == (0.25, -math.log2(0.25))
    assert last["true_symbol"] == "␣"
    session = table("sessions")[0]
    assert (session["symbols_played"], session["responses"], session["session_finished"]) == (
        "5",
        "6",
        "true",
    )


def test_names_stay_distinct_text_and_no_cell_is_a_formula(cli, token):
    cli("export", "out", "--answers")
    assert [row["subject"] for row in table("sessions")] == ["'007", "'NA", "'=1+1"]
    for name in ("responses", "symbols", "sessions", "passages", "answers"):
        assert not [
            cell for row in table(name) for cell in row.values() if cell.startswith(tuple("=+-@\t\r"))
        ]
    cli(*BACK, "--db", "copy.db")
    [condition] = cli.json("analyze", "--model", "none", "--db", "copy.db")["conditions"]
    assert [subject["subject"] for subject in condition["by_subject"]] == ["007", "NA", "=1+1"]


def test_no_recruiter_id_or_token_leaves(cli, token):
    cli("export", "out", "--answers")
    assert [(row["question"], row["answer"]) for row in table("answers")] == [("comment", "'=pay [id]")]
    assert RECRUITER_ID not in everything().lower()
    assert token not in everything()
    cli("export", "out")
    assert "=pay" not in everything()


def test_a_withdrawn_subject_does_not_come_back(cli, token):
    cli("export", "out")
    cli("withdraw", "=1+1", "--yes")
    assert "Skipped 6 rows that belong to a subject who withdrew" in cli(*BACK)
    assert b"=1+1" not in Path("sessions/lab.db").read_bytes()
    cli("export", "out")
    assert [row["subject"] for row in table("sessions")] == ["'007", "'NA"]


def test_exporting_again_keeps_what_was_added_by_hand(cli, token):
    cli("export", "out")
    file = Path("out/dataset_description.json")
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"name": "Sums", "license": "CC0"}))
    cli("export", "out")
    assert json.loads(file.read_bytes()).items() >= {"name": "Sums", "license": "CC0"}.items()


def test_others_files_are_not_overwritten(cli, token):
    Path("out").mkdir()
    Path("out/codebook.md").write_text("mine")
    assert "Name another folder" in cli.refusal("export", "out")
    assert everything() == "mine"
    assert "is a file" in cli.refusal("export", "sum.txt")


def test_nothing_to_export_writes_nothing(cli, db):
    assert "no sessions" in cli.refusal("export", "out", "--db", db.path)
    assert "no database" in cli.refusal("export", "out")
    assert not Path("out").exists()


def test_a_passage_longer_than_a_cell_stands_in_parts(cli):
    Path("book.txt").write_text("It was a long, long way.\n" * 2000)
    cli("simulate", "--passage", "book.txt", "--symbols", 3, "--subjects", 1, "--seed", 1, "--model", "words")
    cli("export", "out")
    parts = [row["text"] for row in table("passages")]
    assert max(map(len, parts)) <= 32_767
    assert "".join(parts) == Path("book.txt").read_text().strip()
    assert {row["simulated"] for row in table("responses")} == {"true"}


def test_a_study_in_two_versions_comes_back_to_the_same_analysis(cli):
    study = (ROOT / "sessions" / "online.toml").read_text("utf-8").replace("symbols = 30", "symbols = 12")
    for seed, text in enumerate((study, study.replace("[exclusions]", "[exclusions]\nmin_symbols = 13"))):
        Path("study.toml").write_text(text, "utf-8")
        cli("simulate", "study.toml", "--subjects", 2, "--seed", seed, "--model", "words")
    cli("export", "out")
    assert "REPLACE-ME" not in everything()
    assert {row["study_version"] for row in table("sessions") if row["exclusion_reason"]} == {"2"}
    assert "Added 0 responses" in cli(*BACK)
    cli(*BACK, "--db", "copy.db")
    assert cli.json("analyze", "--model", "words", "--db", "copy.db") == cli.json(
        "analyze", "--model", "words"
    )


def test_the_data_have_no_byte_order_mark_and_excel_s_copies_have(cli, token):
    cli("export", "out", "--model", "none")
    for file in Path("out/data").iterdir():
        copy = Path("out/excel", file.name.removeprefix("table-").replace("_data", "").capitalize())
        assert file.read_bytes()[:1].isalpha()
        assert copy.read_bytes() == codecs.BOM_UTF8 + file.read_bytes()
        assert file.stat().st_mode == copy.stat().st_mode == Path("sum.txt").stat().st_mode


@pytest.mark.parametrize("locked", ["table-symbols_data.csv", "Sessions.csv", "table-answers_data.csv"])
def test_a_file_that_is_open_in_excel_leaves_the_earlier_export_whole(cli, token, monkeypatch, locked):
    cli("export", "out", "--answers")
    before, replace = everything(), os.replace
    cli("withdraw", "NA", "--yes")

    def as_on_windows(source, target):
        if locked in (Path(source).name, Path(target).name):
            raise PermissionError(13, "The file is being used by another process")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    assert re.search(f"{locked}.*Close it", cli.refusal("export", "out"))
    assert everything() == before


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_next_export_clears_what_a_killed_one_left(cli, token):
    def stall(signal_parent):
        def track(items, description):
            if description == "Writing symbols":
                signal_parent()
                time.sleep(60)
            return items

        export(Database("sessions/lab.db"), "out", track=track)

    killed(stall, 0)
    Path("out/.export-a1b2c3d4").mkdir()
    Path("out/.export-a1b2c3d4/table.csv").write_text("=1+1")
    assert everything().count("=1+1") > 1
    cli("withdraw", "=1+1", "--yes")
    cli("export", "out")
    assert "=1+1," not in everything()
    assert not [*Path("out").rglob(".*"), *Path("out").rglob("*.partial")]
