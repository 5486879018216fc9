"""Bets on lineups, recalibrated and pooled. Each fold is scored by a fit on the others, so the results are still bets.

A bet backs one candidate, and its tilt is the log-odds of the stake less those of the house's odds. A fit never
sees more of a lineup than the subject did: which candidates were backed, how hard, and their odds.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.intervals import Floats, Labels, numbered
from shannon_lab.stats.logistic import fit_without_each_fold, logistic, one_thread

FOLDS = 10
_USUAL_TRUST = 0.5  # With no data, a stake counts for half of its tilt: its log-odds less the house's.
_PRIOR_SD = np.array([0.7, 0.5])
_COMMITTEE_PRIOR_SD = np.array([0.7, 0.5, 0.5, 0.3])
_SUBJECT_SD = 0.3
_SUBJECT_STEPS = 4
_MOST_STEPS = 50
_SETTLED_NATS = 1e-3


class Candidates(NamedTuple):
    """The candidates of some lineups, end to end."""

    lineup: Labels
    """Rising from 0."""
    share: Floats
    """One over the odds."""
    true: NDArray[np.bool_]


def log_odds(share: Floats) -> Floats:
    found: Floats = np.log(share / (1 - share))
    return found


def folds_of(text: Labels, place: Labels) -> Labels:
    """Runs of neighbouring clusters of text or, where it is all one cluster, of places."""
    part = numbered(text if np.ptp(text) else place)
    parts = int(part.max()) + 1
    return part * min(parts, FOLDS) // parts


def recalibrated_gains(
    share: Floats, tilt: Floats, right: NDArray[np.bool_], subject: Labels, fold: Labels
) -> Floats:
    """The log₂ payoff of each bet, at the stake that such bets, and its subject's, deserved in the other folds.

    `share` is one over the odds of the candidate backed.
    """
    fair, gains = log_odds(share), np.zeros(len(share))
    if not len(share):
        return gains
    inputs, usual = np.array([np.ones(len(tilt)), tilt]), _USUAL_TRUST * tilt
    with one_thread():
        fits = fit_without_each_fold(
            inputs.astype(np.float32),
            (fair + usual).astype(np.float32),
            right,
            fold,
            folds=int(fold.max()) + 1,
            prior_sd=_PRIOR_SD,
        )
    sign = np.where(right, 1, -1)
    for number, (lift, slope) in enumerate(fits):
        own, pooled = fold == number, usual + lift + slope * tilt
        believed = pooled * _trust(fair, pooled * ~own, right, subject)[subject]
        nats = np.logaddexp(0, -(sign * fair)[own]) - np.logaddexp(0, -(sign * (fair + believed))[own])
        gains[own] = nats / math.log(2)
    return gains


def committee_gains(
    candidates: Candidates, backed: Labels, tilt: Floats, members: Labels, fold: Labels
) -> Floats:
    """The log₂ payoff on each lineup of a conditional logit on its members' bets.

    `backed` and `tilt` have an entry for each bet, and `members` and `fold` one for each lineup. Agreement among
    many may count for more than one member's word, so each input also comes times the log of their number.
    """
    lineup, size = candidates.lineup, np.maximum(members, 1)[candidates.lineup]
    means = np.array([np.bincount(backed, weights, len(lineup)) / size for weights in (None, tilt)])
    inputs = np.concatenate((means, means * np.log(size)))
    offset, gains = np.log(candidates.share) + _USUAL_TRUST * means[1], np.zeros(len(members))
    weights = np.zeros(len(inputs))
    with one_thread():
        for number in np.unique(fold):
            weights = _fitted(candidates, inputs, offset, fold != number, weights)
            nats = _log_shares(lineup, offset + weights @ inputs) - np.log(candidates.share)
            gains[fold == number] = nats[candidates.true][fold == number] / math.log(2)
    return gains


def _trust(fair: Floats, tilt: Floats, right: NDArray[np.bool_], subject: Labels) -> Floats:
    """How many times the pooled tilt each subject's bets deserve, shrunk towards 1."""
    trust = np.ones(int(subject.max()) + 1)
    for _ in range(_SUBJECT_STEPS):
        chance = logistic(fair + trust[subject] * tilt)
        slope = np.bincount(subject, tilt * (right - chance)) - (trust - 1) / _SUBJECT_SD**2
        curvature = np.bincount(subject, tilt**2 * chance * (1 - chance)) + _SUBJECT_SD**-2
        # A full step can overshoot where a subject is often sure.
        trust += np.clip(slope / curvature, -0.3, 0.3)
    return trust


def _log_shares(lineup: Labels, scores: Floats) -> Floats:
    scores = scores - np.maximum.reduceat(scores, np.flatnonzero(np.diff(lineup, prepend=-1)))[lineup]
    logs: Floats = scores - np.log(np.bincount(lineup, np.exp(scores)))[lineup]
    return logs


def _fitted(
    candidates: Candidates, inputs: Floats, offset: Floats, used: NDArray[np.bool_], weights: Floats
) -> Floats:
    """Newton's method on the `used` lineups. The problem is convex, so where it starts leaks nothing."""
    lineup, ridge = candidates.lineup, _COMMITTEE_PRIOR_SD**-2.0
    counted = used[lineup]

    def cost_at(trial: Floats) -> tuple[float, Floats]:
        logs = _log_shares(lineup, offset + trial @ inputs)
        return float(ridge @ trial**2 / 2 - logs[candidates.true & counted].sum()), np.exp(logs) * counted

    cost, chance = cost_at(weights)
    for _ in range(_MOST_STEPS):
        expected = np.array([np.bincount(lineup, row * chance) for row in inputs])
        slope = inputs @ ((candidates.true & counted) - chance) - ridge * weights
        curvature = (inputs * chance) @ inputs.T - expected @ expected.T + np.diag(ridge)
        step = np.linalg.solve(curvature, slope)
        while slope @ step > _SETTLED_NATS and (trial := cost_at(weights + step))[0] > cost:
            step /= 2
        if slope @ step <= _SETTLED_NATS:
            break
        weights, (cost, chance) = weights + step, trial
    return weights
