"""Sessions so good that the subject probably had the text."""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, found_at_once
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.intervals import label_of_each

FEWEST_SYMBOLS = 40
FIRST_GUESS_SHARE = 0.95
GAMBLING_BITS = 0.35
Mask = NDArray[np.bool_]


def flagged_sessions(condition: Condition) -> Mask:
    """Sessions that are too good. A subject with none long enough to judge is judged on all of them together."""
    symbols = condition.symbols
    session = symbols["session"]
    subject, played = label_of_each(session, symbols["subject"]), np.bincount(session)
    has_long = np.bincount(subject, played >= FEWEST_SYMBOLS)[subject] > 0
    unit = np.where(has_long, np.arange(len(played)), len(played) + subject)

    def total(values: NDArray[np.float64] | Mask) -> NDArray[np.number]:
        return np.bincount(unit, np.bincount(session, values))[unit]

    judged = np.bincount(unit, played)[unit]
    if condition.rules.game.has_capital:
        too_good = total(losses_of(symbols["probability"])) / judged < GAMBLING_BITS
    else:
        too_good = total(found_at_once(symbols)) / judged >= FIRST_GUESS_SHARE
    flagged: Mask = too_good & (judged >= FEWEST_SYMBOLS)
    return flagged
