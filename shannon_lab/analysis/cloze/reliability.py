"""How much of the spread of cloze between words is real, and how much is the luck of who answered."""

from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.cloze.measures import Measures
from shannon_lab.analysis.persons import Reliability
from shannon_lab.stats.intervals import Floats, Labels, half_width

_FEWEST_WORDS = 5


class ClozeVariation(NamedTuple):
    between: float
    """The variance of the words' true cloze."""
    within: float
    """The variance of one subject's hit or miss on a word."""

    def reliability(self, subjects: float) -> float:
        return self.between / (self.between + self.within / subjects) if self.between else 0.0


def variation_of(measures: Measures) -> ClozeVariation | None:
    """`None` where there is too little to tell."""
    share, answers, _ = _usable(measures)
    if len(share) < _FEWEST_WORDS:
        return None
    error = share * (1 - share) / (answers - 1)
    return ClozeVariation(max(0.0, float(share.var(ddof=1) - error.mean())), float((error * answers).mean()))


def reliability_of(measures: Measures, text: Labels) -> Reliability:
    """One less the binomial error's share of the variance. It needs no subjects, so counts have it too."""
    share, answers, used = _usable(measures)
    if len(share) < _FEWEST_WORDS or not np.ptp(share):
        need = f"It takes {_FEWEST_WORDS} words that differ in cloze, each with two answers or more."
        return Reliability(None, reason=need)
    error = share * (1 - share) / (answers - 1)
    spread = np.square(share - share.mean()) * len(share) / (len(share) - 1)
    ratio, weights = float(error.mean() / spread.mean()), np.full(len(share), 1 / len(share))
    # The interval is that of the ratio's log, which keeps it below 1.
    half = half_width(
        weights * (error / max(error.mean(), 1e-12) - spread / spread.mean()), weights, text[used]
    )
    value, low, high = np.clip(1 - ratio * np.exp([0, min(half, 50), -half]), 0, 1).tolist()
    note = (
        "" if np.isfinite(measures.cloze).any() else "There are no true words, so it is that of constraint."
    )
    return Reliability(value, note=note) if np.isnan(half) else Reliability(value, low, high, note=note)


def _usable(measures: Measures) -> tuple[Floats, Floats, Labels]:
    share = measures.cloze if np.isfinite(measures.cloze).any() else measures.constraint
    used = np.flatnonzero(np.isfinite(share) & (measures.answers > 1))
    return share[used], measures.answers[used], used
