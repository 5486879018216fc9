"""Each bad input gets one message with the file, the line and the remedy, and leaves nothing behind."""

import random
from pathlib import Path

import pytest

from shannon_lab.errors import LabError
from tests.support.logs import TEXT, column, import_rows

HEAD = "subject,passage,position"
GOOD = f"{HEAD},rank\nann,cat,0,1\n"


@pytest.mark.parametrize(
    ("log", "where", "words"),
    [
        ("", "log.csv is empty", "Give a table"),
        (f"{HEAD},rank\n", "log.csv has a header", "Check that"),
        ("subject,passage,postion,rank\n", "log.csv, line 1", "rename 'postion'"),
        (f"{HEAD},letter\nann,cat,0,a\n", "log.csv, header", "Name one symbol"),
        (f"{HEAD},symbol,stakes\nann,cat,0,a,0.5\n", "log.csv, header", "Did you mean 'stake'"),
        (f"{HEAD},rank,Rank\n", "log.csv, line 1", "Remove one"),
        (
            f"{HEAD},symbol,stake\nann,cat,0,t,0.5\nann,cat,1,h,1.5\n",
            "log.csv, line 3",
            "from 0 to 1, not 1.5",
        ),
        (f"{HEAD},symbol,stake\nann,cat,0,t,\n", "log.csv, line 2", "stake is empty"),
        (f"{HEAD},probability\nann,cat,0,nan\n", "log.csv, line 2", "no response"),
        (f"{HEAD},probability\nann,cat,0,-0.1\n", "log.csv, line 2", "between 0 and 1"),
        (f"{GOOD}\nann,cat,23,1\n", "log.csv, line 4", "past the end of 'cat', which has 23"),
        (f"{GOOD}ann,cat,-1,1\n", "log.csv, line 3", "whole number from 0 up"),
        (f"{GOOD}ann,cat,1,0\n", "log.csv, line 3", "between 1 and 27"),
        (f"{GOOD}ann,cat,1,28\n", "log.csv, line 3", "between 1 and 27"),
        (f"{GOOD}ann,cat,1,1.5\n", "log.csv, line 3", "whole number"),
        (f"{GOOD},cat,1,1\n", "log.csv, line 3", "subject is empty"),
        (f"{GOOD}ann,cta,1,1\n", "log.csv, line 3", "Did you mean 'cat'"),
        (f"{GOOD}ann,cat,1,1,7\n", "log.csv, line 3", "more cells than columns"),
        (f'{GOOD}"ann,cat,1,1\n', "log.csv, line 3", "quotation marks"),
        (
            f"{HEAD},rank,symbol\nann,cat,1,1,t\n",
            "log.csv, line 2",
            "has 'h' at position 1. Positions count from 0",
        ),
        (f"{HEAD},probability,symbol\nann,cat,1,0.5,t\n", "log.csv, line 2", "must be the true one"),
        (f"{HEAD},symbol\nann,cat,0,й\n", "log.csv, line 2", "--language"),
        (f"{HEAD},symbol,rt_ms\nann,cat,0,t,-4\n", "log.csv, line 2", "milliseconds from 0 up"),
        (f'{HEAD},symbol,rt_ms\nann,cat,0,t,"1,250"\n', "log.csv, line 2", "no separators"),
        (f"{HEAD},rank,game\nann,cat,0,1,poker\n", "log.csv, line 2", "guess, once, gamble, spread"),
        (f"{HEAD},shares\nann,cat,0,[1]\n", "log.csv, line 2", "JSON like"),
        (f"{HEAD},rank\nann,cat,3,1\nann,cat,2,1\nann,cat,1,1\n", "log.csv, line 2", "says reverse"),
        (f"{HEAD},rank,span_start,span_stop\nann,cat,9,1,0,5\n", "log.csv, line 2", "outside its span"),
        (f"{HEAD},rank,subject_uuid\nann,cat,0,1,17\n", "log.csv, line 2", "no UUID"),
        (
            f"{HEAD},rank,aids_offered\nann,cat,0,1,no\nann,cat,1,1,yes\n",
            "log.csv, line 3",
            "Make them agree",
        ),
    ],
)
def test_a_bad_log(cli, files, log, where, words):
    message = cli.refusal(*files(log))
    assert where in message
    assert words in message
    assert not Path("sessions").exists()


@pytest.mark.parametrize(
    ("passages", "where", "words"),
    [
        ("name,text\ncat,The cat.\n", "passages.csv, line 1", "no column 'passage'"),
        ("passage,text\ncat, \n", "passages.csv, line 2", "text is empty"),
        ("passage,text\ncat,The cat.\ncat,A cat.\n", "passages.csv, line 3", "its own name"),
        ("passage,text\ncat,Well, the cat.\n", "passages.csv, line 2", "Quote any cell"),
        ("passage,text\ncat,Кіт сидів.\n", "passages.csv, line 2", "--language"),
        ("passage,part,text\ncat,1,The\ncat,3, cat.\n", "passages.csv, line 2", "lacks its part 2"),
        ('passage,text,alphabets\ncat,The cat.,"{""a"": 1}"\n', "passages.csv, line 2", "export again"),
    ],
)
def test_bad_passages(cli, files, passages, where, words):
    message = cli.refusal(*files(GOOD, passages))
    assert where in message
    assert words in message
    assert not Path("sessions").exists()


def test_a_missing_file(cli):
    assert "Cannot read none.csv" in cli.refusal("import", "none.csv", "--passages", "none.csv")
    assert not Path("sessions").exists()


def test_line_numbers_hold_in_a_long_file(cli, files):
    log = f"{HEAD},rank,notes\n" + f"ann,cat,0,1,{'x' * 300}\n" * 2000 + "ann,cat,x,1,\n"
    assert "log.csv, line 2002" in cli.refusal(*files(log))


def test_guesses_counted_from_one(cli, files):
    rows = "".join(f"ann,cat,{n},{symbol}\n" for n, symbol in enumerate("the_cat_sat_on_the_mat", 1))
    assert "Subtract 1 from each" in cli.refusal(*files(f"{HEAD},symbol\n{rows}"))


@pytest.mark.parametrize(
    ("alphabet", "text"), [("symbols:ab", "abbab" * 5), ("en", "the cat sat on the mat and ate")]
)
def test_random_guessers_are_not_taken_for_a_slip(db, alphabet, text):
    rng = random.Random(0)
    db.run("PRAGMA synchronous = OFF")
    for number in range(30):
        guesses = [rng.choice(text.replace(" ", "_")) for _ in range(20)]
        rows = column("symbol", guesses, subject=f"s{number}", game="once")
        assert import_rows(db, rows, {"p": text}, alphabet=alphabet).added == 20


def test_a_guesser_who_repeats_the_last_symbol_is_let_in_with_a_span(db):
    rows = column("symbol", TEXT[:40].replace(" ", "_"), start=1, game="once")
    with pytest.raises(LabError, match="span_start and span_stop"):
        import_rows(db, rows)
    assert import_rows(db, [row | {"span_start": 1, "span_stop": 41} for row in rows]).added == 40


def test_shuffled_rows_are_not_taken_for_reverse_play(db):
    rows = [row for n in range(60) for row in column("rank", [1, 2, 3], subject=f"s{n}")]
    random.Random(0).shuffle(rows)
    with pytest.raises(LabError, match="'back' run backwards"):
        import_rows(db, rows + column("rank", [1] * 20, subject="back")[::-1])
    assert import_rows(db, rows).added == 180


def test_a_log_past_the_limit_of_lines_is_refused_before_its_rows_are_read(cli, tmp_path):
    (tmp_path / "passages.csv").write_text("passage,text\ncat,The cat sat.\n")
    (tmp_path / "log.csv").write_text("subject,passage,position,symbol\nbad row\n" + "\n" * 10_000_000)
    assert "limit of 10,000,000 lines" in cli.refusal("import", "log.csv", "--passages", "passages.csv")
