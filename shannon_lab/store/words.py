"""Typed words in bulk. A subject's answer to an item is a session of its own, so there may be millions."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shannon_lab.games.game import Bets
from shannon_lab.games.moves import MoveKind
from shannon_lab.games.registry import GAMES
from shannon_lab.games.task import Span, Task
from shannon_lab.progress import Track
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.passages import save_passage
from shannon_lab.store.sessions import Origin, load_rules, save_rules, session_with_uuid
from shannon_lab.store.subjects import Subject
from shannon_lab.store.texts import load_segmentation, load_variant, save_segmentation, save_variant

_CACHE_KB = 200_000
_AT_ONCE = 20_000


class TaskAnswers(NamedTuple):
    """What was typed in all the sessions of one study that have the same task. The lists are of equal length."""

    study: str
    task: Task
    in_order: bool
    """Whether the order of play is known. An imported log of words does not give it."""
    sessions: list[int]
    subjects: list[int]
    """Keys of `numbered_subjects`."""
    positions: list[int]
    typed: list[str]
    hits: list[int]


class WordCounts(NamedTuple):
    """How many people gave each answer at one place. Nothing is known of who they were."""

    study: str
    task: Task
    counts: dict[str, int]


class NewAnswer(NamedTuple):
    uuid: str
    """Of its session."""
    subject: str
    task: int
    typed: str
    hit: int
    rt_ms: float | None


def typed_answers(db: Database) -> Iterator[TaskAnswers]:
    """Of every session that is not practice, in the order in which the tasks were first played."""
    games = json.dumps([name for name, game in GAMES.items() if game.bets is Bets.WORDS])
    lists = ", ".join(f"json_group_array({c})" for c in ("id", "subjects.rowid", "position", "symbol", "hit"))
    for _, uuid, study, timed, *columns in db.run(
        f"SELECT min(id), s.uuid, study, count(at_ms), {lists}"
        " FROM sessions AS s CROSS JOIN responses ON session = id"
        " CROSS JOIN subjects ON subjects.uuid = subject WHERE NOT practice AND kind = ?"
        " AND rules IN (SELECT hash FROM rules WHERE game IN (SELECT value FROM json_each(?)))"
        " GROUP BY variant, segmentation, study, rules, spans ORDER BY 1",
        *(MoveKind.WORD, games),
    ):
        record = session_with_uuid(db, uuid)
        assert record is not None
        yield TaskAnswers(study, record.task, timed > 0, *map(json.loads, columns))


def numbered_subjects(db: Database) -> dict[int, Subject]:
    rows = db.run("SELECT rowid, uuid, name, simulated FROM subjects")
    return {number: Subject(uuid, name, bool(simulated)) for number, uuid, name, simulated in rows}


def word_counts(db: Database) -> list[WordCounts]:
    """In the order of their sheets."""
    found = []
    for study, rules, key, segmentation, position, counts in db.run(
        "SELECT study, rules, variant, segmentation, position, counts FROM word_counts ORDER BY rowid"
    ):
        variant, text = load_variant(db, key), load_segmentation(db, segmentation)
        spans = (Span(position, position + 1),)
        task = Task(
            load_rules(db, rules), variant.passage, spans, aids=False, variant=variant, stored_text=text
        )
        found.append(WordCounts(study, task, json.loads(counts)))
    return found


def add_word_counts(db: Database, study: str, task: Task, counts: dict[str, int]) -> None:
    rules, _, segmentation, variant = _saved(db, task)
    written = json.dumps(dict(sorted(counts.items())), ensure_ascii=False)
    db.run(
        "INSERT INTO word_counts VALUES (?,?,?,?,?,?)",
        *(study, rules, variant, segmentation, task.spans[0].start, written),
    )


def stored_words(db: Database, subjects: Iterable[str]) -> dict[str, str]:
    """What these subjects typed in imported sessions, by the session's UUID."""
    return dict(
        db.run(
            "SELECT uuid, symbol FROM json_each(?) CROSS JOIN sessions ON subject = value"
            " CROSS JOIN responses ON session = sessions.id WHERE origin = ? AND kind = ?",
            *(json.dumps(list(subjects)), Origin.IMPORT, MoveKind.WORD),
        )
    )


def add_answers(
    db: Database, study: str, tasks: Sequence[Task], answers: Sequence[NewAnswer], track: Track
) -> None:
    """Store each answer as a finished session of one word. The subjects must be there already."""
    if not answers:
        return
    db.run(f"PRAGMA cache_size = -{_CACHE_KB}")
    first = db.value("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'sessions'")
    db.run(
        "CREATE TEMP TABLE tasks (task INTEGER PRIMARY KEY, rules, passage, segmentation, variant, spans, position)"
    )
    db.run("CREATE TEMP TABLE typed (uuid, subject, task, typed, hit, rt_ms)")
    used = [(n, tasks[n]) for n in sorted({answer.task for answer in answers})]
    rows = [(n, *_saved(db, task), json.dumps(task.spans), task.spans[0].start) for n, task in used]
    db.run_many("INSERT INTO tasks VALUES (?,?,?,?,?,?,?)", rows)
    for start in track(range(0, len(answers), _AT_ONCE), "Storing"):
        db.run_many("INSERT INTO typed VALUES (?,?,?,?,?,?)", answers[start : start + _AT_ONCE])
        db.run(
            "INSERT INTO sessions (id, uuid, subject, study, ordinal, rules, passage, spans, aids, practice, origin,"
            " started_ms, finished_ms, segmentation, variant, times_trusted)"
            " SELECT ?1 + typed.rowid, uuid, subject, ?2, 0, rules, passage, spans, 0, 0, ?3, ?4, ?4, segmentation,"
            " variant, 0 FROM typed CROSS JOIN tasks USING (task)",
            *(first + start, study, Origin.IMPORT, now_ms()),
        )
        db.run(
            "INSERT INTO responses (session, seq, position, kind, symbol, guesses, hit, settled, rt_ms)"
            " SELECT ? + typed.rowid, 0, position, ?, typed, 1, hit, 1, rt_ms FROM typed CROSS JOIN tasks USING (task)",
            *(first + start, MoveKind.WORD),
        )
        db.run("DELETE FROM typed")
    db.run("DROP TABLE temp.tasks")
    db.run("DROP TABLE temp.typed")


def _saved(db: Database, task: Task) -> tuple[str, str, str, str]:
    """The hashes of an item's rules, passage, segmentation and variant."""
    assert task.variant is not None
    save_passage(db, task.passage)
    segmentation = save_segmentation(db, task.passage, task.folded)
    return save_rules(db, task.rules), task.passage.hash, segmentation, save_variant(db, task.variant)
