"""Committees of gamblers (Cover and King 1978). Capital is kept in logs throughout."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.intervals import Floats

EXPONENTS = (0.0, 0.25, 0.5, 1.0, 2.0, math.inf)
_TIE = 1e-9
_DECISIVE = 1e15  # Stands in for λ=∞: whoever is behind by more than a tie gets no weight.
_NEGLIGIBLE = -900.0  # Smaller weights are 0, because numbers that underflow take thirty times as long.
_BETS_AT_ONCE = 10_000
_RUINED = -1e100  # Stands in for log 0, so that S^0 is 1 for the ruined too.


def losses_of(probabilities: Floats) -> Floats:
    """-log2 of each share bet on the true symbol. A share of 0 is ruin, and costs infinity."""
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(probabilities)


def committee_losses(
    symbol: NDArray[np.integer],
    member: NDArray[np.integer],
    probability: Floats,
    exponents: Sequence[float] = EXPONENTS,
) -> Floats:
    """The loss on each symbol (columns) of the committee with each exponent λ (rows).

    The arrays give one bet each. Symbols are numbered from 0 in play order, and a member bets on one at most
    once. The committee bets Σ w_i b_i with w_i ∝ S_i^λ, where S_i is the member's capital before the bet,
    relative to the committee's over the symbols that the member played.
    """
    members = int(member.max()) + 1
    order = np.argsort(symbol.astype(np.int64) * members + member, kind="stable")
    member, probability = member[order], probability[order]
    gain = -losses_of(probability)
    present = np.bincount(symbol)
    first = np.concatenate(([0], np.cumsum(present)))
    standing = np.zeros((len(exponents), members))
    powers = np.minimum(exponents, _DECISIVE)[:, None, None]
    # Where only one member bets, that bet is the committee's, and no standing changes.
    shares = np.tile(probability[first[:-1]], (len(exponents), 1))
    for start, stop in _runs_of_same_members(member, present, first):
        playing, bets = member[first[start] : first[start + 1]], slice(first[start], first[stop])
        gains = np.zeros((stop - start + 1, len(playing)))
        gain[bets].reshape(-1, len(playing)).cumsum(axis=0, out=gains[1:])
        # While the members stay the same, the committee's own capital cancels in the weights.
        before = standing[:, playing]
        weights = _weights(before[:, None] + gains[:-1], powers)
        run = (weights * probability[bets].reshape(-1, len(playing))).sum(axis=2) / weights.sum(axis=2)
        shares[:, start:stop] = run
        standing[:, playing] = before + gains[-1] - np.log2(run + (run == 0)).sum(axis=1, keepdims=True)
    return losses_of(np.minimum(shares, 1))


def split_capital_losses(losses: Floats) -> Floats:
    """The loss on each symbol if the capital is split evenly among the gamblers (rows) at the start."""
    capital = np.logaddexp2.reduce(-np.cumsum(losses, axis=1), axis=0) - math.log2(len(losses))
    with np.errstate(invalid="ignore"):
        steps = -np.diff(capital, prepend=0.0)
    return np.where(np.isnan(steps), np.inf, steps)


def _weights(capital: Floats, powers: Floats) -> Floats:
    """Weights in proportion to S^λ. They are equal if every member is ruined."""
    capital = np.maximum(capital, _RUINED)
    behind = capital - capital.max(axis=2, keepdims=True)
    logs = np.where(behind > -_TIE, 0, behind) * powers
    counts = logs > _NEGLIGIBLE
    weights: Floats = np.exp2(np.maximum(logs, _NEGLIGIBLE, out=logs), out=logs)
    weights *= counts
    return weights


def _runs_of_same_members(
    member: NDArray[np.integer], present: NDArray[np.intp], first: NDArray[np.intp]
) -> list[tuple[int, int]]:
    """The stretches of symbols on which the same two or more members bet."""
    # Each bet is compared with the one in its place on the symbol before.
    differs = member != member[np.maximum(np.arange(len(member)) - np.repeat(present, present), 0)]
    changed = np.logical_or.reduceat(differs, first[:-1]) | (np.diff(present, prepend=-1) != 0)
    # Long stretches are cut, so that the work stays in the processor's cache.
    starts = np.flatnonzero(changed | (np.diff(first[:-1] // _BETS_AT_ONCE, prepend=0) != 0)).tolist()
    return [run for run in zip(starts, [*starts[1:], len(present)], strict=True) if present[run[0]] > 1]
