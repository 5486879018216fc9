"""The price of an imported log's gaps.

Whether a place has a row may depend on what stood there. A code for the text must then say which places are gaps
before it spends the subject's bet on the others, or the shares on all symbols would add up to more than one.
"""

import numpy as np

from shannon_lab.analysis.conditions import Condition, Symbols
from shannon_lab.stats.intervals import Floats


def gap_factors(condition: Condition, symbols: Symbols) -> Floats | float:
    """What each play's share on the truth is multiplied by: the rate of gaps for a gap, and its complement otherwise.

    A guesser's gap begins with a miss, so only those who missed first pay. Without gaps the factor is 1.
    """
    last = condition.responses.take(symbols["last_response"])
    gap = (last["symbol"] == 0) & (last["amount"] == 0) & (last["probability"] != 0)
    if not gap.any():
        return 1.0
    at_risk = np.full(len(gap), True)
    if not condition.rules.game.has_capital:
        at_risk = (symbols["guesses"] > 1) | gap
    rate = gap.sum() / at_risk.sum()
    return np.where(gap, rate, np.where(at_risk, 1 - rate, 1.0))
