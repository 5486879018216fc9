"""What the games with capital have in common."""

from functools import lru_cache

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.game import Bets, Game, Turn
from shannon_lab.games.moves import Move, MoveKind, Outcome, Played

STAKE_KEYS = {str(tenths): tenths / 10 for tenths in range(1, 10)} | {"0": 0.99}
LOWEST_STAKE = 0.001
HIGHEST_STAKE = 0.999


class StakedGame(Game):
    bets = Bets.STAKES
    imported_moves = frozenset({MoveKind.PROBABILITY})

    def paid(
        self, turn: Turn, move: Move, share: float, *, hit: bool = False, settled: bool = True
    ) -> Outcome:
        """The outcome of a move that leaves `share` of the capital on the true symbol."""
        guesses = len(turn.misses) + (move.symbol is not None)
        return Outcome(turn.position, move, guesses, hit, settled, share, self.odds(turn.alphabet) * share)

    def paid_as_logged(self, turn: Turn, move: Move) -> Outcome:
        """The outcome of an imported probability."""
        if move.amount is None or turn.misses or not 0 <= move.amount <= 1:
            raise IllegalMoveError("A probability lies between 0 and 1.")
        return self.paid(turn, move, move.amount)

    def move_on(self, symbol: str, stake: float | None) -> Move:
        if stake is None:
            raise IllegalMoveError(f"In the {self.name} game a symbol needs a 'stake', such as 0.5.")
        return Move.wager(symbol, stake) if MoveKind.WAGER in self.moves else Move.spread({symbol: stake})

    def mark(self, played: Played) -> str:
        return signed(self.points(played.probability, played.payoff))

    def difficulty(self, played: Played) -> int:
        return sum((played.probability or 0) < share for share in (0.5, 0.2, 0.05))


@lru_cache(maxsize=4096)
def factor(payoff: float) -> str:
    """A change of capital: ×5.4 for a gain, ×0.03 for a heavy loss."""
    if payoff < 0.0001:
        return "<×0.0001"
    return f"×{payoff:,.0f}" if payoff >= 9.95 else f"×{payoff:.{1 if payoff < 0.095 else 2}g}"


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−") if points else "0"
