"""Sessions: who was set which task."""

import json
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from shannon_lab.games.registry import game_named
from shannon_lab.games.task import ContextRule, Direction, Rules, Span, Task
from shannon_lab.store.database import Database, Row, now_ms
from shannon_lab.store.passages import load_passage, save_passage
from shannon_lab.store.studies import content_hash
from shannon_lab.store.subjects import Subject
from shannon_lab.store.texts import load_segmentation, load_variant, save_segmentation, save_variant
from shannon_lab.text.alphabet import Alphabet


class Origin(StrEnum):
    TERMINAL = "terminal"
    BROWSER = "browser"
    PROGRAM = "program"
    IMPORT = "import"


@dataclass(frozen=True)
class SessionRecord:
    id: int
    uuid: str
    subject: Subject
    study: str
    """The study's hash."""
    visit: str | None
    task: Task
    origin: Origin
    started_ms: int
    finished_ms: int | None
    ordinal: int = 0
    """Its place among the sessions of its visit, from 0."""
    times_trusted: bool = True
    """Whether each `rt_ms` is known to end with its own response, so that an estimate may use it."""


def create_session(
    db: Database,
    uuid: str,
    subject: Subject,
    study: str,
    task: Task,
    *,
    origin: Origin,
    visit: str | None = None,
    ordinal: int = 0,
) -> SessionRecord:
    save_passage(db, task.passage)
    rules = _rules_row(task.rules)
    db.run("INSERT INTO rules VALUES (?,?,?,?,?,?,?,?) ON CONFLICT DO NOTHING", *rules)
    started_ms = now_ms()
    session_id = db.value(
        "INSERT INTO sessions (uuid, subject, study, visit, ordinal, rules, passage, spans, aids, practice,"
        " origin, started_ms, block, segmentation, variant) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?) RETURNING id",
        *(uuid, subject.uuid, study, visit, ordinal, rules[0], task.passage.hash, json.dumps(task.spans)),
        *(task.aids, task.practice, origin, started_ms, task.block),
        *(save_segmentation(db, task.passage, task.folded), task.variant and save_variant(db, task.variant)),
    )
    return SessionRecord(session_id, uuid, subject, study, visit, task, origin, started_ms, None, ordinal)


def finish_session(db: Database, session: int) -> None:
    db.run("UPDATE sessions SET finished_ms = ? WHERE id = ? AND finished_ms IS NULL", now_ms(), session)


def set_spans(db: Database, session: int, spans: tuple[Span, ...]) -> None:
    db.run("UPDATE sessions SET spans = ? WHERE id = ?", json.dumps(spans), session)


def rules_hash(rules: Rules) -> str:
    return _rules_row(rules)[0]


def all_sessions(db: Database) -> list[SessionRecord]:
    """In the order in which they were started."""
    return _select(db, "TRUE")


def sessions_of_visit(db: Database, visit: str) -> list[SessionRecord]:
    return _select(db, "visit = ?", visit, order="ordinal")


def sessions_of_subject(db: Database, subject: Subject) -> list[SessionRecord]:
    return _select(db, "subject = ?", subject.uuid)


def session_with_uuid(db: Database, uuid: str) -> SessionRecord | None:
    return next(iter(_select(db, "s.uuid = ?", uuid)), None)


@cache
def _rules_row(rules: Rules) -> tuple[str, ...]:
    r = rules
    fields = (r.game.name, r.alphabet.to_json(), r.direction, str(r.context), r.feedback, r.label)
    options = json.dumps(dict(r.options), ensure_ascii=False)
    return (content_hash(*fields, *[options] * bool(r.options)), *fields, options)


@cache
def _rules(
    game: str, alphabet: str, direction: str, context: str, feedback: str, label: str, options: str
) -> Rules:
    return Rules(
        game_named(game),
        Alphabet.from_json(alphabet),
        Direction(direction),
        ContextRule.parse(context),
        feedback,
        label,
        tuple(json.loads(options).items()),
    )


def _select(
    db: Database, where: str, *parameters: object, order: str = "started_ms, id"
) -> list[SessionRecord]:
    rows = db.run(
        "SELECT id, s.uuid, subject, name, simulated, study, visit, origin, started_ms, finished_ms, ordinal,"
        " passage, spans, aids, practice, variant, segmentation, block, times_trusted,"
        " game, alphabet, direction, context, feedback, label, options"
        " FROM sessions AS s JOIN subjects ON subjects.uuid = subject JOIN rules ON rules.hash = s.rules"
        f" WHERE {where} ORDER BY {order}",
        *parameters,
    )
    return [_record(db, row) for row in rows]


def _record(db: Database, row: Row) -> SessionRecord:
    session_id, uuid, subject, name, simulated, study, visit, origin, started_ms, finished_ms, ordinal = row[
        :11
    ]
    passage, spans, aids, practice, variant, segmentation, block, times_trusted, *rules = row[11:]
    task = Task(
        _rules(*rules),
        load_passage(db, passage),
        tuple(Span(*span) for span in json.loads(spans)),
        bool(aids),
        bool(practice),
        variant and load_variant(db, variant),
        load_segmentation(db, segmentation),
        block,
    )
    person = Subject(subject, name, bool(simulated))
    return SessionRecord(
        session_id,
        uuid,
        person,
        study,
        visit,
        task,
        Origin(origin),
        started_ms,
        finished_ms,
        ordinal,
        bool(times_trusted),
    )
