"""Putting a logged session through the rules of play."""

from bisect import bisect_right
from collections import Counter
from operator import attrgetter
from pathlib import Path

from shannon_lab.errors import IllegalMoveError, LabError, RepeatedGuessError
from shannon_lab.exchange.imports.gaps import GAP, gap_at, gaps_between
from shannon_lab.exchange.imports.sessions import LoggedMove, LoggedSession
from shannon_lab.games.engine import GameState
from shannon_lab.games.moves import MoveKind
from shannon_lab.games.task import Span, Task
from shannon_lab.store.responses import Response
from shannon_lab.text.display import marked
from shannon_lab.text.units import Unit

AFTER_THE_ANSWER = "came after the right symbol had been told"
REPEATED = "repeated a wrong guess"
_SUMMARIES = (MoveKind.RANK, MoveKind.PROBABILITY)
_CHECK_THE_PASSAGE = "Positions count from 0 in the folded text; check the passage and its language."
_position = attrgetter("position")


def judge_session(
    log: Path, session: LoggedSession, skipped: Counter[str], *, sampled: bool
) -> tuple[Task, list[Response]]:
    """The session as the engine would have logged it. Rows that it passes over are counted in `skipped`.

    Unless the places were `sampled`, those that a run lacks are charged.
    """
    by_span = _by_span(log, session)
    task = session.task(*by_span)
    text, responses = task.folded.units, []
    for span, moves in by_span.items():
        _check_positions(log, task, span, moves)
        game, told = GameState(session.task(span), imported=True), None
        moves = sorted(moves, key=_position, reverse=task.rules.reverse)
        last_position, last_seq = moves[0].position, moves[0].seq
        for position, move, settled, rt_ms, at_ms, seq, line in moves:
            # Where an export's numbers run on, the session itself passed over these places.
            if abs(position - last_position) > 1 and not sampled and (seq is None or seq - 1 != last_seq):
                if task.rules.game.unit is Unit.WORD:
                    raise LabError(
                        f"{log}, line {line}: the rows before this one are missing. Import the whole export "
                        "or, if they were left out whatever the answers, add --sampled."
                    )
                responses += gaps_between(last_position, position, task.rules)
            last_position, last_seq = position, seq
            if move.kind in _SUMMARIES and move.symbol is not None:
                if move.symbol != text[position]:
                    raise LabError(
                        f"{log}, line {line}: beside a {move.kind}, symbol must be the true one, but it is "
                        f"{marked(move.symbol)!r} and {task.passage.name!r} has {marked(text[position])!r} at "
                        f"position {position}. {_CHECK_THE_PASSAGE} If each row is one guess, remove the "
                        f"{move.kind} column."
                    )
                move = move._replace(symbol=None)
            if position == told:
                skipped[AFTER_THE_ANSWER] += 1
                continue
            game.skip_to(position)
            try:
                outcome = gap_at(position, task.rules).outcome if move is GAP else game.judge(move)
            except RepeatedGuessError:
                skipped[REPEATED] += 1
                continue
            except IllegalMoveError as error:
                raise LabError(f"{log}, line {line}: {error} Correct the row and import again.") from None
            if settled and not outcome.settled:
                outcome = outcome._replace(settled=True)
            game.advance(outcome)
            responses.append(Response(outcome, rt_ms, at_ms))
            told = position if outcome.settled else None
    return task, responses


def _by_span(log: Path, session: LoggedSession) -> dict[Span, list[LoggedMove]]:
    """Where the log names no spans there is one, except that each run of positions is a snippet of its own."""
    if None not in session.moves:
        return {span: moves for span, moves in session.moves.items() if span is not None}
    moves = session.moves[None]
    if len(session.moves) > 1:
        raise LabError(f"{log}, line {moves[0].line}: span_start is empty, unlike in other rows. Fill it in.")
    positions = set(map(_position, moves))
    if session.rules.context.extent != "snippet":
        return {Span(min(positions), max(positions) + 1): moves}
    starts = sorted(p for p in positions if p - 1 not in positions)
    spans = list(map(Span, starts, sorted(p + 1 for p in positions if p + 1 not in positions)))
    by_span: dict[Span, list[LoggedMove]] = {}
    for move in moves:
        by_span.setdefault(spans[bisect_right(starts, move.position) - 1], []).append(move)
    return by_span


def _check_positions(log: Path, task: Task, span: Span, moves: list[LoggedMove]) -> None:
    length = len(task.folded)
    for position, _, _, _, _, _, line in moves:
        if position >= length:
            raise LabError(
                f"{log}, line {line}: position {position} is past the end of {task.passage.name!r}, which has "
                f"{length} symbols. {_CHECK_THE_PASSAGE}"
            )
        if not span.start <= position < span.stop:
            raise LabError(
                f"{log}, line {line}: position {position} is outside its span, {span.start} to {span.stop}. "
                "Correct it, or remove the columns span_start and span_stop."
            )
    if (
        task.lineups
        and not {m.position for m in moves} <= set(task.positions(span)) <= task.lineups.at.keys()
    ):
        raise LabError(
            f"{log}, line {moves[0].line}: this session's lineups are of other positions. Export again."
        )
    if span.stop > length:
        raise LabError(
            f"{log}, line {moves[0].line}: span_stop is past the end of {task.passage.name!r}, which has "
            f"{length} symbols. {_CHECK_THE_PASSAGE}"
        )
