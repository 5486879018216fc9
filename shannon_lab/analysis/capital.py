"""Cover and King's estimates from the subjects' own capital, in the `gamble` and `spread` games."""

import numpy as np

from shannon_lab.analysis.conditions import clusters_of
from shannon_lab.analysis.sample import Sample
from shannon_lab.stats.committee import split_capital_losses
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import clustered_mean

_NO_COVERAGE = "The interval claims no coverage."


def average_subject(sample: Sample) -> Estimate:
    """The mean of the subjects' own estimates, however many symbols each played."""
    return sample.mean(sample.losses, 1 / np.bincount(sample.subject)[sample.subject])


def on_shared_symbols(sample: Sample) -> dict[str, Estimate]:
    """`average_capital` and `best_subject`, which use the symbols that every subject played."""
    shared = np.bincount(sample.place) == sample.subjects
    if not shared.any():
        missing = Estimate.missing("No symbol was played by every subject.")
        return {"average_capital": missing, "best_subject": missing}
    rows = shared[sample.place]
    by_member = np.empty((sample.subjects, int(shared.sum())))
    by_member[sample.subject[rows], np.cumsum(shared)[sample.place[rows]] - 1] = sample.losses[rows]
    text = clusters_of(sample.places[shared])
    best = clustered_mean(by_member[by_member.sum(axis=1).argmin()], text)
    return {
        "average_capital": clustered_mean(split_capital_losses(by_member), text).noting(_NO_COVERAGE),
        "best_subject": best.noting(f"Picked after the fact. {_NO_COVERAGE}"),
    }
