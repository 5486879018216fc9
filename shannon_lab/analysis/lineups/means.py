"""Bits a word, from the bits of questions that may have several words."""

import numpy as np

from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, Labels, clustered_mean, grouped_means


def mean_a_word(plays: Plays, bits: Floats, words: Labels, *, by_subject: bool = True) -> Estimate:
    """Each distinct word counts once, however many played it. `by_subject` takes the subjects as a sample too."""
    weights = words / np.bincount(plays.place)[plays.place]
    return clustered_mean(bits / words, plays.text, plays.subject if by_subject else None, weights=weights)


def means_by_subject(bits: Floats, words: Labels, text: Labels, subject: Labels) -> list[Estimate]:
    """Each subject's bits over their words, with the interval of a ratio."""
    total = np.bincount(subject, words)
    ratio, length = (np.bincount(subject, bits) / total)[subject], (total / np.bincount(subject))[subject]
    with np.errstate(invalid="ignore"):  # After ruin.
        return grouped_means(ratio + (bits - ratio * words) / length, text, subject)
