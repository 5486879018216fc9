"""Slips in a log that the rules of play would accept. Each is refused only where chance cannot explain it."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.exchange.imports.sessions import LoggedSession

_FEWEST_TO_ALIGN, _ENOUGH_TO_ALIGN = 20, 10_000
_FEWEST_BACKWARDS = 3
_FEWEST_BACKWARDS_IF_SHUFFLED = 14  # One order in 87 billion.


def check_alignment(log: Path, sessions: Sequence[LoggedSession]) -> None:
    """Refuse guesses whose positions are off by one: each would be a miss, and the estimate far too high."""
    found: Counter[int] = Counter()
    asked = 0
    for session in sessions:
        text = session.passage.folded(session.rules.alphabet).units
        last_named = {m.position: m.move.symbol for m in session.moves.get(None, ()) if m.move.symbol}
        for shift in (-1, 0, 1):
            found[shift] += sum(s in text[p + shift : p + shift + 1] for p, s in last_named.items())
        if (asked := asked + len(last_named)) > _ENOUGH_TO_ALIGN:
            break
    # The last term is over four standard deviations for random guesses, even among two symbols.
    beyond_chance = max(asked / 2, 4 * found[0], found[0] + 3 * math.sqrt(asked))
    for shift, remedy in ((-1, "Subtract 1 from"), (1, "Add 1 to")):
        if asked >= _FEWEST_TO_ALIGN and found[shift] > beyond_chance:
            raise LabError(
                f"{log}: the last guess is right at {found[0]} of {asked} positions, but would be at "
                f"{found[shift]} if they were moved by one. Positions count from 0 in the folded text. "
                f"{remedy} each. If they are right as they stand, add the columns span_start and span_stop."
            )


def check_direction(log: Path, sessions: Sequence[LoggedSession]) -> None:
    """Refuse play that seems to be in reverse and does not say so: it would be scored on the wrong context."""
    backwards, shuffled = [], False
    for session in sessions:
        positions = [move.position for move in session.moves.get(None, ())]
        if session.states_direction or positions == (ordered := sorted(positions)):
            continue
        if positions == ordered[::-1]:
            backwards.append((session, len(set(positions))))
        else:
            shuffled = True
    for session, length in backwards:
        if length >= (_FEWEST_BACKWARDS_IF_SHUFFLED if shuffled else _FEWEST_BACKWARDS):
            raise LabError(
                f"{log}, line {session.line}: the positions of subject {session.subject.name!r} run backwards. "
                "Add a column direction that says reverse if the text was played from its end, or else forward."
            )
