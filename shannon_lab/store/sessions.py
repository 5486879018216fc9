"""Sessions: who was set which task."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from shannon_lab.games.registry import game_named
from shannon_lab.games.task import ContextRule, Direction, Rules, Span, Task
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.lineups import load_lineups, save_lineups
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


@dataclass(frozen=True, slots=True)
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
    rules = save_rules(db, task.rules)
    started_ms = now_ms()
    session_id = db.value(
        "INSERT INTO sessions (uuid, subject, study, visit, ordinal, rules, passage, spans, aids, practice,"
        " origin, started_ms, block, segmentation, variant, lineups)"
        " VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?) RETURNING id",
        *(uuid, subject.uuid, study, visit, ordinal, rules, task.passage.hash, json.dumps(task.spans)),
        *(task.aids, task.practice, origin, started_ms, task.block),
        *(save_segmentation(db, task.passage, task.folded), task.variant and save_variant(db, task.variant)),
        task.lineups and save_lineups(db, task.lineups),
    )
    return SessionRecord(session_id, uuid, subject, study, visit, task, origin, started_ms, None, ordinal)


def finish_session(db: Database, session: int) -> None:
    db.run("UPDATE sessions SET finished_ms = ? WHERE id = ? AND finished_ms IS NULL", now_ms(), session)


def set_spans(db: Database, session: int, spans: tuple[Span, ...]) -> None:
    db.run("UPDATE sessions SET spans = ? WHERE id = ?", json.dumps(spans), session)


def rules_hash(rules: Rules) -> str:
    return _rules_row(rules)[0]


def save_rules(db: Database, rules: Rules) -> str:
    row = _rules_row(rules)
    db.run("INSERT INTO rules VALUES (?,?,?,?,?,?,?,?) ON CONFLICT DO NOTHING", *row)
    return row[0]


def load_rules(db: Database, key: str) -> Rules:
    columns = "game, alphabet, direction, context, feedback, label, options"
    return _rules(*db.run(f"SELECT {columns} FROM rules WHERE hash = ?", key)[0])


def all_sessions(db: Database) -> list[SessionRecord]:
    """In the order in which they were started."""
    return _select(db, "TRUE")


def sessions_of_visit(db: Database, visit: str) -> list[SessionRecord]:
    return _select(db, "visit = ?", visit, order="ordinal")


def sessions_of_subject(db: Database, subject: Subject) -> list[SessionRecord]:
    return _select(db, "subject = ?", subject.uuid)


def texts_of_rounds(db: Database, before_ms: int) -> list[SessionRecord]:
    """One session for each stretch of text that browsers were dealt in free play before this time."""
    firsts = (
        "SELECT min(id) FROM sessions WHERE origin = 'browser' AND started_ms < ? AND variant IS NULL"
        " AND study IN (SELECT hash FROM studies WHERE definition = '{}') GROUP BY passage, rules, spans"
    )
    return _select(db, f"id IN ({firsts})", before_ms)


def sessions_with_ids(db: Database, ids: Sequence[int]) -> dict[int, SessionRecord]:
    """Read a few at a time, so that no commit waits long."""
    pieces = (json.dumps(ids[at : at + 500]) for at in range(0, len(ids), 500))
    where = "id IN (SELECT value FROM json_each(?))"
    return {record.id: record for piece in pieces for record in _select(db, where, piece)}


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
    """Records share their subjects and tasks, since a cloze study has a session for every answer."""
    rows = db.run(
        "SELECT id, s.uuid, subject, name, simulated, study, visit, origin, started_ms, finished_ms, ordinal,"
        " times_trusted, json_array(rules, passage, spans, aids, practice, variant, segmentation, block, lineups)"
        f" FROM sessions AS s JOIN subjects ON subjects.uuid = subject WHERE {where} ORDER BY {order}",
        *parameters,
    )
    person, origin, one_copy = cache(Subject), cache(Origin), cache(str)
    records = []
    for n, uuid, who, name, simulated, study, visit, played, began, ended, ordinal, trusted, asked in rows:
        own = db.tasks.get(asked) or db.tasks.setdefault(asked, _task(db, asked))
        subject, of = person(who, name, bool(simulated)), one_copy(study)
        records.append(
            SessionRecord(
                n, uuid, subject, of, visit, own, origin(played), began, ended, ordinal, bool(trusted)
            )
        )
    return records


def _task(db: Database, stored: str) -> Task:
    rules, passage, spans, aids, practice, variant, segmentation, block, lineups = json.loads(stored)
    return Task(
        load_rules(db, rules),
        load_passage(db, passage),
        tuple(Span(*span) for span in json.loads(spans)),
        bool(aids),
        bool(practice),
        variant and load_variant(db, variant),
        load_segmentation(db, segmentation),
        block,
        lineups and load_lineups(db, lineups),
    )
