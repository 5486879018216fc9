"""The arithmetic of a bet, for the engine and for what the faces show before one is made."""

from collections.abc import Mapping

from shannon_lab.errors import IllegalMoveError

STAKE_KEYS = {str(tenths): tenths / 10 for tenths in range(1, 10)} | {"0": 0.99}
LOWEST_STAKE = 0.001
HIGHEST_STAKE = 0.999
RESERVE = 0.01
"""The part of a spread that goes evenly to all symbols, so that nobody is ruined."""
_ROUNDING = 1e-6


def stake_payoffs(stake: float, unstaked: float, untried: int, size: int) -> tuple[float, float]:
    """What the capital is multiplied by if the symbol is right, and if it is wrong and the rest is spread evenly."""
    return size * unstaked * stake, size * unstaked * (1 - stake) / (untried - 1)


def spread_bet(shares: Mapping[str, float], symbols: str) -> dict[str, float]:
    """The share of the capital on every symbol: those named, the rest evenly over the others, and the reserve."""
    if not all(0 <= share <= 1 for share in shares.values()) or sum(shares.values()) > 1 + _ROUNDING:
        raise IllegalMoveError("Shares must lie between 0 and 1, and add up to 1 at most.")
    total = sum(shares.values())
    others = len(symbols) - len(shares)
    rest = max(0.0, 1 - total) / (others or len(symbols))
    wanted = {symbol: shares.get(symbol, rest) if others else shares[symbol] + rest for symbol in symbols}
    scale = (1 - RESERVE) / max(1.0, total)
    return {symbol: share * scale + RESERVE / len(symbols) for symbol, share in wanted.items()}
