"""Interpolated Kneser-Ney at every order at once, with its counts read off a sorted text.

Training a model for each order would take many times as long as all the counting. Here every count that a held-out
symbol needs is the number of marked entries in one run of the sorted text.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from shannon_lab.corpus.suffix_order import CHUNK, SortedText, Value
from shannon_lab.stats.estimate import Estimate

HELD_OUT_SHARE = 0.1
_MOST_BLOCKS = 100
_FEWEST_BLOCKS = 20
_BLOCK_SYMBOLS = 400
_QUANTILE = 2.09  # Student's t for the fewest blocks. Importing scipy would cost more than the counting.
_DISCOUNT_RANGE = (0.5, 0.95)
_DISCOUNT_RUNS = 10_000
_NEVER = 255
Runs = NDArray[np.intp]
"""Two rows: where runs start and where they stop."""


class HeldOut:
    """Scores evenly spaced blocks of a text by the n-grams that start outside them."""

    def __init__(self, text: SortedText, alphabet_size: int, max_order: int) -> None:
        size = len(text)
        self._blocks = int(np.clip(size * HELD_OUT_SHARE // _BLOCK_SYMBOLS, _FEWEST_BLOCKS, _MOST_BLOCKS))
        block = min(int(size * HELD_OUT_SHARE / self._blocks), _BLOCK_SYMBOLS)
        # A block's first symbols are context alone, so no counted n-gram reaches a scored symbol.
        self._lead, self._order = max_order, -1
        self._is_possible = block > self._lead
        if not self._is_possible:
            return
        firsts = ((np.arange(self._blocks) + 0.5) * size / self._blocks).astype(np.intp)
        is_held = np.zeros(size, bool)
        is_held[(firsts[:, None] + np.arange(block)).ravel()] = True
        is_held = _gather(is_held, text.positions)
        self._slots = np.flatnonzero(is_held)
        self._in_text_order = np.argsort(text.positions[self._slots]).reshape(self._blocks, block)
        self._held_before = _counter(is_held)
        self._shared = _without(text.shared, self._slots)[:-1]

        # An entry adds a left extension to its n-gram if the entry a symbol earlier in the text is the first of its
        # own run. The start of the text counts as one, and so does the end of a block.
        earlier = np.zeros(size + 1, np.uint8)
        for start in range(0, size, CHUNK):
            earlier[1:][text.positions[start : start + CHUNK]] = self._shared[start : start + CHUNK]
        earlier[firsts + block] = 0
        self._shared_leftwards = _gather(earlier, text.positions)
        self._contexts: Runs = np.repeat([[0], [size]], len(self._slots), axis=1)
        self._lower = np.full((self._blocks, block - self._lead), 1 / alphabet_size)

    def next_order(self, edges: NDArray[np.int32]) -> Estimate:
        """The score at order 0, then 1, and so on, given the runs of that order's n-grams."""
        if not self._is_possible:
            return Estimate.missing(
                "The text is too short to hold a part out. Give a longer one, or a lower order."
            )
        self._order += 1
        after = np.searchsorted(edges, self._slots.astype(np.int32), side="right")
        grams = np.stack((edges[after - 1], edges[after]), dtype=np.intp)
        step = len(edges) // _DISCOUNT_RUNS + 1
        some_runs = np.stack((edges[:-1:step], edges[1::step]), dtype=np.intp)
        scored = self._in_text_order[:, self._lead - self._order : self._in_text_order.shape[1] - self._order]

        def within(runs: Runs, before: Callable[[Runs], Runs]) -> NDArray[np.intp]:
            start, stop = before(runs)
            return np.take(stop - start, scored)

        successors = np.maximum(within(self._contexts, _counter(self._shared <= self._order)), 1)

        def interpolated(before: Callable[[Runs], Runs]) -> NDArray[np.float64]:
            counts = np.diff(before(some_runs), axis=0)
            once, twice = int((counts == 1).sum()), int((counts == 2).sum())
            discount = np.clip(once / max(once + 2 * twice, 1), *_DISCOUNT_RANGE)
            count, total = within(grams, before), within(self._contexts, before)
            kept = np.maximum(count - discount, 0)
            share = (kept + discount * successors * self._lower) / np.maximum(total, 1)
            return np.where(total > 0, share, self._lower)

        by_block = -np.log2(interpolated(lambda runs: runs - self._held_before(runs))).mean(axis=1)
        self._lower = interpolated(_counter(self._shared_leftwards <= self._order + 1))
        self._contexts = grams
        bits, margin = float(by_block.mean()), _QUANTILE * float(by_block.std(ddof=1)) / self._blocks**0.5
        return Estimate(bits, max(0.0, bits - margin), bits + margin)


def _gather(values: NDArray[Value], positions: NDArray[np.int32]) -> NDArray[Value]:
    return np.concatenate([values.take(positions[at : at + CHUNK]) for at in range(0, len(positions), CHUNK)])


def _without(shared: NDArray[np.uint8], slots: NDArray[np.intp]) -> NDArray[np.uint8]:
    """`shared` as if the entries at `slots` were gone: none of them starts a run, and the next entry may."""
    firsts = np.flatnonzero(np.diff(slots, prepend=-2) > 1)
    following = np.append(slots[firsts[1:] - 1], slots[-1]) + 1
    kept = shared.copy()
    kept[following] = np.minimum(shared[following], np.minimum.reduceat(shared[slots], firsts))
    kept[slots] = _NEVER
    return kept


def _counter(marks: NDArray[np.bool_]) -> Callable[[Runs], Runs]:
    """A function that gives the number of marks before each of some slots."""
    packed = np.packbits(marks, bitorder="little")
    words = np.append(packed, np.zeros(8 - len(packed) % 8, np.uint8)).view("<u8")
    through = np.cumsum(np.bitwise_count(words), dtype=np.intp)

    def before(slots: Runs) -> Runs:
        word = slots >> 6
        later = np.bitwise_count(words.take(word) >> (slots & 63).view(np.uint64))
        return np.asarray(through.take(word) - later)

    return before
