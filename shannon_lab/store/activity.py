"""How far sessions and visits have got. A reader holds up every writer, so each read takes a few milliseconds."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.store.database import Database
from shannon_lab.store.responses import RESPONSE_DTYPE, code_of

_RECORDS_A_READ = 200
_RESPONSES_A_READ = 1000
_SHORT_LOG = 20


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


def session_count(db: Database, last_id: int) -> int:
    return int(db.value("SELECT count(*) FROM sessions WHERE id <= ?", last_id))


def recent_activity(db: Database, since_ms: int, after_id: int, also: Sequence[int]) -> list[SessionActivity]:
    """The sessions that are new, in play or lately finished, and those from the first to the last of `also`."""
    begun = "EXISTS (SELECT 1 FROM responses WHERE session = id) OR EXISTS (SELECT 1 FROM events WHERE session = id)"
    among = f"id BETWEEN {also[0]:d} AND {also[-1]:d}" if also else "FALSE"
    return session_activity(
        db, f"(id > {after_id:d} OR {among} OR coalesce(finished_ms >= {since_ms:d}, {begun}))"
    )


def visited_activity(db: Database) -> list[SessionActivity]:
    """The sessions that were played here, of which there may be few among millions that were imported."""
    return session_activity(db, "+visit IS NOT NULL")  # The plus keeps SQLite reading in order of id.


def session_activity(db: Database, where: str = "TRUE") -> list[SessionActivity]:
    last = "FROM responses WHERE session = id ORDER BY seq DESC LIMIT 1"
    events = "FROM events WHERE session = id AND kind ="
    columns = (
        f"id, uuid, visit, ordinal, finished_ms IS NOT NULL, coalesce((SELECT seq + 1 {last}), 0),"
        f" (SELECT at_ms {last}), (SELECT count(*) {events} 'focus' AND detail = 'lost'),"
        f" (SELECT count(*) {events} 'paste'), study, practice, (SELECT game FROM rules WHERE hash = sessions.rules),"
        " (SELECT condition FROM variants WHERE hash = variant)"
    )
    return [
        SessionActivity(*row) for row in _in_pieces(db, columns, "sessions", "id", 0, _RECORDS_A_READ, where)
    ]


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
    return _responses(db, "seq", first_seq - 1, f"session = {session:d}")


def whole_logs(db: Database, sessions: Sequence[SessionActivity]) -> dict[int, NDArray[Any]]:
    """Each session's responses, by its id. Short logs are read many at a time."""
    logs = {each.id: responses_from(db, each.id, 0) for each in sessions if each.responses > _SHORT_LOG}
    short = [each.id for each in sessions if 0 < each.responses <= _SHORT_LOG]
    for at in range(0, len(short), _RECORDS_A_READ):
        ids = ",".join(map(str, short[at : at + _RECORDS_A_READ]))
        rows = _responses(db, "session * 65536 + seq", -1, f"session IN ({ids})")
        found, starts = np.unique(rows["session"], return_index=True)
        logs.update(zip(found.tolist(), np.split(rows, starts[1:]), strict=False))
    return logs


def _responses(db: Database, key: str, after: int, where: str) -> NDArray[Any]:
    columns = ", ".join(
        code_of(name) if name == "symbol" else name for name in (key, *(RESPONSE_DTYPE.names or ()))
    )
    rows = _in_pieces(db, columns, "responses", key, after, _RESPONSES_A_READ, where)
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
