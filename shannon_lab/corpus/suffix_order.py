"""One sort of a text's positions by what follows them, from which the counts at every length are read."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from shannon_lab.progress import Track, untracked

Value = TypeVar("Value", bound=np.generic)
Codes = NDArray[np.unsignedinteger]
"""A text as one number a symbol, from 1 up: 0 stands for whatever lies past the end."""

CHUNK = 1 << 16  # Items handled at once, so that temporary arrays stay in the processor's cache.
_BATCHES = 64
_SMALLEST_BATCH = 1 << 15
_READS = 1 << 13
_EXACT_BITS = 52  # What a float holds exactly.


@dataclass(frozen=True, eq=False)
class SortedText:
    """Equal n-grams stand side by side in `positions`, for every n up to the depth of the sort."""

    positions: NDArray[np.int32]
    shared: NDArray[np.uint8]
    """How many symbols each entry has in common with the one before. A last 0 closes the list."""

    def __len__(self) -> int:
        return len(self.positions)

    def edges(self, length: int) -> NDArray[np.int32]:
        """Where each run of equal n-grams starts, and where the last one stops."""
        return places(self.shared, lambda shared: shared < length)

    def numbered(self, length: int) -> NDArray[np.int32]:
        """The text as one number an n-gram, the same for equal ones."""
        numbers = np.empty(len(self), np.int32)
        numbers[self.positions] = np.cumsum(self.shared[:-1] < length, dtype=np.int32) - 1
        return numbers[: max(len(self) - length + 1, 0)]

    def commonest(self, length: int, top: int) -> list[tuple[int, int]]:
        """A position and the count of each of the commonest n-grams. Ties go by the symbols' numbers."""
        edges = self.edges(length)
        starts, counts = self.positions[edges[:-1]], np.diff(edges)
        counts[starts > len(self) - length] = 0
        least = np.partition(counts, -top)[-top] if 0 < top < len(counts) else 0
        rivals = np.flatnonzero(counts >= max(least, 1))
        best = rivals[np.argsort(-counts[rivals], kind="stable")[:top]]
        return list(zip(starts[best].tolist(), counts[best].tolist(), strict=True))


def places(
    values: NDArray[Value], is_wanted: Callable[[NDArray[Value]], NDArray[np.bool_]]
) -> NDArray[np.int32]:
    """`flatnonzero` of a test, in half the memory and without a mask of the whole text."""
    found, filled = np.empty(len(values), np.int32), 0
    for start in range(0, len(values), CHUNK):
        within = is_wanted(values[start : start + CHUNK]).nonzero()[0]
        np.add(within, start, out=found[filled : filled + len(within)], casting="unsafe")
        filled += len(within)
    return found[:filled]


def count_codes(codes: NDArray[np.integer]) -> NDArray[np.int64]:
    """`bincount`, without its eight-byte copy of the whole text."""
    counts = np.zeros(int(codes.max(initial=0)) + 1, np.int64)
    step = max(CHUNK, len(counts))
    for start in range(0, len(codes), step):
        counts += np.bincount(codes[start : start + step], minlength=len(counts))
    return counts


def sort_text(codes: Codes, depth: int, track: Track = untracked) -> SortedText:
    """Sort the positions by their next `depth` symbols, a few first symbols at a time."""
    before = np.concatenate(([0], np.cumsum(count_codes(codes))))
    size = max(len(codes) // _BATCHES, _SMALLEST_BATCH)
    marks = np.searchsorted(before, np.arange(0, len(codes), size), side="right") - 1
    crowded = np.flatnonzero(np.diff(before) > size) + 1
    firsts = sorted({*marks.tolist(), *crowded.tolist(), len(before) - 1})
    text = SortedText(_positions_by_batch(codes, firsts, before), np.zeros(len(codes) + 1, np.uint8))
    stream = _BitStream(codes)
    for first, stop in track(list(pairwise(firsts)), "Counting"):
        batch = slice(before[first], before[stop])
        starts = text.positions[batch].astype(np.intp)
        _sort_batch(
            stream, starts, codes.take(starts) - first, depth, text.positions[batch], text.shared[batch]
        )
    return text


def _positions_by_batch(codes: Codes, firsts: list[int], before: NDArray[np.int64]) -> NDArray[np.int32]:
    """The positions, batch by batch. A batch has the symbols from one of `firsts` up to the next."""
    batch_of = np.repeat(np.arange(len(firsts), dtype=np.uint8), np.diff([0, *firsts])) - 1
    positions, filled = np.empty(len(codes), np.int32), before[firsts[:-1]].tolist()
    for start in range(0, len(codes), CHUNK):
        batches = batch_of.take(codes[start : start + CHUNK])
        order = np.argsort(batches, kind="stable")
        stops = np.searchsorted(batches.take(order), np.arange(len(filled), dtype=np.uint8), side="right")
        for batch, part in enumerate(np.split(order + start, stops[:-1])):
            positions[filled[batch] : filled[batch] + len(part)] = part
            filled[batch] += len(part)
    return positions


class _BitStream:
    """The text with no more bits a symbol than its alphabet needs."""

    def __init__(self, codes: Codes) -> None:
        self.width = int(codes.max()).bit_length()
        pieces = []
        for start in range(0, len(codes), CHUNK):
            part = codes[start : start + CHUNK]
            bits = np.empty((len(part), self.width), np.uint8)
            for place in range(self.width):
                bits[:, place] = (part >> (self.width - 1 - place)) & 1
            pieces.append(np.packbits(bits))
        padding = np.zeros(32 * self.width + 24, np.uint8)  # Reads run past the end.
        packed = np.concatenate([*pieces, padding])
        self._words = packed[: len(packed) // 8 * 8].view(">u8").astype(np.uint64)

    def read(self, positions: NDArray[np.intp], skipped: int, bits: int) -> NDArray[np.uint64]:
        """The `bits` that start `skipped` bits after each position."""
        found = np.empty(len(positions), np.uint64)
        for start in range(0, len(positions), _READS):
            offsets = positions[start : start + _READS] * self.width + skipped
            word, shift = offsets >> 6, (offsets & 63).view(np.uint64)
            joined = self._words.take(word) << shift | self._words[1:].take(word) >> (64 - shift)
            found[start : start + _READS] = joined >> (64 - bits)
        return found


def _sort_batch(
    stream: _BitStream,
    starts: NDArray[np.intp],
    first_symbols: Codes,
    depth: int,
    positions: NDArray[np.int32],
    shared: NDArray[np.uint8],
) -> None:
    """Fill in `positions` and `shared`, sorting again whatever is still tied on the bits read so far.

    A key holds an entry's tie, its next bits and its index, since `sort` is several times as fast as `argsort`.
    """
    ties = first_symbols.astype(np.uint64)
    slots: NDArray[np.intp] | slice = slice(None)
    done, wanted = stream.width, depth * stream.width
    while len(starts):
        index_bits = len(starts).bit_length()
        room = 64 - index_bits - int(ties.max()).bit_length()
        bits = min(room, wanted - done, _EXACT_BITS)
        keys = ties
        keys <<= bits
        if bits:
            keys |= stream.read(starts, done, bits)
        keys <<= index_bits
        keys |= np.arange(len(starts), dtype=np.uint64)
        keys.sort()
        starts = starts.take((keys & ((1 << index_bits) - 1)).view(np.intp))
        positions[slots] = starts

        keys >>= index_bits
        differing = np.empty(len(keys), np.int64)
        differing[0] = 1 << bits
        np.bitwise_xor(keys[1:], keys[:-1], out=differing[1:].view(np.uint64))
        done += bits
        # A float's exponent gives the highest bit that differs. Above `bits` the ties differ, and `shared` stands.
        by_exponent = np.zeros(2048, np.uint8)
        by_exponent[[0, *range(1023, 1023 + bits)]] = (done - np.arange(bits + 1)) // stream.width
        found = by_exponent.take(differing.astype(np.float64).view(np.int64) >> 52)
        shared[slots] = np.maximum(shared[slots], found)
        if done == wanted:
            return

        is_new = np.append(differing != 0, True)
        tied = np.flatnonzero(~(is_new[:-1] & is_new[1:]))
        slots = tied if isinstance(slots, slice) else slots.take(tied)
        starts, ties = starts.take(tied), np.cumsum(is_new.take(tied), dtype=np.uint64)
