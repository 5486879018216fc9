"""95% intervals for a mean of terms that share subjects and share text."""

import math

import numpy as np
from numpy.typing import NDArray

from shannon_lab.entropy.estimate import Estimate

Labels = NDArray[np.integer]
FEWEST_PASSAGES = 5
_BLOCK_SYMBOLS = 8
_MOST_BLOCKS = 40


def text_clusters(passage: Labels, position: Labels) -> Labels:
    """Passages where there are enough of them, and otherwise blocks of neighbouring positions."""
    if len(np.unique(passage)) >= FEWEST_PASSAGES:
        return passage
    symbols, number = np.unique(passage.astype(np.int64) << 32 | position, return_inverse=True)
    blocks = min(max(len(symbols) // _BLOCK_SYMBOLS, FEWEST_PASSAGES), _MOST_BLOCKS, len(symbols))
    return number * blocks // len(symbols)


def clustered_mean(
    terms: NDArray[np.float64],
    text: Labels,
    subject: Labels | None = None,
    *,
    weights: NDArray[np.float64] | None = None,
) -> Estimate:
    """The mean of `terms`, with a t interval clustered on text and, where there are several, on subjects.

    The two-way variance is V_subject + V_text - V_both, and never less than either alone. Its degrees of
    freedom are Satterthwaite's.
    """
    from scipy.special import stdtrit

    if not np.isfinite(terms).all():
        return Estimate.missing("Infinite: nothing was bet on a true symbol, so the capital was lost.")
    weights = np.full(len(terms), 1 / len(terms)) if weights is None else weights / weights.sum()
    mean = float(weights @ terms) + 0.0
    residuals = weights * (terms - mean)
    by_text = _variance(residuals, text)
    if by_text is None:
        return Estimate(mean, reason="One symbol gives no interval.")
    variance, freedom = by_text
    if subject is not None and (by_subject := _variance(residuals, subject)):
        by_both = _variance(residuals, subject.astype(np.int64) << 32 | text) or (0.0, 1.0)
        variance = max(by_text[0] + by_subject[0] - by_both[0], by_text[0], by_subject[0])
        spread = sum(part**2 / df for part, df in (by_text, by_subject))
        freedom = max(variance**2 / spread if spread else 1.0, min(by_text[1], by_subject[1]))
    half = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    return Estimate(mean, min(mean, max(0.0, mean - half)), mean + half)


def _variance(residuals: NDArray[np.float64], labels: Labels) -> tuple[float, float] | None:
    """The cluster-robust variance of the mean and its degrees of freedom, or `None` for a single cluster."""
    totals = np.bincount(np.unique(labels, return_inverse=True)[1], residuals)
    count = len(totals)
    return (float(totals @ totals) * count / (count - 1), count - 1.0) if count > 1 else None
