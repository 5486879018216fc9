"""Shannon's game: guess each symbol until it is found."""

from collections.abc import Iterator, Sequence

import numpy as np

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.game import Belief, Bets, Game, Turn
from shannon_lab.games.moves import Move, MoveKind, Outcome

_MISSES_BEFORE_GIVING_UP = 5


class Guess(Game):
    name = "guess"
    title = "guessing"
    method = "guessed each symbol until they found it or were told it (Shannon, 1951)"
    moves = frozenset({MoveKind.GUESS, MoveKind.PASS})
    imported_moves = frozenset({MoveKind.RANK})
    bets = Bets.RANKED_GUESSES
    controls = "guess"
    several_moves = True
    usual_length = 100
    seconds_a_unit = 6

    def judge(self, turn: Turn, move: Move) -> Outcome:
        tried, size = len(turn.misses), len(turn.alphabet)
        if move.kind is MoveKind.PASS:
            if not tried:
                raise IllegalMoveError("Make at least one guess before giving up on a symbol.")
            return Outcome(turn.position, move, tried, hit=False, settled=True)
        if move.kind is MoveKind.RANK:
            if move.amount is None or tried or not 1 <= move.amount <= size:
                raise IllegalMoveError(f"A rank lies between 1 and {size}, the alphabet's size.")
            return Outcome(turn.position, move, int(move.amount), hit=True, settled=True)
        hit = turn.untried(move.symbol) == turn.truth
        return Outcome(turn.position, move, tried + 1, hit, settled=hit)

    def simulated_moves(self, belief: Belief, candidates: Sequence[str]) -> Iterator[Move]:
        return (Move.guess(candidates[number]) for number in np.argsort(-belief, kind="stable"))

    def offers_pass(self, misses: int) -> bool:
        return misses >= _MISSES_BEFORE_GIVING_UP
