"""The order in which a log's responses were given, which sorting its rows may have lost."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.exchange.imports.sessions import LoggedMove, LoggedSession

# A slow connection lets in a guess after the right one: at 3% of places with several guesses, in the Ukrainian log.
# Shuffling puts one there at half of them or more.
_LATE_AT_MOST = 0.15
_BEYOND_CHANCE, _BEYOND_CHANCE_FOR_ONE = 1e-3, 1e-6
_position = attrgetter("position")


def in_play_order(sessions: Sequence[LoggedSession]) -> list[LoggedSession]:
    """Sort each session's moves and spans by `seq` or else `at_ms`, where every row has it, and the sessions by time.

    An export whose rows are as written keeps its order of sessions, which is that in which they were dealt.
    """
    as_written = [_sort_moves(session) and session.exported for session in sessions]
    if all(as_written) or not all(_clock(session, "at_ms") for session in sessions):
        return list(sessions)
    return sorted(sessions, key=lambda s: (min(move.at_ms or 0 for move in s.all_moves), s.uuid))


def check_order(log: Path, sessions: Sequence[LoggedSession]) -> None:
    """Refuse guesses that have lost their order: the misses after a hit would be dropped, and the bound be too low."""
    by_subject: dict[str, list[LoggedMove | None]] = {}
    jumbled: list[LoggedMove | None] = []
    for session in sessions:
        if session.rules.game.several_moves:
            for moves in session.moves.values():
                late = list(_late_misses(session, moves))
                by_subject.setdefault(session.subject.uuid, []).extend(late)
                if (positions := list(map(_position, moves))) not in (up := sorted(positions), up[::-1]):
                    jumbled += late
    everyone = [move for late in by_subject.values() for move in late]
    for places, chance in (
        (everyone, _BEYOND_CHANCE),
        (jumbled, 2 * _LATE_AT_MOST),  # Their positions are out of order too, so little more proof is needed.
        *((late, _BEYOND_CHANCE_FOR_ONE) for late in by_subject.values()),
    ):
        lines = [move.line for move in places if move]
        if len(lines) > _LATE_AT_MOST * len(places) and _chance_of(len(lines), len(places)) < chance:
            raise LabError(
                f"{log}, line {min(lines)}: a wrong guess follows the right one, as it does at {len(lines):,} of "
                f"{len(places):,} places with several guesses. The rows seem to have been sorted or shuffled. "
                "Import the log in its first order, or give every row its time in a column at_ms. "
                "If a subject played a passage twice, add a column session."
            )


def _clock(session: LoggedSession, column: str) -> bool:
    return None not in map(attrgetter(column), session.all_moves)


def _sort_moves(session: LoggedSession) -> bool:
    """Return whether they were in order already."""
    column = next((column for column in ("seq", "at_ms") if _clock(session, column)), None)
    if column is None:
        return True
    key, before = attrgetter(column), session.all_moves
    spans = [(span, sorted(moves, key=key)) for span, moves in session.moves.items()]
    session.moves.clear()
    session.moves.update(sorted(spans, key=lambda span: key(span[1][0])))
    return session.all_moves == before


def _late_misses(session: LoggedSession, moves: list[LoggedMove]) -> Iterator[LoggedMove | None]:
    """For each place with both a miss and an ending, the first new miss after the ending, if there is one."""
    text = session.task().folded.units
    for position, group in groupby(sorted(moves, key=_position), _position):
        if len(here := list(group)) == 1 or position >= len(text):
            continue
        ends = [m.settled or m.move.symbol in (None, text[position]) for m in here]
        if all(ends) or not any(ends):
            continue
        end = ends.index(True)
        named = {m.move.symbol for m in here[:end]}
        late = (m for m, ended in zip(here, ends, strict=True) if not ended and m.move.symbol not in named)
        if (miss := next(late, None)) is None or not _timed_apart(here):
            yield miss


def _timed_apart(moves: list[LoggedMove]) -> bool:
    return all(a.at_ms is not None and b.at_ms is not None and a.at_ms < b.at_ms for a, b in pairwise(moves))


def _chance_of(late: int, places: int) -> float:
    from scipy.special import bdtrc

    return float(bdtrc(late - 1, places, _LATE_AT_MOST))
