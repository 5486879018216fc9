"""Whatever was played comes back from its export whole."""

import random
import uuid
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from shannon_lab import PASS, Database, Move, Passage, alphabet_for, analyze, export, import_log
from shannon_lab.analysis.exclusions import excluded_sessions
from shannon_lab.games.engine import GameState
from shannon_lab.games.registry import GAMES, game_named
from shannon_lab.games.task import ContextRule, Direction, Rules, Span, Task
from shannon_lab.store.exclusions import record_flag
from shannon_lab.store.responses import Response, append_responses, load_responses
from shannon_lab.store.sessions import Origin, all_sessions, create_session, finish_session
from shannon_lab.store.studies import content_hash, load_studies
from shannon_lab.store.subjects import Subject, save_subject
from shannon_lab.text.spreadsheets import guarded, unguarded

NAMES = ["007", "7", "NA", "=1+1", "'=1+1", "-", "a,b;c", 'say "hi"', "[/<b>\x1b[31m", "Оля", "ann", "ann"]
PROSE = '- "So," she said; 2+2=4 @ home_\n\nIt’s a cab, a bad cab. ' * 3
CHINESE = "话说天下大势，分久必合，合久必分。周末七国分争，并入于秦。" * 2
TEXTS = [
    (Passage("=p", PROSE), alphabet_for("en", choice))
    for choice in ("en", "en26", "ascii", "symbols:abcdeshiotm_=")
] + [
    (Passage("=p", CHINESE, "zh", "三国", "NA"), alphabet_for("zh", text=CHINESE + "及楚汉")),
    (Passage("1", "Işık ılık İzmir içinde. " * 3, "tr"), alphabet_for("tr", "derived", text="ışklizmrçnde")),
    (Passage("long", "one = two - three\n" * 2000), alphabet_for("en")),
]


def some_move(rng, game):
    rules = game.task.rules
    untried = [symbol for symbol in rules.alphabet.symbols if symbol not in game.misses]
    symbol = game.task.folded.text[game.position] if rng.random() < 0.5 else rng.choice(untried)
    may_pass = rules.game is game_named("gamble") or (rules.game is game_named("guess") and game.misses)
    if may_pass and rng.random() < 0.2:
        return PASS
    if rules.game is game_named("spread"):
        return Move.spread({s: rng.random() / 3 for s in rng.sample(untried, rng.randrange(4))})
    return (
        Move.wager(symbol, rng.uniform(0.01, 0.99))
        if rules.game is game_named("gamble")
        else Move.guess(symbol)
    )


def play_at_random(db, rng):
    subjects = [Subject(str(uuid.UUID(int=rng.getrandbits(128))), n, rng.random() < 0.2) for n in NAMES]
    versions = [content_hash("+study", number) for number in range(2)]
    for number, version in enumerate(versions):
        db.run("INSERT INTO studies VALUES (?, '+study', '{}', ?)", version, number)
    for number in range(4):
        passage, alphabet = rng.choice(TEXTS)
        context = ContextRule.parse(
            rng.choice(["all", "all folded", "window:3", "snippet:0", "snippet:2 folded"])
        )
        direction, label = rng.choice(list(Direction)), rng.choice(["", "1", "loud"])
        rules = Rules(
            rng.choice([game for game in GAMES.values() if game.unit == "symbol"]),
            alphabet,
            direction,
            context,
            rng.choice(["", "words"]),
            label,
        )
        for subject in rng.sample(subjects, 3):
            starts = [rng.randrange(10) for _ in range(3 if context.extent == "snippet" else 1)]
            spans = tuple(Span(start, start + 5) for start in dict.fromkeys(starts))
            task = Task(rules, passage, spans, rng.random() < 0.5, rng.random() < 0.1)
            play_session(db, rng, subject, versions[number % 2], task)


def play_session(db, rng, subject, study, task):
    save_subject(db, subject)
    record = create_session(db, str(uuid.uuid4()), subject, study, task, origin=Origin.PROGRAM)
    game, responses, guess_limit = GameState(task), [], rng.choice([2, 99])
    while not game.done and (not responses or rng.random() > 0.03):
        outcome = game.judge(some_move(rng, game))
        outcome = outcome._replace(settled=outcome.settled or outcome.guesses == guess_limit)
        game.advance(outcome)
        responses.append(Response(outcome, rng.choice([None, rng.random() * 900]), rng.getrandbits(40)))
    append_responses(db, record.id, 0, responses)
    if game.done:
        finish_session(db, record.id)
    if rng.random() < 0.15:
        record_flag(db, subject.uuid, record.uuid, excluded=True, reason="=fell asleep")


def contents(db):
    studies, excluded, found = load_studies(db), excluded_sessions(db), []
    for s in all_sessions(db):
        passage = replace(s.task.passage, name="")  # Namesakes are told apart in the export.
        finished = s.finished_ms is not None
        task = replace(s.task, passage=passage, spans=s.task.spans if finished else s.task.spans[:1])
        study = studies[s.study].name, studies[s.study].version
        found.append((s.uuid, s.subject, study, task, finished, excluded.get(s.id), load_responses(db, s.id)))
    return found


def estimates(db):
    conditions = analyze(db, models=[]).conditions
    return [
        (c.version, c.subjects, c.symbols, c.estimates, c.with_excluded, c.by_subject) for c in conditions
    ]


@pytest.mark.parametrize("seed", range(16))
def test_an_export_imports_back_whole(tmp_path, db, seed):
    with db.transaction():
        play_at_random(db, random.Random(seed))
    files = export(db, tmp_path / "first").files
    with Database(tmp_path / "copy.db") as copy:
        assert import_log(copy, files["responses"], files["passages"]).skipped == {}
        assert contents(copy) == contents(db)
        assert estimates(copy) == estimates(db)
        again = export(copy, tmp_path / "second").files
    assert all(again[name].read_bytes() == files[name].read_bytes() for name in ("responses", "passages"))
    before = list(db.connection.iterdump())
    assert import_log(db, files["responses"], files["passages"]).added == 0
    assert list(db.connection.iterdump()) == before


@given(st.text("'=-+@ \t\n0179.eNAnaMy", max_size=6))
@example("''=1")
def test_the_guard_comes_off_again(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).startswith(("=", "+", "-", "@", "\t"))


@pytest.mark.parametrize("text", ["007", "NA", "None", "#N/A", "1e5", "1/2", "MARCH1", "3-May", "TRUE", "5%"])
def test_what_a_spreadsheet_would_convert_is_guarded(text):
    assert guarded(text) == f"'{text}"


@pytest.mark.parametrize("text", ["ann", "s001", "May", "1984 was a year", "'Tis", '"So"', "_"])
def test_plain_text_is_left_alone(text):
    assert guarded(text) == unguarded(text) == text
