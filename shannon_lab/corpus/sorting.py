"""One sort of a text's positions by what follows them, from which the counts at every length are read."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from shannon_lab.progress import Track, untracked

Codes = NDArray[np.unsignedinteger]
"""A text as one number a symbol, from 1 up: 0 stands for whatever lies past the end."""

CHUNK = 1 << 18  # Items handled at once, so that temporary arrays stay in the processor's cache.
_BATCHES = 48
_SMALLEST_BATCH = 1 << 15
_EXACT_BITS = 52  # What a float holds exactly, and less than one read of the bit stream gives.


@dataclass(frozen=True, eq=False)
class SortedText:
    """Equal n-grams stand side by side in `positions`, for every n up to `depth`."""

    positions: NDArray[np.int32]
    shared: NDArray[np.uint8]
    """How many symbols each entry has in common with the one before. A last 0 closes the list."""
    depth: int

    def __len__(self) -> int:
        return len(self.positions)

    def edges(self, length: int) -> NDArray[np.intp]:
        """Where each run of equal n-grams starts, and where the last one stops."""
        return np.flatnonzero(self.shared < length)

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
    stream = _BitStream(codes)
    text = SortedText(np.empty(len(codes), np.int32), np.zeros(len(codes) + 1, np.uint8), depth)
    for first, stop in track(list(pairwise(firsts)), "Counting"):
        starts = np.flatnonzero(codes - first < stop - first)  # Smaller codes wrap round to large ones.
        batch = slice(before[first], before[stop])
        _sort_batch(stream, starts, codes[starts] - first, depth, text.positions[batch], text.shared[batch])
    return text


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
        packed = np.concatenate([*pieces, np.zeros(32 * self.width + 8, np.uint8)])
        # Eight bytes from every byte on: the words overlap, and take no memory of their own.
        self._words = np.ndarray(len(packed) - 7, ">u8", packed, strides=(1,))

    def read(self, positions: NDArray[np.intp], skipped: int, bits: int) -> NDArray[np.uint64]:
        offsets = positions * self.width
        offsets += skipped
        words: NDArray[np.uint64] = self._words[offsets >> 3].astype(np.uint64)
        offsets &= 7
        words <<= offsets.view(np.uint64)
        words >>= 64 - bits
        return words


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
