"""Models on the symbols that people played: predictions, the cache, the comparison and feedback."""

import math
import signal
import threading
from dataclasses import replace

import numpy as np
import pytest

from shannon_lab import Move, analyze, free_play, join, load_model, save_model, simulate, train_model
from shannon_lab.analysis import predictions
from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.analysis.model_comparison import compare_model
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.games.engine import GameState
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import ContextRule, Direction, Rules, Span, Task
from shannon_lab.models import cache
from shannon_lab.models.protocol import Model
from shannon_lab.runtime import feedback
from shannon_lab.runtime.entry import Entrant
from shannon_lab.runtime.feedback import feedback_for, when_ready
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.corpus_file import Corpus
from shannon_lab.text.passages import Passage, starter_passages
from tests.support.posix import posix_only

EN = alphabet_for("en")
FERRY = starter_passages()["ferry"]
TEXT = FERRY.folded(EN).text
TASK = Task(Rules(game_named("guess"), EN), FERRY, (Span(100, 130), Span(300, 310)))


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(tmp_path / "cache"))
    return cache.cache_folder()


class Listener(Model):
    """Keeps what it is given, and predicts nothing."""

    alphabet = EN

    def __init__(self, monkeypatch, *, reads_print=False):
        self.reads_print, self.calls = reads_print, []
        monkeypatch.setattr(Predictor, "model_for", lambda *_: self)

    def predict(self, context, text):
        self.calls.append((context, text))
        return np.full((len(text), 27), 1 / 27)


def span_rows(predictor, task, span):
    return predictor.predictions(task, np.array(task.positions(span)))


def with_rules(task, **changes):
    return replace(task, rules=replace(task.rules, **changes))


@pytest.mark.parametrize("direction", Direction)
@pytest.mark.parametrize("rule", ["all", "window:0", "window:7", "snippet:12"])
def test_the_model_reads_exactly_what_was_on_show(monkeypatch, rule, direction):
    monkeypatch.setattr(predictions, "_PIECE_CELLS", 27 * 16)
    task = with_rules(TASK, context=ContextRule.parse(f"{rule} folded"), direction=direction)
    game, model = GameState(task), load_model("mix", EN, task.rules.reverse)
    positions, expected = [], []
    while not game.done:
        view, truth = game.view(), TEXT[game.position]
        shown = (view.recent + view.lead_in)[::-1] if task.rules.reverse else view.lead_in + view.recent
        positions.append(game.position)
        expected.append(model.predict(shown, truth)[0])
        game.advance(game.judge(Move.guess(truth)))
    np.testing.assert_allclose(Predictor("mix").predictions(task, np.array(positions)), expected, rtol=1e-7)


@pytest.mark.parametrize("rule", ["all", "window:7", "window:40", "snippet:12"])
def test_a_model_that_reads_print_reads_exactly_what_was_on_show(monkeypatch, rule):
    model = Listener(monkeypatch, reads_print=True)
    task = with_rules(TASK, context=ContextRule.parse(f"{rule} printed"))
    game, shown = GameState(task), []
    while not game.done:
        shown.append(game.view().lead_in + game.view().recent)
        game.advance(game.judge(Move.guess(TEXT[game.position])))
    for span in task.spans:
        span_rows(Predictor("mix"), task, span)
    assert [context + text[:at] for context, text in model.calls for at in range(len(text))] == shown


def test_a_model_that_reads_print_gets_the_lead_in_as_shown(monkeypatch):
    model = Listener(monkeypatch, reads_print=True)
    task = Task(TASK.rules, Passage("p", "Well, Mr. Hall, it's late."), (Span(12, 16),))
    span_rows(Predictor("mix"), task, task.spans[0])
    assert model.calls == [("Well, Mr. Hall", " its")]


def test_a_second_run_needs_no_model_and_a_damaged_cache_is_a_miss(monkeypatch, cache_folder):
    model = Listener(monkeypatch)
    for _ in range(2):
        span_rows(Predictor("mix"), TASK, TASK.spans[0])
    assert len(model.calls) == 1
    [stored] = cache_folder.iterdir()
    stored.write_bytes(stored.read_bytes()[:300])
    assert span_rows(Predictor("mix"), TASK, TASK.spans[0]).shape == (30, 27)
    span_rows(Predictor("ppm"), TASK, TASK.spans[0])
    span_rows(Predictor("mix"), with_rules(TASK, context=ContextRule("snippet", 9)), TASK.spans[0])
    assert len(model.calls) == 4


def test_no_changed_byte_in_the_cache_changes_a_prediction(cache_folder):
    expected = span_rows(Predictor("ppm"), TASK, TASK.spans[0])
    [stored] = cache_folder.iterdir()
    whole = stored.read_bytes()
    flipped = (
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
        for at in (*range(0, 130, 2), *range(-200, 0, 5))
    )
    for damaged in (whole.replace(b"(30, 27)", b"(30, 26)"), *flipped):
        stored.write_bytes(damaged)
        np.testing.assert_array_equal(span_rows(Predictor("ppm"), TASK, TASK.spans[0]), expected)


@pytest.mark.parametrize(
    ("name", "value"), [("REVISION", 0), ("recipes", dict), ("library_version", lambda _: "0")]
)
def test_what_predictions_depend_on_is_in_the_cache_key(monkeypatch, name, value):
    model = Listener(monkeypatch)
    monkeypatch.setattr(cache, "_shared_inputs", cache._shared_inputs.__wrapped__)
    span_rows(Predictor("mix"), TASK, TASK.spans[0])
    span_rows(Predictor("mix"), replace(TASK, aids=False), TASK.spans[0])
    assert len(model.calls) == 1
    monkeypatch.setattr(cache, name, value)
    span_rows(Predictor("mix"), TASK, TASK.spans[0])
    assert len(model.calls) == 2


def test_a_passage_that_folds_otherwise_is_not_answered_from_the_cache(monkeypatch):
    model = Listener(monkeypatch)
    span_rows(Predictor("mix"), TASK, TASK.spans[0])
    other = Passage("other", "x" + FERRY.text).folded(EN)
    span_rows(Predictor("mix"), replace(TASK, stored_text=other), TASK.spans[0])
    assert len(model.calls) == 2


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert span_rows(Predictor("ppm"), TASK, TASK.spans[0]).sum() == pytest.approx(30)


def test_the_cache_keeps_to_its_limit(monkeypatch, cache_folder):
    monkeypatch.setattr(cache, "_LIMIT_BYTES", 20_000)
    predictor = Predictor("ppm")
    for start in range(10):
        task = replace(TASK, spans=(Span(start, start + 30),))
        span_rows(predictor, task, task.spans[0])
    assert 0 < sum(path.stat().st_size for path in cache_folder.iterdir()) <= 20_000


def test_a_file_trained_again_is_not_answered_from_the_cache(tmp_path):
    name, found = str(tmp_path / "m"), []
    for order in (0, 1):
        save_model(train_model(Corpus(FERRY.text), "ngram", order), name)
        found.append(Predictor(name).task_scores(TASK, np.arange(100, 130))["probability"].mean())
    assert found[0] < found[1]


def test_comparison_with_a_subject_who_is_always_right(db):
    visit = join(db, free_play(db, passage="ferry", start=100, symbols=30), Entrant("Ann Example"))
    for symbol in TEXT[100:130]:
        visit.respond(visit.seq, Move.guess(symbol))
    [condition] = load_conditions(db)
    rows = load_model("mix", EN).predict(TEXT[:100], TEXT[100:130])
    given = rows[np.arange(30), EN.encode(TEXT[100:130])]
    ranks = (rows > given[:, None]).sum(axis=1) + 1

    found = compare_model(Predictor("mix"), condition, np.arange(30), np.zeros(30))
    assert found.loss.bits == pytest.approx(-np.log2(given).mean())
    assert (found.difference.low, found.difference.high) == pytest.approx((-found.loss.high, -found.loss.low))
    shares = np.bincount(ranks, minlength=29) / 30
    lower = sum(i * (shares[i] - shares[i + 1]) * math.log2(i) for i in range(1, 28))
    assert found.guessing_lower.bits == pytest.approx(lower)
    assert found.guessing_upper.bits > lower
    hardest, at = found.people_better[0], 100 + given.argmin()
    assert (hardest.position, hardest.symbol, hardest.context) == (at, TEXT[at], TEXT[at - 30 : at])
    assert found.model_better == ()
    assert "read it folded" in found.caveats[0]
    assert not any(b"Ann" in path.read_bytes() for path in cache.cache_folder().iterdir())


def test_analysis_names_overlap_and_says_why_a_model_cannot_serve(db, tmp_path):
    seen, french = str(tmp_path / "seen"), str(tmp_path / "french")
    save_model(train_model(Corpus(FERRY.text, name="ferry.txt"), "ngram", 3), seen)
    save_model(train_model(Corpus(FERRY.text, "fr"), "ngram", 1), french)
    simulate(db, free_play(db, passage="ferry", start=200, symbols=10), subjects=2, seed=1, model=seen)
    [condition] = analyze(db, models=[seen, french]).conditions
    assert "also in the training text, ferry.txt" in condition.models[seen].note
    assert "another alphabet" in condition.models[french].reason


def test_analyze_prints_each_model_beside_the_people(cli):
    cli("simulate", "--subjects", 2, "--seed", 1, "--symbols", 30, "--model", "ppm")
    printed = cli("analyze", "--model", "words", "--model", "dmc", "--details")
    assert all(
        part in printed for part in ("One subject − model", "As a guesser", "subjects and words differ")
    )


def test_a_model_that_always_guesses_late_gets_no_lower_bound_above_its_upper(cli, tmp_path):
    (tmp_path / "z.txt").write_text("z" * 60)
    save_model(train_model(Corpus("a"), "ngram", -1), "even")
    cli("simulate", "--subjects", 1, "--seed", 1, "--passage", "z.txt", "--symbols", 20, "--model", "ppm")
    printed = cli("analyze", "--model", "even", "--details")
    assert "– to 0.00" in printed
    assert "even: No lower bound" in printed
    cli("report", "--model", "even", "-o", "report.html")
    assert "– to 0.00" in (tmp_path / "report.html").read_text("utf-8")


def test_tables_drop_a_models_folder_unless_it_tells_two_apart(cli, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        save_model(train_model(Corpus(FERRY.text), "ngram", 1), f"{folder}/own")
    cli("simulate", "--subjects", 1, "--seed", 1, "--symbols", 20, "--model", "ppm")
    assert "subjects and own differ" in cli("analyze", "--details", "--model", "a/own")
    assert "subjects and b/own differ" in cli("analyze", "--details", "--model", "a/own", "--model", "b/own")


def ready(task, view):
    done = threading.Event()
    when_ready(task, done.set)
    assert done.wait(60)
    return feedback_for(task, view)


def model_process():
    task = with_rules(TASK, feedback="dmc")
    ready(task, GameState(task).view())
    return feedback._worker()._process


@posix_only
def test_feedback_never_waits_and_holds_only_what_was_told():
    task, process = with_rules(TASK, feedback="ppm"), model_process()
    game = GameState(task)
    process.send_signal(signal.SIGSTOP)
    try:
        for symbol in TEXT[100:102] + next(s for s in "qz" if s != TEXT[102]):
            game.advance(game.judge(Move.guess(symbol)))
            assert feedback_for(task, game.view()) == ("ppm", False, (), "")
    finally:
        process.send_signal(signal.SIGCONT)
    marks = ready(task, game.view()).marks
    given = load_model("ppm", EN).probabilities(TEXT[:100], TEXT[100:102])
    assert [(mark.position, mark.symbol) for mark in marks] == [(100, TEXT[100]), (101, TEXT[101])]
    assert [mark.probability for mark in marks] == pytest.approx(given)
    assert feedback_for(TASK, game.view()) is None


def test_a_model_that_dies_costs_one_session_its_feedback_and_no_more():
    lost, later = (with_rules(TASK, feedback="ppm", label=label) for label in "ab")
    model_process().kill()
    assert "stopped" in ready(lost, GameState(lost).view()).problem
    assert ready(later, GameState(later).view()).problem == ""


def test_feedback_from_a_missing_model_is_a_message():
    task = with_rules(TASK, feedback="gone.model")
    assert "There is no model" in ready(task, GameState(task).view()).problem
