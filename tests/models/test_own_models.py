"""A user's own model: an object, a file of code or a table."""

import csv
import math
import threading
from pathlib import Path

import numpy as np
import pytest

import shannon_lab as lab
from shannon_lab.games.engine import GameState
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.models import own_names
from shannon_lab.models.protocol import Ability
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.runtime.feedback import feedback_for, when_ready
from shannon_lab.text.passages import starter_passages

EN = lab.alphabet_for("en")
EVEN_BITS = math.log2(27)
CODE = """
from pathlib import Path
import numpy as np
import shannon_lab as lab
Path("ran").touch()
print("loading")

class Even(lab.Model):
    alphabet = lab.alphabet_for("en")
    def predict(self, context, text):
        return np.full((len(text), 27), 1 / 27)

class Broken(Even):
    def predict(self, context, text):
        return 1 / 0
"""


class Even(lab.Model):
    alphabet = EN

    def __init__(self, change=lambda rows, text: None):
        self.change = change

    def predict(self, context, text):
        rows = np.full((len(text), 27), 1 / 27)
        self.change(rows, text)
        return rows


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(CODE)
    (tmp_path / "text.txt").write_text("It was late, very late.")


def read(path):
    with Path(path).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def simulated(db, model="words"):
    lab.simulate(db, lab.free_play(db, symbols=20), subjects=2, seed=1, model=model)


def test_objects_play_and_are_analysed_each_under_its_own_name(db):
    simulated(db, Even())
    [condition] = lab.analyze(db, models=[Even(), Even(), "py:mine.py:Even"], quick=True).conditions
    assert {name: loss.bits for name, loss in condition.models.items()} == pytest.approx(
        dict.fromkeys(["Even", "Even 2", "py:mine.py:Even"], EVEN_BITS)
    )


def test_a_string_is_a_text():
    assert lab.score_text(Even(), "Some text").bits == pytest.approx(EVEN_BITS)
    assert lab.score_text("mix", "some text", "Here is ") == lab.score_text(
        "mix", lab.Corpus("some text"), lab.Corpus("Here is ")
    )


def peek(rows, text):
    rows[:] = 0.5 / 27
    rows[np.arange(len(text)), EN.encode(text)] += 0.5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows, text: rows.fill(0.5), "row 0 .* sums to 13.5"),
        (
            lambda rows, text: rows[5:].fill(np.nan),
            r"row 5 \(symbol 6 of the text, 't' after 'some '\) .* finite",
        ),
        (lambda rows, text: np.log(rows, out=rows), "negative value -3.296, as logarithms"),
        (lambda rows, text: rows.resize((2, 27), refcheck=False), r"shape \(2, 27\). It must give \(9, 27\)"),
        (lambda rows, text: np.copyto(rows, np.eye(27)[0]), "true symbol no chance"),
        (peek, "row 4 .* only on what comes before it"),
    ],
)
def test_rows_that_are_no_predictions_are_refused_with_the_place(change, message):
    with pytest.raises(lab.LabError, match=message):
        lab.score_text(Even(change), "some text")


def test_an_analysis_stops_at_a_faulty_model(db):
    simulated(db)
    with pytest.raises(lab.LabError, match=r"sums to 13\.5"):
        lab.analyze(db, models=[Even(lambda rows, text: rows.fill(0.5))])


def test_a_file_of_code_scores_letters_and_words_and_draws(cli):
    assert cli.json("model", "score", "py:mine.py:Even", "text.txt")["bits"] == pytest.approx(EVEN_BITS)
    cli("model", "words", "py:mine.py:Even", "text.txt", "-o", "words.csv")
    assert [float(row["model_bits"]) / EVEN_BITS for row in read("words.csv")] == pytest.approx(
        [3, 4, 5, 5, 5]
    )
    assert cli("model", "generate", "py:mine.py:Even", "--seed", "1").strip()
    assert len(WordPredictor(Even(), EN).draws(["It was"], 3, seed=1)[0]) == 3


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("py:mine.py:Broken", "line 15 of mine.py: ZeroDivisionError"),
        ("py:mine.py:Evn", "It has Even, Broken"),
        ("py:mine.py", "must name a file and a class"),
        ("py:yours.py:Even", "no file"),
    ],
)
def test_faults_in_code_are_named(name, message):
    with pytest.raises(lab.LabError, match=message):
        lab.score_text(name, "some text")


def feedback_of(name):
    task = Task(Rules(game_named("guess"), EN, feedback=name), starter_passages()["ferry"], (Span(9, 12),))
    ready = threading.Event()
    when_ready(task, ready.set)
    assert ready.wait(60)
    return feedback_for(task, GameState(task).view())


def test_stored_rules_run_no_code_but_the_users_own(tmp_path):
    assert "never from a study file or a database" in feedback_of(f"py:{tmp_path}/mine.py:Even").problem
    assert not (tmp_path / "ran").exists()
    assert feedback_of(own_names.name_to_store("py:mine.py:Even")).problem == ""
    assert feedback_of(own_names.name_to_store(Even())).problem == ""


def test_a_study_file_runs_no_code(db, tmp_path):
    study = 'name = "s"\n[[blocks]]\ngame = "guess"\npassages = ["ferry"]\nfeedback = "py:mine.py:Even"\n'
    (tmp_path / "study.toml").write_text(study)
    with pytest.raises(lab.LabError, match="never from a study file"):
        lab.load_study(db, tmp_path / "study.toml")
    assert not (tmp_path / "ran").exists()


def test_the_table_that_model_words_writes_is_a_model(cli, tmp_path):
    (tmp_path / "text.txt").write_text("In 1990 it—well—was a well-known “fact”, wasn’t it?", "utf-8")
    cli("model", "words", "mix", "text.txt", "-o", "words.csv")
    (tmp_path / "text.txt").rename("other.txt")
    cli("model", "words", "table:words.csv", "other.txt", "-o", "again.csv")
    assert [row["model_bits"] for row in read("again.csv")] == [
        row["model_bits"] for row in read("words.csv")
    ]
    with pytest.raises(lab.LabError, match="cannot predict letters: a table"):
        lab.score_text("table:words.csv", "it was")


def test_a_table_of_candidates_scores_them_but_draws_none(tmp_path):
    (tmp_path / "t.csv").write_text(f"context;word;logprob\nIt was;Late;{math.log(0.5)}\nIt was;don't;-2,0\n")
    predictor = WordPredictor("table:t.csv", EN)
    assert predictor.bits(["It was "], [["late", "dont"]])[0] == pytest.approx([1, 2 / math.log(2)])
    assert not predictor.can(Ability.DRAWS)
    with pytest.raises(lab.LabError, match="no value for 'early' after 'It was'"):
        predictor.bits(["It was"], [["early"]])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("context,word,logprob\na,b,-0.1\na,c,-0.2\n", "line 2: .* sum to 1.724"),
        ("context,word,logprob\na,b,-1\nc,d,2\n", "line 3: logprob is 2"),
        ("item,word,bits\n1,b,1\n1,B,2\n", "line 3: 'b' has another value"),
        ("context,word,surprisal\na,b,1\n", "It needs the columns"),
    ],
)
def test_a_table_that_is_no_distribution_is_refused(tmp_path, rows, message):
    (tmp_path / "t.csv").write_text(rows)
    with pytest.raises(lab.LabError, match=message):
        WordPredictor("table:t.csv", EN)


def test_model_words_gives_each_printed_word_a_row(cli, tmp_path):
    (tmp_path / "sheet.csv").write_text(
        "item,condition,sentence,context,target,word\n"
        '1,a,"In 1990, he—alone—ate ice cream.",,ice cream,-1.5\n'
        "2,,,She poured the,tea,=A1\n"
        "3,,It was ___ again.,,,\n",
        "utf-8",
    )
    cli("model", "words", "py:mine.py:Even", "sheet.csv", "-o", "words.csv")
    rows = read("words.csv")
    assert list(rows[0])[:6] == ["item", "condition", "word_index", "word", "is_target", "model_bits"]
    symbols = [round(float(row["model_bits"] or 0) / EVEN_BITS) for row in rows]
    assert [
        (r["item"], r["word_index"], r["word"], r["is_target"], n) for r, n in zip(rows, symbols, strict=True)
    ] == [
        ("1", "1", "In", "0", 3),
        ("1", "2", "1990,", "0", 0),
        ("1", "3", "he—alone—ate", "0", 13),
        ("1", "4", "ice cream.", "1", 10),
        ("2", "4", "tea", "1", 4),
        ("3", "1", "It", "0", 3),
        ("3", "2", "was", "0", 4),
        ("3", "3", "", "1", 0),
        ("3", "4", "again.", "0", 0),
    ]
    assert [rows[0]["sheet_word"], rows[4]["sheet_word"]] == ["-1.5", "'=A1"]
    cli("model", "words", "table:words.csv", "sheet.csv", "-o", "again.csv")
    assert read("again.csv") == rows
