"""Bounds from guess counts (Shannon 1951). Each function gives one term a symbol; the bound is their mean.

`guesses` is the number made on a symbol, and `solved` says whether the last of them was right.
"""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.intervals import Floats

Counts = NDArray[np.integer]


def upper_terms(
    guesses: Counts,
    solved: NDArray[np.bool_],
    size: int,
    *,
    jackknife: bool = False,
    group: Counts | None = None,
) -> Floats:
    """Code lengths under the hit rate h_j of each guess number j, estimated separately for each `group`.

    A symbol found at guess k costs -log(h_k Π_{j<k}(1 - h_j)), and one left after k misses
    -log(Π_{j≤k}(1 - h_j) / (size - k)). With none unsolved the mean is Shannon's -Σ q_i log q_i; with one guess a
    symbol it is Fano's bound. With `jackknife` the terms are leave-one-out pseudo-values, whose mean lacks the
    first-order bias of the plug-in.
    """
    width = int(guesses.max()) + 1
    row = np.zeros(len(guesses), np.intp) if group is None else group.astype(np.intp) * width
    cells = int(row.max()) + width
    # Column j of these tables is guess number j + 1.
    hits = np.bincount((row + guesses - 1)[solved], minlength=cells).reshape(-1, width)
    ended = np.bincount(row + guesses - 1, minlength=cells).reshape(-1, width)
    made = np.cumsum(ended[:, ::-1], axis=1)[:, ::-1]
    misses = made - hits
    if jackknife:
        # The total cost is Σ_j (n log n - hits log hits - misses log misses): take one off each count in turn.
        hit_cost, miss_cost = (_growth(made) - _growth(count) for count in (hits, misses))
    else:
        hit_cost, miss_cost = (np.log2(np.maximum(made, 1) / np.maximum(n, 1)) for n in (hits, misses))
    missed = guesses - solved
    before = (np.cumsum(miss_cost, axis=1) - miss_cost).ravel()[row + missed]
    terms: Floats = before + np.where(solved, hit_cost.ravel()[row + missed], np.log2(size - missed))
    return terms


def jackknifed_by_place(guesses: Counts, solved: NDArray[np.bool_], size: int, place: Counts) -> Floats:
    """`upper_terms` with a jackknife that leaves out all who played one place in the text together.

    Subjects find the same symbols hard, so more subjects on the same text remove little of the bias.
    """
    longest = np.zeros(int(place.max()) + 1, np.intp)
    np.maximum.at(longest, place, guesses)
    stop = np.cumsum(longest)
    # One cell for each guess number that was reached at each place.
    first = (stop - longest)[place]
    last, number = first + guesses - 1, np.arange(stop[-1]) - np.repeat(stop - longest, longest)
    ended, hits = np.bincount(last), np.bincount(last[solved], minlength=stop[-1])
    so_far = np.cumsum(ended)
    made = np.repeat(so_far[stop - 1], longest) - so_far + ended

    def saving(count: Counts) -> Floats:
        """The drop in n log n, per unit of count, when a cell is left out of its guess number's total n."""
        total = np.bincount(number, count)[number]
        return (_x_log_x(total) - _x_log_x(total - count)) / np.maximum(count, 1)

    by_made = saving(made)
    misses_before = np.concatenate(([0.0], np.cumsum(by_made - saving(made - hits))))
    end = np.where(solved, (by_made - saving(hits))[last], np.log2(np.maximum(size - guesses, 1)))
    terms: Floats = misses_before[last + ~solved] - misses_before[first] + end
    return terms


def lower_terms(ranks: Counts) -> Floats:
    """Shannon's Σ i (q_i - q_{i+1}) log i, rearranged as Σ q_i (i log i - (i-1) log(i-1)). q is not sorted."""
    return _growth(np.arange(int(ranks.max()) + 1))[ranks]


def fano_bound(error_rate: float, size: int) -> float:
    """h(e) + e log(size - 1)."""
    rates = np.array([error_rate, 1 - error_rate])
    return float(-_x_log_x(rates).sum() + error_rate * np.log2(size - 1))


def _x_log_x(x: NDArray[np.number]) -> Floats:
    product: Floats = x * np.log2(np.where(x > 0, x, 1))
    return product


def _growth(counts: Counts) -> Floats:
    """n log n - (n - 1) log(n - 1)."""
    return _x_log_x(counts) - _x_log_x(counts - 1)
