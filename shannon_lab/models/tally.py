"""How often each symbol followed each context, as sorted arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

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
_SEARCHED_AT_ONCE = 2048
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
        return Found(first.take(number), stop.take(number), self.find(distinct)[1].take(number)[:, None])

    def entries(self, keys: Keys, mask: np.uint64) -> tuple[Places, Places]:
        """The range of entries that share each key's context."""
        if len(keys) < _WORTH_SORTING or not len(self.keys):
            return self.keys.searchsorted(keys & ~mask), self.keys.searchsorted(keys | mask, side="right")
        if (keys[1:] < keys[:-1]).any():  # Sorted keys are found fastest.
            ordered, places = sort_keys(keys, mask)
            first, stop = np.empty((2, len(keys)), np.intp)
            first[places], stop[places] = self.entries(ordered, mask)
            return first, stop
        first, highest = _search(self.keys, keys & ~mask), keys | mask
        # Most long contexts have one entry or none, and need no second search.
        stop = np.minimum(first + (self.keys.take(first, mode="clip") <= highest), len(self.keys))
        more = np.flatnonzero(self.keys.take(stop, mode="clip") <= highest)
        stop[more] = _search(self.keys, highest.take(more), "right")
        return first, stop

    def totals(self, first: Places, stop: Places) -> Amounts:
        return self._below.take(stop) - self._below.take(first)

    def counts_of(self, keys: Keys) -> Amounts:
        return self._counts_at(self.keys.searchsorted(keys), keys)

    def find(self, ordered: Keys) -> tuple[Places, Amounts]:
        """Where each of some sorted keys is or would be, and its count."""
        places = _search(self.keys, ordered)
        return places, self._counts_at(places, ordered)

    def copy(self) -> "Tally":
        return Tally(self.keys.copy(), self.counts.copy())

    def add(self, keys: Keys, mask: np.uint64) -> Places:
        """Add these keys to the counts. Returns the index of each new key's first occurrence, in order.

        It works in place, so nobody else may be using the tally or a view of its arrays.
        """
        ordered, places = sort_keys(keys, mask)
        starts = run_starts(ordered)
        distinct, counts = ordered.take(starts), np.diff(starts, append=len(keys)).astype(np.int32)
        at, earlier = self.find(distinct)
        self.add_found(distinct, counts, at, earlier > 0)
        return np.sort(places.take(starts.compress(earlier == 0)))

    def add_found(self, distinct: Keys, counts: Amounts, at: Places, is_old: NDArray[np.bool_]) -> None:
        """As `add`, for sorted keys that `find` has placed."""
        old, new = np.flatnonzero(is_old & (counts > 0)), np.flatnonzero(~is_old & (counts > 0))
        self.counts[at.take(old)] += counts.take(old)
        _insert(at.take(new), (self.keys, distinct.take(new)), (self.counts, counts.take(new)))
        if "_below" in vars(self):
            self._below.resize(len(self.counts) + 1, refcheck=False)
            np.cumsum(self.counts, out=self._below[1:], dtype=self.counts.dtype)

    def _counts_at(self, places: Places, keys: Keys) -> Amounts:
        if not len(self.keys):
            return np.zeros(len(keys), np.int32)
        return np.asarray(
            self.counts.take(places, mode="clip") * (self.keys.take(places, mode="clip") == keys)
        )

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
        for array, values in columns:
            array[start + first : stop + last][is_old] = array[start:stop].copy()
            array[places] = values[first:last]


def _search(keys: Keys, ordered: Keys, side: Literal["left", "right"] = "left") -> Places:
    """`searchsorted` for sorted values, each few of them in their own narrow part of the keys."""
    if len(keys) < _SEARCHED_AT_ONCE * 64:
        return keys.searchsorted(ordered, side)
    edges = [*keys.searchsorted(ordered[::_SEARCHED_AT_ONCE]).tolist(), len(keys)]
    places = np.empty(len(ordered), np.intp)
    for number, (first, stop) in enumerate(pairwise(edges)):
        some = slice(number * _SEARCHED_AT_ONCE, (number + 1) * _SEARCHED_AT_ONCE)
        np.add(keys[first : stop + 1].searchsorted(ordered[some], side), first, out=places[some])
    return places
