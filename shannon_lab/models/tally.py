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
"""So that the opening of a training text is no context for the opening of another."""
_BLOCK_SIZES = (1_000_000, 4_000_000)
_WORTH_SORTING = 2000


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

    def plus(self, keys: Keys, mask: np.uint64) -> tuple["Tally", Places]:
        """The tally with these occurrences too, and which of them were the first of their kind, in order."""
        ordered, places = sort_keys(keys, mask)
        starts = run_starts(ordered)
        distinct, counts = ordered.take(starts), np.diff(starts, append=len(keys)).astype(np.int32)
        at, found = self._find(distinct)
        new = np.flatnonzero(~found)
        firsts = np.sort(places.take(starts.take(new)))
        if not len(self.keys):
            return Tally(distinct, counts), firsts
        at += np.cumsum(~found) - ~found  # Where each will stand once the new ones are in.
        is_old = np.ones(len(self.keys) + len(new), np.bool_)
        is_old[at.take(new)] = False
        merged = Tally(np.empty(len(is_old), np.uint64), np.zeros(len(is_old), np.int32))
        merged.keys[is_old], merged.counts[is_old] = self.keys, self.counts
        merged.keys[at] = distinct
        merged.counts[at] += counts
        return merged, firsts

    def _find(self, keys: Keys) -> tuple[Places, NDArray[np.bool_]]:
        places = self.keys.searchsorted(keys)
        if not len(self.keys):
            return places, np.zeros(len(keys), np.bool_)
        return places, self.keys.take(places, mode="clip") == keys

    @cached_property
    def _below(self) -> Amounts:
        below = np.zeros(len(self.counts) + 1, self.counts.dtype)
        np.cumsum(self.counts, out=below[1:])
        return below


Chain = tuple[Reach, ...]
"""Contexts from the shortest to the longest, each of which falls back on the one before."""


def count_stretch(tallies: Sequence[Tally], chain: Chain, stretch: Stretch) -> list[Tally]:
    """The tallies of a chain with a stretch added.

    A symbol counts in a context only if it was new in the next longer one. That is Kneser and Ney's
    continuation count, and PPM's update exclusion.
    """
    counted = list(tallies)
    at: Places | slice = slice(None)
    for level in reversed(range(len(chain))):
        counted[level], firsts = counted[level].plus(stretch.keys(chain[level], at), stretch.mask)
        at = firsts if isinstance(at, slice) else at.take(firsts)
    return counted


def count_text(
    alphabet: Alphabet,
    chains: Sequence[Chain],
    text: str,
    part: range,
    *,
    onto: Sequence[Sequence[Tally]] | None = None,
    edge: int = TRAINING_EDGE,
    track: Track = untracked,
) -> list[list[Tally]]:
    """The tallies of each chain for the positions `part` of a text, perhaps added to others."""
    counted = [list(tallies) for tallies in onto or [[Tally.empty()] * len(chain) for chain in chains]]
    for start, stop in track(blocks(part.start, part.stop, *_BLOCK_SIZES), "Counting"):
        stretch = Stretch.of(alphabet, text, start, stop, edge)
        for number, chain in enumerate(chains):
            counted[number] = count_stretch(counted[number], chain, stretch)
    return counted
