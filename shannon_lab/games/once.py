"""Shannon's first experiment: one guess at each symbol, and then it is told."""

from collections.abc import Iterator, Sequence

from shannon_lab.games.game import Belief, Bets, Game, Turn
from shannon_lab.games.moves import Move, MoveKind, Outcome, Played


class Once(Game):
    name = "once"
    title = "one guess"
    method = "made one guess at each symbol and were then told it (Shannon, 1951)"
    moves = frozenset({MoveKind.GUESS})
    bets = Bets.SINGLE_GUESS
    controls = "guess"
    usual_length = 100
    seconds_a_unit = 3

    def judge(self, turn: Turn, move: Move) -> Outcome:
        return Outcome(turn.position, move, 1, hit=turn.untried(move.symbol) == turn.truth, settled=True)

    def simulated_moves(self, belief: Belief, candidates: Sequence[str]) -> Iterator[Move]:
        yield Move.guess(candidates[int(belief.argmax())])

    def mark(self, played: Played) -> str:
        return "✓" if played.hit else "✗"

    def difficulty(self, played: Played) -> int:
        return 0 if played.hit else 2
