"""Contexts as 64-bit keys, so that counting them is sorting, whatever the alphabet or the order.

A key is a hash of the context, with the symbol that followed in its lowest bits. Should two contexts share a
hash, they share their counts, and every prediction is still a distribution.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.text.alphabet import DERIVED, Alphabet
from shannon_lab.text.units import SPACE

Codes = NDArray[np.int32]
Keys = NDArray[np.uint64]
Places = NDArray[np.intp]

LONGEST_CONTEXT = 128
EDGE = -2
_UNSPACED_LANGUAGES = ("zh", "ja", "th", "lo", "km", "my")
_ROOM_TO_GROW = 1 << 16
_MOST_LETTERS = 256
_BASE = 0x9E3779B97F4A7C15
_SALT = 0xD1B54A32D192ED03
_INVERSE = pow(_BASE, -1, 1 << 64)


class Reach(NamedTuple):
    """How far back a context goes: `symbols` at most and, if given, no further than `words` whole words."""

    symbols: int
    words: int | None = None


def has_word_breaks(alphabet: Alphabet) -> bool:
    """False for Chinese, where a folded space stands for punctuation, and for alphabets without a space."""
    return SPACE in alphabet and alphabet.language not in _UNSPACED_LANGUAGES


def has_characters(alphabet: Alphabet) -> bool:
    """True where a symbol is more like a word or a syllable than like a letter."""
    return len(alphabet) > _MOST_LETTERS or alphabet.language in ("zh", "ja", "ko")


class Stretch:
    """Consecutive symbols, ready to give the key of any context of any of them.

    A context that runs past a text's beginning is filled with an edge: a code below 0, which no symbol has.
    Texts with different edges share no such context.
    """

    def __init__(self, alphabet: Alphabet, codes: Codes, earlier: int = 0, edge: int = EDGE) -> None:
        """The first `earlier` codes are only context."""
        self._padded = np.concatenate((np.full(LONGEST_CONTEXT - earlier, edge), codes), dtype=np.int32)
        self._space = alphabet.index.get(SPACE, -1)
        self.codes: Codes = np.maximum(self._padded[LONGEST_CONTEXT:], 0)
        self.size = len(alphabet)
        self.mask = symbol_mask(alphabet)
        self.salt = np.zeros(1, np.uint64)
        """Added to keys, it keeps the contexts of joined texts apart."""
        self._powers, inverses = (
            table[: len(self._padded)] for table in _powers(len(self._padded).bit_length())
        )
        # A run's hash is a difference of two of these sums, times a power. A leading space adds nothing.
        self._sums = np.zeros(len(self._padded) + 1, np.uint64)
        np.multiply(self._padded - self._space, inverses, self._sums[1:], dtype=np.uint64, casting="unsafe")
        np.cumsum(self._sums, out=self._sums)

    @staticmethod
    def of(
        alphabet: Alphabet, text: str, start: int = 0, stop: int | None = None, edge: int = EDGE
    ) -> "Stretch":
        """Positions `start` to `stop` of a text."""
        earlier = min(start, LONGEST_CONTEXT)
        return Stretch(alphabet, alphabet.encode(text[start - earlier : stop]), earlier, edge)

    @staticmethod
    def joined(alphabet: Alphabet, texts: Sequence[str]) -> tuple["Stretch", Places]:
        """Several whole texts, each followed by an edge, and where each begins."""
        lengths = np.array([len(text) + 1 for text in texts])
        ends = np.cumsum(lengths)
        codes = alphabet.encode(alphabet.symbols[0].join([*texts, ""]))
        codes[ends - 1] = EDGE
        stretch = Stretch(alphabet, codes)
        stretch.salt = (
            np.repeat(np.arange(len(texts), dtype=np.uint64) * np.uint64(_SALT), lengths) & ~stretch.mask
        )
        return stretch, ends - lengths

    def __len__(self) -> int:
        return len(self.codes)

    def keys(self, reach: Reach, at: Places | slice = slice(None)) -> Keys:
        """The keys of the chosen positions, counted from `start`."""
        if reach.words is None:
            earlier = self._sums[LONGEST_CONTEXT - reach.symbols : -1 - reach.symbols][at]
        else:
            ends = np.arange(LONGEST_CONTEXT, len(self._padded))[at]
            earlier = self._sums.take(np.maximum(self._spaces_before(reach.words, at), ends - reach.symbols))
        keys: Keys = self._sums[LONGEST_CONTEXT:-1][at] - earlier
        keys *= self._powers[LONGEST_CONTEXT:][at]
        keys &= ~self.mask
        keys |= self.codes[at].view(np.uint32)
        return keys

    @cached_property
    def letters_before(self) -> Places:
        """For each position, how many letters of its word precede it, up to the longest context."""
        ends = np.arange(LONGEST_CONTEXT, len(self._padded))
        return np.minimum(ends - self._spaces_before(0, slice(None)) - 1, LONGEST_CONTEXT - 1)

    def _spaces_before(self, words: int, at: Places | slice) -> Places:
        spaces, passed = self._spaces
        return np.concatenate((np.zeros(words + 1, np.intp), spaces)).take(passed[at])

    @cached_property
    def _spaces(self) -> tuple[Places, Places]:
        is_space = self._padded == self._space
        return np.flatnonzero(is_space), np.cumsum(is_space)[LONGEST_CONTEXT - 1 : -1]


def symbol_mask(alphabet: Alphabet) -> np.uint64:
    """The bits of a key that hold the symbol. An alphabet derived from one text has room for another's."""
    room = max(len(alphabet), _ROOM_TO_GROW if alphabet.name == DERIVED else 0)
    return np.uint64((1 << (room - 1).bit_length()) - 1)


def sort_keys(keys: Keys, mask: np.uint64) -> tuple[Keys, Places]:
    """The keys in order, and where each was. Equal keys keep their order.

    numpy sorts values many times faster than it sorts indices, so each key is sorted with its place
    in some of its bits.
    """
    place_bits = max(len(keys) - 1, 0).bit_length()
    packed = keys & ~np.uint64(((int(mask) + 1) << place_bits) - 1)
    packed |= np.arange(len(keys), dtype=np.uint64)
    if mask:
        packed |= (keys & mask) << np.uint64(place_bits)
    packed.sort()
    packed &= np.uint64((1 << place_bits) - 1)
    places = packed.view(np.int64)
    ordered = keys.take(places)
    if (ordered[1:] < ordered[:-1]).any():  # The bits given up mattered somewhere.
        mended = np.argsort(ordered, kind="stable")
        return ordered[mended], places[mended]
    return ordered, places


def run_starts(ordered: Keys) -> Places:
    """Where each run of equal values begins."""
    changes = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def spread(first: Places, stop: Places) -> tuple[Places, Places]:
    """Expand ranges into two arrays: the number of each range, repeated, and every index in it."""
    lengths = stop - first
    owners = np.repeat(np.arange(len(first)), lengths)
    return owners, np.arange(len(owners)) + (stop - np.cumsum(lengths))[owners]


def trailing_sums(values: NDArray[np.float64], lengths: Places | int) -> NDArray[np.float64]:
    """For each place, the sum of the `lengths` values before it, or of all of them near the start."""
    below = np.concatenate(([0.0], np.cumsum(values[:-1])))
    sums: NDArray[np.float64] = below - below.take(np.maximum(np.arange(len(values)) - lengths, 0))
    return sums


@lru_cache(maxsize=6)
def _powers(bits: int) -> tuple[Keys, Keys]:
    powers, inverses = (np.cumprod(np.full(1 << bits, base, np.uint64)) for base in (_BASE, _INVERSE))
    return powers.view(np.uint64), inverses.view(np.uint64)
