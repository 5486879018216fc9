"""Gaps: places inside a run for which a log has no row.

Programs tend to leave out what the subject failed at, so the rest would make the text seem easier than it is.
"""

from shannon_lab.games.moves import Move, MoveKind, Outcome
from shannon_lab.games.task import Rules
from shannon_lab.store.responses import Response

GAP = Move(MoveKind.GAP, amount=0.0)
"""The analysis knows a gap by its having no symbol and a stake of 0."""
LONGEST_GAP = 30
"""More places than this without a row part two runs."""


def gaps_between(before: int, after: int, rules: Rules) -> list[Response]:
    """What is charged for the places between two that follow each other in a log."""
    between = range(before, after, -1 if rules.reverse else 1)[1:]
    return [gap_at(position, rules) for position in between] if len(between) <= LONGEST_GAP else []


def gap_at(position: int, rules: Rules) -> Response:
    """An unsolved place: a miss that names nothing or, where there is capital, an even spread."""
    if rules.game.has_capital:
        return Response(Outcome(position, GAP, 0, False, True, 1 / rules.odds, 1.0), None, None)
    return Response(Outcome(position, GAP, 1, False, True), None, None)


def without_gaps(responses: list[Response]) -> list[Response]:
    return [response for response in responses if response.outcome.move.kind is not MoveKind.GAP]
