"""Committees of gamblers (Cover and King 1978). Capital is kept in logs throughout."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Losses = NDArray[np.float64]
EXPONENTS = (0.0, 0.25, 0.5, 1.0, 2.0, math.inf)
_TIE = 1e-9


def losses_of(probabilities: NDArray[np.float64]) -> Losses:
    """-log2 of each share bet on the true symbol. A share of 0 is ruin, and costs infinity."""
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(probabilities)


def committee_losses(
    symbol: NDArray[np.integer],
    member: NDArray[np.integer],
    probability: NDArray[np.float64],
    exponents: Sequence[float] = EXPONENTS,
) -> Losses:
    """The loss on each symbol (columns) of the committee with each exponent λ (rows).

    The arrays give one bet each. Symbols are numbered from 0 in play order, and a member bets on one at most
    once. The committee bets Σ w_i b_i with w_i ∝ S_i^λ, where S_i is the member's capital before the bet,
    relative to the committee's over the symbols that the member played.
    """
    order = np.lexsort((member, symbol))
    member, probability = member[order], probability[order]
    present = np.bincount(symbol)
    first = np.concatenate(([0], np.cumsum(present)))
    standing = np.zeros((len(exponents), int(member.max()) + 1))
    losses = np.empty((len(exponents), len(present)))
    for start, stop in _runs_of_same_members(member, present, first):
        members = member[first[start] : first[start + 1]]
        bets = probability[first[start] : first[stop]].reshape(stop - start, len(members))
        gains = np.cumsum(-losses_of(bets), axis=0)
        # While the members stay the same, the committee's own capital cancels in the weights.
        before = standing[:, None, members] + np.vstack((np.zeros(len(members)), gains[:-1]))
        run = losses[:, start:stop] = losses_of((_weights(before, exponents) * bets).sum(axis=2))
        standing[:, members] += gains[-1] + np.where(np.isfinite(run), run, 0).sum(axis=1, keepdims=True)
    return losses


def split_capital_losses(losses: Losses) -> Losses:
    """The loss on each symbol of one who splits the capital evenly over the rows' gamblers at the start."""
    capital = np.logaddexp2.reduce(-np.cumsum(losses, axis=1), axis=0) - math.log2(len(losses))
    with np.errstate(invalid="ignore"):
        steps = -np.diff(capital, prepend=0.0)
    return np.where(np.isnan(steps), np.inf, steps)


def _weights(capital: NDArray[np.float64], exponents: Sequence[float]) -> NDArray[np.float64]:
    leader = capital.max(axis=2, keepdims=True)
    with np.errstate(invalid="ignore"):
        behind = np.where(np.isfinite(leader), capital - leader, 0.0)  # Where all are ruined, all are equal.
    weights = np.ones_like(behind)
    for row, exponent in enumerate(exponents):
        if exponent:
            weights[row] = behind[row] > -_TIE if math.isinf(exponent) else np.exp2(exponent * behind[row])
    weights /= weights.sum(axis=2, keepdims=True)
    return weights


def _runs_of_same_members(
    member: NDArray[np.integer], present: NDArray[np.intp], first: NDArray[np.intp]
) -> list[tuple[int, int]]:
    # Each bet is compared with the one in its place on the symbol before.
    differs = member != member[np.maximum(np.arange(len(member)) - np.repeat(present, present), 0)]
    changed = np.logical_or.reduceat(differs, first[:-1]) | (np.diff(present, prepend=-1) != 0)
    starts = np.flatnonzero(changed).tolist()
    return list(zip(starts, [*starts[1:], len(present)], strict=True))
