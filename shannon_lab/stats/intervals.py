"""95% intervals for a mean of terms that share subjects and share text."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.estimate import Estimate

Labels = NDArray[np.integer]
Floats = NDArray[np.float64]
FEWEST_PASSAGES = 5
FEWEST_FOR_INTERVAL = 30
"""Distinct places. Losses are skewed, and fewer places often hold none of the rare large ones."""
_BLOCK_SYMBOLS = 8
_MOST_BLOCKS = 40
_RUIN = Estimate.missing("Infinite: nothing was bet on a true symbol, so the capital was lost.")


class _Variance(NamedTuple):
    """The variance of each group's mean and its degrees of freedom, which are 0 for a single cluster."""

    variance: Floats
    freedom: Floats


def numbered(major: Labels, minor: Labels | None = None) -> NDArray[np.intp]:
    """Number the distinct labels, or pairs of labels, from 0 in sorted order."""
    keys = major.astype(np.intp, copy=minor is not None)
    if minor is not None:
        keys *= int(minor.max()) + 1
        keys += minor
    if (highest := int(keys.max())) > 16 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    used = np.zeros(highest + 1, np.bool_)
    used[keys] = True
    if used.all():
        return keys
    numbers: NDArray[np.intp] = (np.cumsum(used, dtype=np.int32) - 1)[keys].astype(np.intp)
    return numbers


def label_of_each(number: Labels, labels: Labels) -> NDArray[np.intp]:
    """For each distinct `number`, the label that all its entries have."""
    shared = np.zeros(int(number.max()) + 1, np.intp)
    shared[number] = labels
    return shared


def text_clusters(passage: Labels, position: Labels, group: Labels | None = None) -> Labels:
    """Passages where there are enough of them, and otherwise blocks of neighbouring positions in one passage.

    Too little text is one cluster, and so gets no interval. With `group`, numbered from 0, each group is cut up by
    itself and no cluster spans two.
    """
    group = np.zeros(len(passage), np.intp) if group is None else group
    text = numbered(group, passage)
    owner = label_of_each(text, group)
    if (passages := np.bincount(owner)).min() >= FEWEST_FOR_INTERVAL:
        return text
    place = numbered(text, position)
    lengths = np.bincount(label_of_each(place, text))
    places = np.bincount(owner, lengths).astype(np.intp)[owner]
    blocks = np.where(passages[owner] >= FEWEST_PASSAGES, 1, -(-block_count(places) * lengths // places))
    block = (place - (np.cumsum(lengths) - lengths)[text]) * blocks[text] // lengths[text]
    first, enough = np.cumsum(blocks) - blocks, places >= FEWEST_FOR_INTERVAL
    return numbered(np.where(enough[text], first[text] + block, first[np.searchsorted(owner, owner)][text]))


def block_count(places: Labels) -> Labels:
    """The number of blocks into which a text with this many played positions is cut."""
    return np.minimum(np.clip(places // _BLOCK_SYMBOLS, FEWEST_PASSAGES, _MOST_BLOCKS), places)


def clustered_mean(
    terms: Floats, text: Labels, subject: Labels | None = None, *, weights: Floats | None = None
) -> Estimate:
    """The mean of `terms`, with a t interval clustered on text and, where there are several, on subjects."""
    if not np.isfinite(terms).all():
        return _RUIN
    weights = np.full(len(terms), 1 / len(terms)) if weights is None else weights / weights.sum()
    mean = float((weights * terms).sum()) + 0.0
    return bits_within(mean, half_width(weights * (terms - mean), weights, text, subject))


def clustered_difference(gaps: Floats, text: Labels, subject: Labels | None = None) -> Estimate:
    """`clustered_mean` of paired differences."""
    return unclipped(clustered_mean(gaps, text, subject))


def unclipped(found: Estimate) -> Estimate:
    """An entropy's interval stops at 0, and that of a difference does not."""
    return (
        found if found.bits is None or found.high is None else replace(found, low=2 * found.bits - found.high)
    )


def grouped_means(terms: Floats, text: Labels, group: Labels) -> list[Estimate]:
    """`clustered_mean` on text for each group at once. `text` comes from `text_clusters` with these groups."""
    weights = 1 / np.bincount(group)[group]
    means = np.bincount(group, weights * terms) + 0.0
    with np.errstate(invalid="ignore"):
        totals = np.bincount(text, weights * (terms - means[group]))
        found = _variance(totals, np.bincount(text, weights), label_of_each(text, group))
    halves = _quantile(found.freedom) * np.sqrt(found.variance)
    return [
        bits_within(mean, half) if math.isfinite(mean) else _RUIN
        for mean, half in zip(means.tolist(), halves.tolist(), strict=True)
    ]


def half_width(
    residuals: Floats,
    weights: Floats,
    text: Labels,
    subject: Labels | None = None,
    *,
    side: Labels | None = None,
) -> float:
    """Half the 95% interval of a statistic whose error is the sum of `residuals`. NaN for a single cluster.

    `weights` are the terms' shares of their mean; in a difference of two means, `side` says of which. The two-way
    variance is V_subject + V_text - V_both, and never less than either alone. The t quantiles of the two are
    averaged by their variances, as Cochran and Cox do.
    """

    def clustered_on(cluster: Labels) -> _Variance:
        share = np.bincount(cluster, weights).astype(np.float64)
        if side is not None:
            share /= np.bincount(label_of_each(numbered(cluster, side), cluster))
        return _variance(np.bincount(cluster, residuals), share, np.zeros(len(share), np.intp))

    by_text = clustered_on(numbered(text))
    variance, quantile = by_text.variance, _quantile(by_text.freedom)
    if subject is not None and subject.min() < subject.max():
        by_subject, by_both = clustered_on(numbered(subject)), clustered_on(numbered(subject, text))
        total = by_text.variance + by_subject.variance
        variance = total - np.minimum.reduce([by_both.variance, by_text.variance, by_subject.variance])
        if total[0]:
            quantile += (_quantile(by_subject.freedom) - quantile) * by_subject.variance / total
    return float(quantile[0] * np.sqrt(variance[0]))


def bits_within(bits: float, half: float) -> Estimate:
    """An estimate with its interval, which stops at 0."""
    if math.isnan(half):
        return Estimate(
            bits, reason=f"Too little text for an interval: it takes {FEWEST_FOR_INTERVAL} distinct places."
        )
    return Estimate(bits, min(bits, max(0.0, bits - half)), bits + half)


def _variance(totals: NDArray[np.number], share: NDArray[np.number], group: Labels) -> _Variance:
    """From each cluster's total residual, its share of the data, and its group.

    These are Bell and McCaffrey's variance and degrees of freedom, which allow for clusters of unequal size.
    """
    others = np.maximum(1 - share, 1e-12)
    pull = share**2 / others
    scatter = np.bincount(group, share**2 + pull * (np.bincount(group, pull)[group] - pull))
    freedom = np.where(np.bincount(group) > 1, np.bincount(group, share) ** 2 / scatter, 0.0)
    return _Variance(np.bincount(group, totals**2 / others).astype(np.float64), freedom)


def _quantile(freedom: Floats) -> Floats:
    from scipy.special import stdtrit

    quantile: Floats = stdtrit(np.where(freedom > 0, freedom, np.nan), 0.975)
    return quantile
