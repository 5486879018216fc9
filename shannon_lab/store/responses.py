"""The append-only log of responses and events."""

import json
from collections.abc import Iterable, Iterator
from math import nan
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.games.moves import Move, MoveKind, Outcome
from shannon_lab.store.database import Database, now_ms

RESPONSE_DTYPE = np.dtype(
    [
        ("session", "i4"),
        ("position", "i4"),
        ("symbol", "u4"),  # The `unit_code` of what was named, or 0.
        ("amount", "f8"),  # Missing numbers are NaN.
        ("guesses", "i4"),
        ("hit", "?"),
        ("settled", "?"),
        ("probability", "f8"),
        ("payoff", "f8"),
        ("rt_ms", "f4"),
        ("at_ms", "f8"),
    ]
)


def code_of(column: str) -> str:
    """SQL for the `unit_code` of a column, or 0. Only a unit of several code points costs a call to Python."""
    return f"iif(length({column}) > 1, unit_code({column}), coalesce(unicode({column}), 0))"


class Response(NamedTuple):
    outcome: Outcome
    rt_ms: float | None
    at_ms: int | None


def append_responses(db: Database, session: int, first_seq: int, responses: Iterable[Response]) -> None:
    db.run_many(
        "INSERT INTO responses VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
        _rows(session, first_seq, responses),
    )


def _rows(session: int, first_seq: int, responses: Iterable[Response]) -> Iterator[tuple[object, ...]]:
    """In plain str, int and float, which sqlite3 binds twice as fast as the rest. SQLite stores NaN as NULL."""
    for seq, ((position, move, guesses, hit, settled, probability, payoff), rt_ms, at_ms) in enumerate(
        responses, first_seq
    ):
        kind, symbol, amount, shares = move
        yield (
            session,
            seq,
            position,
            str(kind),
            nan if symbol is None else symbol,
            nan if amount is None else amount,
            nan if shares is None else json.dumps(dict(shares), ensure_ascii=False),
            guesses,
            int(hit),
            int(settled),
            nan if probability is None else probability,
            nan if rt_ms is None else rt_ms,
            nan if at_ms is None else at_ms,
            nan if payoff is None else payoff,
        )


def load_responses(db: Database, session: int, first_seq: int = 0) -> list[Response]:
    rows = db.run(
        "SELECT position, kind, symbol, amount, shares, guesses, hit, settled, probability, payoff, rt_ms, at_ms"
        " FROM responses WHERE session = ? AND seq >= ? ORDER BY seq",
        *(session, first_seq),
    )
    responses = []
    for position, kind, symbol, amount, shares, guesses, hit, settled, *capital, rt_ms, at_ms in rows:
        move = Move(
            MoveKind(kind), symbol, amount, None if shares is None else tuple(json.loads(shares).items())
        )
        responses.append(
            Response(Outcome(position, move, guesses, bool(hit), bool(settled), *capital), rt_ms, at_ms)
        )
    return responses


def positions_answered(db: Database, session: int) -> tuple[int, int] | None:
    """The lowest and highest position with a response."""
    [(lowest, highest)] = db.run(
        "SELECT min(position), max(position) FROM responses WHERE session = ?", session
    )
    return None if lowest is None else (lowest, highest)


def response_array(db: Database, session: int | None = None) -> NDArray[Any]:
    """Every response, or one session's, in order of session id and `seq`."""
    where, parameters = ("", ()) if session is None else ("WHERE session = ?", (session,))
    # Each column costs a Python object a row, so the integers travel packed.
    cursor = db.connection.execute(
        "SELECT (session << 32) + position,"
        f" ({code_of('symbol')} << 32) + 4 * guesses + 2 * hit + settled,"
        f" amount, probability, payoff, rt_ms, at_ms FROM responses {where} ORDER BY session, seq",
        parameters,
    )
    packed = np.fromiter(cursor, np.dtype("i8, i8, f8, f8, f8, f4, f8"))
    where_played, move = packed["f0"], packed["f1"]
    rows = np.empty(len(packed), RESPONSE_DTYPE)
    rows["session"], rows["position"] = where_played >> 32, where_played & 0xFFFFFFFF
    rows["symbol"], rows["guesses"] = move >> 32, (move & 0xFFFFFFFF) >> 2
    rows["hit"], rows["settled"] = move & 2, move & 1
    for number, name in enumerate(("amount", "probability", "payoff", "rt_ms", "at_ms"), 2):
        rows[name] = packed[f"f{number}"]
    return rows


def absences_ms(db: Database, session: int) -> dict[int, float]:
    """By `seq`, how long the subject was in another window before that response."""
    rows = db.run(
        "SELECT seq, total(max(0, CAST(substr(detail, length(?2) + 1) AS REAL))) FROM events"
        " WHERE session = ?1 AND kind = 'focus' AND detail GLOB ?2 || '*' GROUP BY seq",
        *(session, "back after "),
    )
    return {seq: away_ms for seq, away_ms in rows}  # noqa: C416 (the rows are untyped)


def append_event(db: Database, session: int, seq: int, kind: str, detail: str) -> None:
    db.run(
        "INSERT INTO events SELECT ?1, coalesce(max(number) + 1, 0), ?2, ?3, ?4, ?5 FROM events WHERE session = ?1",
        *(session, seq, kind, detail, now_ms()),
    )
