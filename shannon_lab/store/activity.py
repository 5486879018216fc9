"""How far sessions and visits have got. A reader holds up every writer, so each read takes a few milliseconds."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.store.database import Database
from shannon_lab.store.responses import RESPONSE_DTYPE, code_of

_RECORDS_A_READ = 200
_RESPONSES_A_READ = 1000


class SessionActivity(NamedTuple):
    id: int
    uuid: str
    visit: str | None
    ordinal: int
    finished: bool
    responses: int
    last_ms: int | None
    focus_losses: int
    pastes: int
    study: str
    practice: bool
    game: str
    condition: str | None
    """Of its item. A passage has none."""


class VisitActivity(NamedTuple):
    uuid: str
    list_number: int | None
    pilot: bool
    finished: bool
    last_ms: int
    answers: int


def change_count(db: Database) -> tuple[int, int]:
    """It differs once anyone has written to the file."""
    return db.value("PRAGMA data_version"), db.connection.total_changes


def session_activity(db: Database) -> list[SessionActivity]:
    last = "FROM responses WHERE session = id ORDER BY seq DESC LIMIT 1"
    events = "FROM events WHERE session = id AND kind ="
    columns = (
        f"id, uuid, visit, ordinal, finished_ms IS NOT NULL, coalesce((SELECT seq + 1 {last}), 0),"
        f" (SELECT at_ms {last}), (SELECT count(*) {events} 'focus' AND detail = 'lost'),"
        f" (SELECT count(*) {events} 'paste'), study, practice, (SELECT game FROM rules WHERE hash = sessions.rules),"
        " (SELECT condition FROM variants WHERE hash = variant)"
    )
    return [SessionActivity(*row) for row in _in_pieces(db, columns, "sessions", "id", 0, _RECORDS_A_READ)]


def visit_activity(db: Database) -> dict[str | None, VisitActivity]:
    columns = (
        "uuid, list_number, pilot, finished_ms IS NOT NULL,"
        " max(started_ms, coalesce((SELECT max(at_ms) FROM answers WHERE visit = uuid), 0)),"
        " (SELECT count(*) FROM answers WHERE visit = uuid)"
    )
    return {
        row[0]: VisitActivity(*row) for row in _in_pieces(db, columns, "visits", "uuid", "", _RECORDS_A_READ)
    }


def responses_from(db: Database, session: int, first_seq: int) -> NDArray[Any]:
    """Records of `RESPONSE_DTYPE`."""
    columns = ", ".join(
        code_of(name) if name == "symbol" else name for name in ("seq", *(RESPONSE_DTYPE.names or ()))
    )
    rows = _in_pieces(
        db, columns, "responses", "seq", first_seq - 1, _RESPONSES_A_READ, f"session = {session:d}"
    )
    return np.fromiter((tuple(row[1:]) for row in rows), RESPONSE_DTYPE)


def _in_pieces(
    db: Database, columns: str, table: str, key: str, after: object, size: int, where: str = "TRUE"
) -> Iterator[list[Any]]:
    """The rows whose `key`, the first of `columns`, lies beyond `after`."""
    # A piece comes as one value: row by row, the lock would be held through every wait for another Python thread.
    sql = (
        f"SELECT '[' || coalesce(group_concat(fields), '') || ']' FROM (SELECT json_array({columns}) AS fields"
        f" FROM {table} WHERE {where} AND {key} > ? ORDER BY {key} LIMIT {size})"
    )
    while True:
        rows = json.loads(db.value(sql, after))
        yield from rows
        if len(rows) < size:
            return
        after = rows[-1][0]
