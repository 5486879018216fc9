"""How often each symbol followed each context, as sorted arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.blocks import blocks
from shannon_lab.models.contexts import Keys, Places, Reach, Stretch, run_starts, sort_keys, spread
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet

Amounts = NDArray[Any]
TRAINING_EDGE = -3
"""Pads the start of a training text. It differs from `EDGE`, so that this start matches no other text's."""
_BLOCK_SIZES = (1_000_000, 4_000_000)
_WORTH_SORTING = 2000
_MOVED_AT_ONCE = 1 << 16


class Found(NamedTuple):
    """For each context asked about: its range of entries, and the count of every symbol or of the true one."""

    first: Places
    stop: Places
    counts: Amounts


@dataclass(frozen=True, eq=False)
class Tally:
    """The counts for contexts of one reach. A context's entries are neighbours."""

    keys: Keys
    counts: Amounts

    @staticmethod
    def empty() -> "Tally":
        return Tally(np.empty(0, np.uint64), np.empty(0, np.int32))

    @staticmethod
    def weighted(keys: Keys, weights: NDArray[np.int64], mask: np.uint64) -> "Tally":
        ordered, places = sort_keys(keys, mask)
        starts = run_starts(ordered)
        return Tally(ordered.take(starts), np.add.reduceat(weights.take(places), starts))

    def look_up(self, keys: Keys, stretch: Stretch, *, rows: bool) -> Found:
        """What is known of the keys' contexts. `stretch` is the one that made the keys."""
        mask = stretch.mask
        if rows:
            first, stop = self.entries(keys, mask)
            counts = np.zeros((len(keys), stretch.size))
            row, entry = spread(first, stop)
            counts[row, self.keys.take(entry) & mask] = self.counts.take(entry)
            return Found(first, stop, counts)
        if len(keys) < _WORTH_SORTING:
            return Found(*self.entries(keys, mask), self.counts_of(keys)[:, None])
        ordered, places = sort_keys(keys, mask)
        starts = run_starts(ordered)
        distinct, number = ordered.take(starts), np.empty(len(keys), np.intp)
        number[places] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))
        first, stop = self.entries(distinct, mask)
        return Found(first.take(number), stop.take(number), self.counts_of(distinct).take(number)[:, None])

    def entries(self, keys: Keys, mask: np.uint64) -> tuple[Places, Places]:
        """The range of entries that share each key's context. Sorted keys are found fastest."""
        return self.keys.searchsorted(keys & ~mask), self.keys.searchsorted(keys | mask, side="right")

    def totals(self, first: Places, stop: Places) -> Amounts:
        return self._below.take(stop) - self._below.take(first)

    def counts_of(self, keys: Keys) -> Amounts:
        places, found = self._find(keys)
        return self.counts.take(places, mode="clip") * found if len(self.keys) else found.astype(np.int32)

    def copy(self) -> "Tally":
        return Tally(self.keys.copy(), self.counts.copy())

    def add(self, keys: Keys, mask: np.uint64) -> Places:
        """Add these keys to the counts. Returns the index of each new key's first occurrence, in order.

        It works in place, so nobody else may be using the tally or a view of its arrays.
        """
        ordered, places = sort_keys(keys, mask)
        starts = run_starts(ordered)
        distinct, counts = ordered.take(starts), np.diff(starts, append=len(keys)).astype(np.int32)
        at, found = self._find(distinct)
        old, new = np.flatnonzero(found), np.flatnonzero(~found)
        self.counts[at.take(old)] += counts.take(old)
        _insert(at.take(new), (self.keys, distinct.take(new)), (self.counts, counts.take(new)))
        if "_below" in vars(self):
            self._below.resize(len(self.counts) + 1, refcheck=False)
            np.cumsum(self.counts, out=self._below[1:], dtype=self.counts.dtype)
        return np.sort(places.take(starts.take(new)))

    def _find(self, keys: Keys) -> tuple[Places, NDArray[np.bool_]]:
        places = self.keys.searchsorted(keys)
        if not len(self.keys):
            return places, np.zeros(len(keys), np.bool_)
        return places, self.keys.take(places, mode="clip") == keys

    @cached_property
    def _below(self) -> Amounts:
        below = np.zeros(len(self.counts) + 1, self.counts.dtype)
        np.cumsum(self.counts, out=below[1:], dtype=below.dtype)
        return below


Chain = tuple[Reach, ...]
"""Contexts from the shortest to the longest, each of which falls back on the one before."""
Tallies = Sequence[Sequence[Tally]]
"""For each chain, a tally for each of its reaches."""


def count_stretch(tallies: Sequence[Tally], chain: Chain, stretch: Stretch) -> None:
    """Add a stretch to the tallies of a chain.

    A symbol counts in a context only if it was new in the next longer one. That is Kneser and Ney's
    continuation count, and PPM's update exclusion.
    """
    at: Places | slice = slice(None)
    for tally, reach in zip(tallies[::-1], chain[::-1], strict=True):
        firsts = tally.add(stretch.keys(reach, at), stretch.mask)
        at = firsts if isinstance(at, slice) else at.take(firsts)


def count_text(
    alphabet: Alphabet,
    chains: Sequence[Chain],
    text: str,
    part: range,
    *,
    onto: Tallies | None = None,
    edge: int = TRAINING_EDGE,
    track: Track = untracked,
) -> Tallies:
    """The tallies of each chain for the positions `part` of a text. Given `onto`, it adds to those in place."""
    counted = onto or [[Tally.empty() for _ in chain] for chain in chains]
    for start, stop in track(blocks(part.start, part.stop, *_BLOCK_SIZES), "Counting"):
        stretch = Stretch.of(alphabet, text, start, stop, edge)
        for tallies, chain in zip(counted, chains, strict=True):
            count_stretch(tallies, chain, stretch)
    return counted


def _insert(at: Places, *columns: tuple[Amounts, Amounts]) -> None:
    """`np.insert` in place, for each array and its values. A copy of a large tally would double the memory."""
    length = len(columns[0][0])
    for array, values in columns:
        array.resize(length + len(at), refcheck=False)
        array[length:] = values
    if not length:
        return
    for start, stop in reversed(blocks(0, length, _MOVED_AT_ONCE)):
        first, last = at.searchsorted((start, stop))
        places = at[first:last] + np.arange(first, last)
        is_old = np.ones(stop + last - start - first, np.bool_)
        is_old[places - start - first] = False
        old = np.flatnonzero(is_old) + (start + first)
        for array, values in columns:
            array[old] = array[start:stop].copy()
            array[places] = values[first:last]
