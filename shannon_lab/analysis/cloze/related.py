"""What the answers to other texts say of a place: where some gave `cup` there, others gave `mug`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.tally import Tally
from shannon_lab.stats.intervals import Floats, Labels

_CUES = 12
"""Of a place's answers, the commonest so many lead to others."""
_POOL_WORTH = 2.0
"""Each distribution is smoothed with the broader one before it, which counts as this many places."""


class Related(NamedTuple):
    """Distributions over words at each place, as their values at each entry."""

    pooled: Floats
    """How often the word was given in other texts, after the same word as here."""
    similar: Floats
    """How often it was given there together with this place's answers."""
    similar_less_one: Floats
    """The same, had one of those who gave this word not answered."""


def related(tally: Tally, counts: Floats, text: Labels, previous: Labels, frequency: Floats) -> Related:
    """`text` and `previous` label the places. A place's own text has no say, since its later places show the truth."""
    place, word, own_text, words = tally.place, tally.word, text[tally.place], len(tally.keys)
    weight = np.sqrt(counts)  # The answers still to come are more like the rare ones than the common.
    share = weight / np.maximum(tally.totals(weight), 1)[place]
    others = share.sum() - np.bincount(own_text, share)[own_text]
    anywhere = (_outside(word, own_text, share) + frequency) / (others + 1)
    after = _outside(previous[place] * words + word, own_text, share)
    pooled = (after + _POOL_WORTH * anywhere) / (_outside(previous[place], own_text, share) + _POOL_WORTH)

    cue, entry = _pairs(place, counts)
    together = _outside(word[cue] * words + word[entry], own_text[cue], share[entry] * weight[cue])
    cues = np.zeros(len(place))
    cues[cue] = weight[cue]
    follows = (together + _POOL_WORTH * pooled[entry]) / (_outside(word, own_text, cues)[cue] + _POOL_WORTH)
    total, itself = np.bincount(entry, cues[cue] * follows, len(place)), np.zeros(len(place))
    itself[entry[cue == entry]] = follows[cue == entry]
    lost, cued = (weight - np.sqrt(np.maximum(counts - 1, 0))) * (cues > 0), tally.totals(cues)[place]

    def mean(total: Floats, weight: Floats) -> Floats:
        return np.where(weight > 1e-6, np.maximum(total, 0) / np.maximum(weight, 1e-6), pooled)

    return Related(pooled, mean(total.astype(np.float64), cued), mean(total - lost * itself, cued - lost))


def _pairs(place: Labels, counts: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each cue with each entry of its place."""
    sizes = np.bincount(place)
    starts = np.cumsum(sizes) - sizes
    order = np.lexsort((-counts, place))
    cues = order[(np.arange(len(order)) - starts[place] < _CUES) & (counts[order] > 0)]
    lengths = sizes[place[cues]]
    first = starts[place[cues]] - (np.cumsum(lengths) - lengths)
    return np.repeat(cues, lengths), np.repeat(first, lengths) + np.arange(lengths.sum())


def _outside(key: Labels, text: Labels, values: Floats) -> Floats:
    """For each value, the sum of those with its key in other texts."""
    distinct, inside = np.unique(key * (int(text.max(initial=0)) + 1) + text, return_inverse=True)
    number = np.cumsum(np.diff(distinct // (int(text.max(initial=0)) + 1), prepend=-1) > 0) - 1
    by_text = np.bincount(inside, values)
    found: Floats = np.maximum(np.bincount(number, by_text)[number] - by_text, 0)[inside]
    return found
