"""Knowing a text again, whatever its file: in other capitals, spacing or accents, as an excerpt, or in part.

Two texts share a stretch where their letters agree for longer than a common phrase, or throughout one of them.
"""

import math
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.text.units import Folded, Offsets, code_points

Mask = NDArray[np.bool_]
# By single letters' frequencies, which makes 41 letters of English or about 20 Chinese characters.
_STRETCH_BITS = 160
_LONGEST_STRETCH = 600
_SHORTEST_EXCERPT = 0.4  # Of a stretch. A shorter text is known again only where it stands alone.
_MUCH = 0.2  # Less may be a quotation or a heading.
_BASE = 0x9E3779B97F4A7C15


class _Letters(NamedTuple):
    offsets: Offsets
    """Where each stands in its text."""
    places: Offsets
    """Equal for letters that stand at the same place of a shared stretch."""


class SharedText:
    """What some printed texts have in common. It takes a few passes over them, and one sort."""

    def __init__(self, texts: Iterable[str]) -> None:
        distinct = list(dict.fromkeys(texts))
        self.family = {text: number for number, text in enumerate(distinct)}
        """Equal for texts that share a stretch, directly or through others."""
        self.letters: dict[str, _Letters] = {}
        """Of the texts that share any."""
        self.places = 0
        if len(distinct) < 2:
            return
        letters = _plain_letters("".join(distinct))
        offsets, ends = np.flatnonzero(letters), np.cumsum([0, *map(len, distinct)])
        starts = offsets.searchsorted(ends)
        owner = np.repeat(np.arange(len(distinct)), np.diff(starts))
        pairs = _same_letters(letters[offsets], starts, owner)
        if pairs.size:
            places, families = linked_groups(len(offsets), pairs), linked_groups(len(distinct), owner[pairs])
            self.family = dict(zip(distinct, families.tolist(), strict=True))
            self.places = int(places.max()) + 1
            for number in np.flatnonzero(np.bincount(families)[families] > 1):
                own = slice(starts[number], starts[number + 1])
                self.letters[distinct[number]] = _Letters(offsets[own] - ends[number], places[own])


class Seen:
    """What one subject has been shown of the texts of a `SharedText`."""

    def __init__(self, shared: SharedText) -> None:
        self._letters = shared.letters
        self._shown: dict[str, tuple[int, Mask]] = {}
        """For each text its number from 1, and which characters have been shown."""
        self._shown_in = np.zeros(shared.places, np.int32)
        """For each place, the number of the text that showed it first."""
        self._shown_in_another = np.zeros(shared.places, np.bool_)

    def add(self, folded: Folded, start: int, stop: int) -> None:
        """The units from `start` up to `stop` have been shown."""
        if start < stop:
            self.add_text(
                folded.original, folded.origin[start], folded.origin[stop] if stop < len(folded) else None
            )

    def add_text(self, text: str, start: int = 0, stop: int | None = None) -> None:
        """A printed text has been shown, or `text[start:stop]`."""
        if text not in self._shown:
            self._shown[text] = len(self._shown) + 1, np.zeros(len(text) + 1, np.bool_)
        number, shown = self._shown[text]
        shown[start:stop] = True
        if text in self._letters:
            offsets, places = self._letters[text]
            places = places[slice(*offsets.searchsorted([start, len(text) if stop is None else stop]))]
            self._shown_in[places[self._shown_in[places] == 0]] = number
            self._shown_in_another[places[self._shown_in[places] != number]] = True

    def at(self, folded: Folded, positions: NDArray[np.integer]) -> Mask:
        """Whether each of these units has been shown, in this text or in another."""
        text, origin = folded.original, folded.origin
        following = np.where(positions + 1 < len(origin), origin.take(positions + 1, mode="clip"), len(text))
        ends = np.array([origin[positions], np.maximum(following - 1, origin[positions])])
        number, shown = self._shown.get(text, (0, None))
        seen: Mask = np.zeros(ends.shape, np.bool_) if shown is None else shown[ends]
        if text in self._letters:
            offsets, places = self._letters[text]
            # A space or a mark goes with the letter before it.
            places = places[np.maximum(offsets.searchsorted(ends, side="right") - 1, 0)]
            shown_in = self._shown_in[places]
            seen |= (shown_in > 0) & (shown_in != number) | self._shown_in_another[places]
        both: Mask = seen[0] & seen[1]
        return both

    def twin_of(self, text: str) -> str | None:
        """A text that has been shown and is this one, or has much of the shorter of the two in common with it."""
        if text in self._shown:
            return text
        if text not in self._letters:
            return None
        places, shown = self._letters[text].places, ["", *self._shown]
        for number, count in zip(*np.unique(self._shown_in[places], return_counts=True), strict=True):
            if number and count >= _MUCH * min(len(places), len(self._letters[shown[number]].places)):
                return shown[int(number)]
        return None


def _plain_letters(text: str) -> NDArray[np.uint32]:
    """For each character, its letter without case or accents, or 0 if it is none."""
    codes = code_points(text)
    table = np.zeros(int(codes.max(initial=0)) + 1, np.uint32)
    for code in np.flatnonzero(np.bincount(codes)).tolist():
        if (character := chr(code)).isalnum():
            bare = character if "가" <= character <= "힣" else unicodedata.normalize("NFKD", character)[0]
            table[code] = ord(bare.upper().casefold()[0])
    letters: NDArray[np.uint32] = table[codes]
    return letters


def _same_letters(letters: NDArray[np.uint32], starts: Offsets, owner: Offsets) -> Offsets:
    """Two rows of indices into `letters`, which pair each letter of a shared stretch with one in its first copy."""
    stretch, sizes = _stretch(letters), np.diff(starts)
    room = starts[1:][owner] - np.arange(len(letters))
    # A polynomial hash modulo 2^64, which any window takes from two running sums.
    powers, inverses = (np.full(len(letters), b, np.uint64).cumprod() for b in (_BASE, pow(_BASE, -1, 2**64)))
    sums = np.concatenate((np.zeros(1, np.uint64), (powers * letters).cumsum()))
    pairs = [np.empty((2, 0), np.int64)]
    for length in {stretch, *sizes[(sizes > 0) & (sizes < stretch)].tolist()}:
        wholes = starts[:-1][sizes == length]
        at = np.flatnonzero(room >= length) if length >= _SHORTEST_EXCERPT * stretch else wholes
        hashes = (sums[at + length] - sums[at]) * inverses[at]
        if length < stretch:
            sought = np.sort(hashes[at.searchsorted(wholes)])
            found = sought[sought.searchsorted(hashes) % len(sought)] == hashes
            at, hashes = at[found], hashes[found]
        pairs.append(_paired(at, hashes, owner, length))
    return np.concatenate(pairs, axis=1)


def _paired(at: Offsets, hashes: NDArray[np.uint64], owner: Offsets, length: int) -> Offsets:
    """The letters of the windows that stand in more than one text. A text's own refrains are no repeats."""
    _, earliest, group = np.unique(hashes, return_index=True, return_inverse=True)
    first = at[earliest][group]
    later = (np.bincount(group, owner[at] != owner[first]) > 0)[group] & (at != first)
    pairs = np.array([at[later], first[later]])
    # Each window pairs its first letter, and the last of a run its other letters too.
    last = pairs[:, (np.diff(pairs, append=-1) != 1).any(axis=0)]
    return np.concatenate((pairs, (last[:, :, None] + np.arange(1, length)).reshape(2, -1)), axis=1)


def _stretch(letters: NDArray[np.uint32]) -> int:
    counts = np.bincount(letters).astype(float)
    chance_to_agree = ((counts * (counts - 1)).sum() + 1) / (len(letters) ** 2 + 2)
    return min(math.ceil(_STRETCH_BITS / -math.log2(chance_to_agree)), _LONGEST_STRETCH)


def linked_groups(size: int, pairs: Offsets) -> Offsets:
    """A number for each of `size` things, equal for those that a chain of pairs joins."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(pairs.shape[1], np.bool_), tuple(pairs)), shape=(size, size))
    numbers: Offsets = connected_components(graph, directed=False)[1]
    return numbers
