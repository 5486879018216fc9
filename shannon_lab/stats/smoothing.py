"""A word's chance from a few answers: their counts, discounted, and a base distribution for the rest.

    p = (max(c - d, 0) + (a + d·t) · base) / (n + a)

with c answers of the word among n, and t distinct ones (Pitman and Yor 1997). The base is a mixture of several
distributions. a, d and the mixture's weights are fitted.
"""

from typing import NamedTuple

import numpy as np

from shannon_lab.stats.intervals import Floats
from shannon_lab.stats.logistic import logistic

_PRIOR = np.array([np.log(2.0), 0.0])  # Of log a, and the log-odds of d. The weights start out equal.
_PRIOR_SD = 1.5


class Cases(NamedTuple):
    """Words to be predicted, each with the answers that predict it."""

    given: Floats
    answers: Floats
    distinct: Floats
    bases: Floats
    """A row for each distribution of the mixture."""

    def at(self, index: np.ndarray) -> "Cases":
        return Cases(self.given[index], self.answers[index], self.distinct[index], self.bases[:, index])


class Smoothing(NamedTuple):
    strength: float
    """a: the number of answers that the base is worth."""
    discount: float
    weights: tuple[float, ...]

    def chances(self, cases: Cases) -> Floats:
        a, d = self.strength, self.discount
        spare = (a + d * cases.distinct) * (np.array(self.weights) @ cases.bases)
        chances: Floats = (np.maximum(cases.given - d, 0) + spare) / (cases.answers + a)
        return chances


def fit_smoothing(cases: Cases, times: Floats | None = None) -> Smoothing:
    """By maximum likelihood under a weak prior. Each case happened once, or as many `times` as given."""
    from scipy.optimize import minimize

    times = np.ones(len(cases.given)) if times is None else times
    prior, seen = np.concatenate((_PRIOR, np.zeros(len(cases.bases)))), cases.given > 0
    scale = 1 / (1 + times.sum())

    def loss(free: Floats) -> tuple[float, Floats]:
        a, d, weights = _smoothing(free)
        base, spare = np.array(weights) @ cases.bases, a + d * cases.distinct
        top = (cases.given - d) * seen + spare * base
        pull, away = times / top, (free - prior) / _PRIOR_SD
        by_weight = np.array(weights) * (cases.bases @ (pull * spare))
        slope = np.array(
            [
                a * (pull @ base - times @ (1 / (cases.answers + a))),
                d * (1 - d) * (pull @ (cases.distinct * base - seen)),
                *(by_weight - np.array(weights) * by_weight.sum()),
            ]
        )
        nats = away @ away / 2 - times @ np.log(top / (cases.answers + a))
        return nats * scale, (away / _PRIOR_SD - slope) * scale

    bounds = [(-12, 12)] * len(prior)
    return _smoothing(minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-9).x)


def _smoothing(free: Floats) -> Smoothing:
    weights = np.exp(free[2:])
    return Smoothing(
        float(np.exp(free[0])), float(logistic(free[1])), tuple((weights / weights.sum()).tolist())
    )
