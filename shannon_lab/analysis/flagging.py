"""Sessions so good that the subject probably had the text."""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.entropy.committee import losses_of

FEWEST_SYMBOLS = 40
FIRST_GUESS_SHARE = 0.95
GAMBLING_BITS = 0.35


def flagged_sessions(condition: Condition) -> NDArray[np.bool_]:
    symbols = condition.symbols
    played = np.bincount(symbols["session"])
    if condition.rules.game.has_capital:
        too_good = np.bincount(symbols["session"], losses_of(symbols["probability"])) / played < GAMBLING_BITS
    else:
        at_once = symbols["hit"] & (symbols["guesses"] == 1)
        too_good = np.bincount(symbols["session"], at_once) / played >= FIRST_GUESS_SHARE
    return too_good & (played >= FEWEST_SYMBOLS)


def left_out_sessions(flagged: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Where half the sessions or more are that good, the text is easy and nobody is left out."""
    return flagged if 2 * flagged.sum() < len(flagged) else np.zeros_like(flagged)
