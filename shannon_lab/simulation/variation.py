"""Where the variance of people's losses comes from, which decides how large a study must be."""

from dataclasses import dataclass

import numpy as np

from shannon_lab.analysis.estimators.registry import estimators_for
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.intervals import FEWEST_PASSAGES, Floats, Labels, numbered


@dataclass(frozen=True)
class Variation:
    """Standard deviations in bits. The first five are of a subject's loss on one symbol."""

    subject: float
    passage: float
    sitting: float
    """One subject on one passage."""
    place: float
    """One symbol of the text, for all who play it."""
    rest: float
    committee_passage: float
    committee_place: float
    members: float
    """How many played each distinct symbol, on average, where the committee's parts were measured."""


USUAL_VARIATION = Variation(0.26, 0.30, 0.73, 1.78, 1.64, 0.53, 2.06, 3.39)
"""Measured on 146 people's guesses at Ukrainian sentences (Lavreniuk, Mudryi and Chaklosh 2026)."""


def variation_of(plays: Plays) -> Variation:
    """By the covariance of pairs of terms that share a subject, a passage or a place.

    With few passages, their part cannot be measured and is taken from `USUAL_VARIATION`.
    """
    passage = numbered(plays.symbols["item"])
    subject, place, sitting = plays.subject, plays.place, numbered(plays.subject, passage)
    pairs = {
        name: _pairs(plays.losses, labels)
        for name, labels in (
            ("subject", subject),
            ("passage", passage),
            ("sitting", sitting),
            ("place", place),
        )
    }
    # Measured from their own mean, all the covariances come out low by its variance.
    lost = np.nan_to_num(plays.mean(plays.losses).half_width / 2.1) ** 2
    in_sitting = _covariance(pairs["sitting"], lost)
    of_passage = min(_covariance(pairs["passage"] - pairs["sitting"] - pairs["place"], lost), in_sitting)
    of_subject = _covariance(pairs["subject"] - pairs["sitting"], lost, unless=in_sitting - of_passage)
    of_place = max(_covariance(pairs["place"], lost) - of_passage, 0)
    of_sitting = max(in_sitting - of_subject - of_passage, 0)
    rest = max(plays.losses.var() + lost - of_subject - of_passage - of_sitting - of_place, 0)
    parts = np.sqrt([of_subject, of_passage, of_sitting, of_place, rest, *_of_committee(plays)]).tolist()
    if passage.max() + 1 < FEWEST_PASSAGES:
        parts[1], parts[5] = USUAL_VARIATION.passage, USUAL_VARIATION.committee_passage
    parts.append(len(plays.rows) / len(plays.places))
    return Variation(*parts)


def _of_committee(plays: Plays) -> tuple[float, float]:
    terms = estimators_for(plays.condition).summary(plays).terms(plays)
    passage = numbered(plays.places["item"])
    count = int(passage.max()) + 1
    lost = np.var(np.bincount(passage, terms) / np.bincount(passage)) / max(count - 1, 1)
    of_passage = _covariance(_pairs(terms, passage), float(lost))
    return of_passage, max(float(terms.var() + lost) - of_passage, 0)


def _pairs(terms: Floats, labels: Labels) -> Floats:
    """The sum of products of deviations over the pairs that share a label, and the number of those pairs."""
    deviation = terms - terms.mean()
    products = np.square(np.bincount(labels, deviation)).sum() - np.square(deviation).sum()
    return np.array([products, np.square(np.bincount(labels)).sum() - len(terms)])


def _covariance(pairs: Floats, lost: float, unless: float = 0.0) -> float:
    return max(float(pairs[0] / pairs[1] + lost), 0.0) if pairs[1] else unless
