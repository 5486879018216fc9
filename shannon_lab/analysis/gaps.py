"""The price of an imported log's gaps.

Whether a place has a row may depend on what stood there. A code for the text must then say which places are gaps
before it spends the subject's bet on the others, or the shares on all symbols would add up to more than one.
"""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, Symbols
from shannon_lab.stats.intervals import Floats


def gaps_in(condition: Condition, symbols: Symbols) -> NDArray[np.bool_]:
    responses, gap = condition.responses, np.zeros(len(symbols), np.bool_)
    missed = np.flatnonzero(~symbols["hit"])
    last = responses.take(symbols["last_response"][missed])
    gap[missed] = (last["symbol"] == 0) & (last["amount"] == 0) & (last["probability"] != 0)
    return gap


def gap_factors(symbols: Symbols, gap: NDArray[np.bool_], at_risk: NDArray[np.bool_] | None = None) -> Floats:
    """What each play's share on the truth is multiplied by: the rate of gaps for a gap, and otherwise its complement.

    Gaps come in runs, so a play that follows one has a rate of its own. Only the plays `at_risk` of a gap pay.
    """
    if not gap.any():
        return np.ones(len(gap))
    at_risk = np.ones_like(gap) if at_risk is None else at_risk
    follows = (np.roll(gap, 1) & (np.diff(symbols["session"], prepend=-1) == 0)).astype(np.intp)
    rate = (np.bincount(follows, gap) / np.maximum(np.bincount(follows, at_risk), 1))[follows]
    factors: Floats = np.where(gap, rate, 1 - rate * at_risk)
    return factors
