"""Estimates from bets: the `gamble` and `spread` games."""

import numpy as np

from shannon_lab.analysis.conditions import Symbols, clusters_of, distinct_symbols
from shannon_lab.entropy.committee import EXPONENTS, committee_losses, losses_of, split_capital_losses
from shannon_lab.entropy.estimate import Estimate
from shannon_lab.entropy.intervals import Labels, clustered_mean
from shannon_lab.games.task import Rules

_NO_COVERAGE = "The interval claims no coverage."


def average_subject(symbols: Symbols) -> Estimate:
    """The mean of the subjects' own estimates, however many symbols each played."""
    subject = symbols["subject"]
    weights = 1 / np.bincount(subject)[subject]
    return clustered_mean(losses_of(symbols["probability"]), clusters_of(symbols), subject, weights=weights)


def capital_estimates(symbols: Symbols, rules: Rules) -> dict[str, Estimate]:
    places, place = distinct_symbols(symbols, rules)
    member = np.unique(symbols["subject"], return_inverse=True)[1]
    # A subject who met a symbol twice knew it the second time.
    first = np.unique(place.astype(np.int64) << 32 | member, return_index=True)[1]
    place, member, probability = place[first], member[first], symbols["probability"][first]

    text = clusters_of(places)
    losses = committee_losses(place, member, probability)
    by_exponent = {
        f"committee_lambda_{exponent:g}": clustered_mean(row, text)
        for exponent, row in zip(EXPONENTS, losses, strict=True)
    }
    return {
        "committee": clustered_mean(split_capital_losses(losses), text),
        "equal_committee": by_exponent["committee_lambda_0"],
        "average_subject": average_subject(symbols),
        **_on_shared_symbols(places, place, int(member.max()) + 1, losses_of(probability)),
        **by_exponent,
    }


def _on_shared_symbols(
    places: Symbols, place: Labels, members: int, losses: np.typing.NDArray[np.float64]
) -> dict[str, Estimate]:
    """`losses` comes sorted by place, then by member."""
    shared = np.bincount(place) == members
    if not shared.any():
        missing = Estimate.missing("No symbol was played by every subject.")
        return {"average_capital": missing, "best_subject": missing}
    by_member, text = losses[shared[place]].reshape(-1, members).T, clusters_of(places[shared])
    best = clustered_mean(by_member[by_member.sum(axis=1).argmin()], text)
    return {
        "average_capital": clustered_mean(split_capital_losses(by_member), text).noting(_NO_COVERAGE),
        "best_subject": best.noting(f"Picked after the fact. {_NO_COVERAGE}"),
    }
