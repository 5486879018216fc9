"""Cover and King's game in one move: divide the capital over the symbols."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.game import Belief, Turn
from shannon_lab.games.moves import Move, MoveKind, Outcome
from shannon_lab.games.stakes import StakedGame

RESERVE = 0.01
"""The part of a spread that goes evenly to all symbols, so that nobody is ruined."""
_ROUNDING = 1e-6
_MOST_SIMULATED_SYMBOLS = 8


class Spread(StakedGame):
    name = "spread"
    title = "spread betting"
    method = "divided a capital over the alphabet before each symbol (Cover and King, 1978)"
    moves = frozenset({MoveKind.SPREAD})
    controls = "spread"
    usual_length = 40
    seconds_a_unit = 25

    def judge(self, turn: Turn, move: Move) -> Outcome:
        if move.kind is MoveKind.PROBABILITY:
            return self.paid_as_logged(turn, move)
        shares = {turn.untried(symbol): share for symbol, share in move.shares or ()}
        if len(shares) < len(move.shares or ()):
            raise IllegalMoveError("A spread names each symbol once at most.")
        return self.paid(turn, move, spread_bet(shares, turn.alphabet.symbols)[turn.truth])

    def simulated_moves(self, belief: Belief, candidates: Sequence[str]) -> Iterator[Move]:
        likeliest = np.argsort(-belief, kind="stable")[:_MOST_SIMULATED_SYMBOLS]
        percents = {candidates[number]: int(belief[number] * 100) for number in likeliest}
        yield Move.spread({symbol: percent / 100 for symbol, percent in percents.items() if percent})


def spread_bet(shares: Mapping[str, float], symbols: Sequence[str]) -> dict[str, float]:
    """The share of the capital on every symbol: those named, the rest evenly over the others, and the reserve."""
    if not all(0 <= share <= 1 for share in shares.values()) or sum(shares.values()) > 1 + _ROUNDING:
        raise IllegalMoveError("Shares must lie between 0 and 1, and add up to 1 at most.")
    total = sum(shares.values())
    others = len(symbols) - len(shares)
    rest = max(0.0, 1 - total) / (others or len(symbols))
    wanted = {symbol: shares.get(symbol, rest) if others else shares[symbol] + rest for symbol in symbols}
    scale = (1 - RESERVE) / max(1.0, total)
    return {symbol: share * scale + RESERVE / len(symbols) for symbol, share in wanted.items()}
