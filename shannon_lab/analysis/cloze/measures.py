"""The classic measures of each place, which are plain shares of its answers."""

from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.cloze.tally import NONE, Tally
from shannon_lab.stats.intervals import Floats, Labels

_Z = 1.959964


class Measures(NamedTuple):
    """NaN where a place has no answers, or no true word to count."""

    answers: Floats
    hits: Floats
    cloze: Floats
    low: Floats
    high: Floats
    """Wilson's 95% interval."""
    modal: Labels
    """The entry of the commonest answer. Of several, the first in the alphabet."""
    constraint: Floats
    entropy: Floats


def measures_of(tally: Tally) -> Measures:
    counts = tally.counts()
    answers = tally.totals(counts)
    n, padded = np.where(answers > 0, answers, np.nan), np.append(counts, np.nan)
    hits = padded[tally.true_entry]
    cloze, shares = hits / n, counts / n[tally.place]
    middle = (hits + _Z**2 / 2) / (n + _Z**2)
    half = _Z / (n + _Z**2) * np.sqrt(hits * (1 - cloze) + _Z**2 / 4)
    order = np.append(np.lexsort((-counts, tally.place)), NONE)
    modal = order[tally.place.searchsorted(np.arange(len(n)))]
    entropy = tally.totals(-shares * np.log2(np.where(counts > 0, shares, 1))) + 0 * n
    low, high = np.clip(middle - half, 0, cloze), np.clip(middle + half, cloze, 1)
    return Measures(answers, hits, cloze, low, high, modal, padded[modal] / n, entropy)
