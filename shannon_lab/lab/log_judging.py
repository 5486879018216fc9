"""Putting a logged session through the rules of play."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

from shannon_lab.errors import IllegalMoveError, LabError, RepeatedGuessError
from shannon_lab.games.engine import Game
from shannon_lab.games.moves import MoveKind
from shannon_lab.games.task import Span, Task
from shannon_lab.lab.log_reading import LoggedMove, LoggedSession
from shannon_lab.store.responses import Response
from shannon_lab.text.display import marked

AFTER_THE_ANSWER = "came after the right symbol had been told"
REPEATED = "repeated a wrong guess"
_SUMMARIES = (MoveKind.RANK, MoveKind.PROBABILITY)
_CHECK_THE_PASSAGE = "Positions count from 0 in the folded text; check the passage and its language."
_FEWEST_TO_ALIGN, _ENOUGH_TO_ALIGN = 20, 10_000
_position = attrgetter("position")


def judge_session(log: Path, session: LoggedSession, skipped: Counter[str]) -> tuple[Task, list[Response]]:
    """The session as the engine would have logged it. Rows that it passes over are counted in `skipped`."""
    by_span = _by_span(log, session)
    task = Task(session.rules, session.passage, tuple(by_span), session.aids, session.practice)
    text, responses = task.folded.text, []
    for span, moves in by_span.items():
        _check_positions(log, task, span, moves)
        game, told = Game(Task(task.rules, task.passage, (span,)), imported=True), None
        for position, move, settled, rt_ms, at_ms, line in sorted(
            moves, key=_position, reverse=task.rules.reverse
        ):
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
                outcome = game.judge(move)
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


def check_alignment(log: Path, sessions: Iterable[LoggedSession]) -> None:
    """Refuse guesses whose positions are off by one: each would be a miss, and the estimate far too high."""
    found: Counter[int] = Counter()
    asked = 0
    for session in sessions:
        text = session.passage.folded(session.rules.alphabet).text
        last_named = {m.position: m.move.symbol for m in session.moves.get(None, ()) if m.move.symbol}
        for shift in (-1, 0, 1):
            found[shift] += sum(text[p + shift : p + shift + 1] == s for p, s in last_named.items())
        if (asked := asked + len(last_named)) > _ENOUGH_TO_ALIGN:
            break
    for shift, remedy in ((-1, "Subtract 1 from"), (1, "Add 1 to")):
        if asked >= _FEWEST_TO_ALIGN and found[shift] > asked / 2 and found[shift] > 4 * found[0]:
            raise LabError(
                f"{log}: the last guess is right at {found[0]} of {asked} positions, but would be at "
                f"{found[shift]} if they were moved by one. Positions count from 0 in the folded text. "
                f"{remedy} each."
            )


def _by_span(log: Path, session: LoggedSession) -> dict[Span, list[LoggedMove]]:
    """Where the log names no spans there is one, except that each run of positions is a snippet of its own."""
    if None not in session.moves:
        return {span: moves for span, moves in session.moves.items() if span is not None}
    moves = session.moves[None]
    if len(session.moves) > 1:
        raise LabError(f"{log}, line {moves[0].line}: span_start is empty, unlike in other rows. Fill it in.")
    positions = set(map(_position, moves))
    if not session.states_direction and len(positions) > 2 and _runs_backwards(moves):
        raise LabError(
            f"{log}, line {session.line}: the positions of subject {session.subject.name!r} run backwards. "
            "If the text was played from its end, add a column direction that says reverse; "
            "if not, put the rows in the order of play."
        )
    if session.rules.context.extent != "snippet":
        return {Span(min(positions), max(positions) + 1): moves}
    starts = sorted(p for p in positions if p - 1 not in positions)
    spans = list(map(Span, starts, sorted(p + 1 for p in positions if p + 1 not in positions)))
    by_span: dict[Span, list[LoggedMove]] = {}
    for move in moves:
        by_span.setdefault(spans[bisect_right(starts, move.position) - 1], []).append(move)
    return by_span


def _runs_backwards(moves: list[LoggedMove]) -> bool:
    return all(earlier.position >= later.position for earlier, later in pairwise(moves))


def _check_positions(log: Path, task: Task, span: Span, moves: list[LoggedMove]) -> None:
    length = len(task.folded)
    for position, _, _, _, _, line in moves:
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
    if span.stop > length:
        raise LabError(
            f"{log}, line {moves[0].line}: span_stop is past the end of {task.passage.name!r}, which has "
            f"{length} symbols. {_CHECK_THE_PASSAGE}"
        )
