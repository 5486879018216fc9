"""Units: the letters, graphemes or words of a folded text, each with its place in the print."""

import hashlib
import re
import threading
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError
from shannon_lab.result import Abridged

SPACE = " "
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
"""For the `regex` library: a character of a script that puts no spaces between words."""
Offsets = NDArray[np.int64]
_WORD_BREAK = re.compile(r"[\s\u200b]+|[—–]|--")
_MEAN_WORD_IN_CHARACTERS, _MEAN_WORD_IN_LETTERS = 3, 10  # At most: for Chinese, and for Thai.
_SAMPLE = 20_000
_FIRST_LONG_CODE = 0x110000  # Just past Unicode.
_long_codes: dict[str, int] = {}
_numbering = threading.Lock()


class Unit(StrEnum):
    SYMBOL = "symbol"
    """A letter of the alphabet, which may take several code points, or the space."""
    WORD = "word"


@dataclass(frozen=True, eq=False)
class Folded(Abridged):
    """A folded text as a sequence of units, beside its original. A position is the number of a unit."""

    text: str
    original: str
    """Trimmed and composed (NFC)."""
    origin: Offsets
    """For each unit, the index in `original` at which it starts."""
    lossy: Offsets
    """Sorted positions at which something readable, such as a number, was lost."""
    starts: Offsets | None = None
    """Where each unit starts in `text`, and last the text's length. `None` where each code point is a unit."""
    unit: Unit = Unit.SYMBOL

    def __len__(self) -> int:
        return len(self.origin)

    @cached_property
    def units(self) -> Sequence[str]:
        if self.starts is None:
            return self.text
        pieces = map(self.text.__getitem__, map(slice, self.starts.tolist(), self.starts[1:].tolist()))
        return tuple(map(str.rstrip, pieces) if self.unit is Unit.WORD else pieces)

    @cached_property
    def codes(self) -> NDArray[np.uint32]:
        return unit_codes(self.units)

    @cached_property
    def hash(self) -> str:
        """Equal for two texts only if their positions mean the same."""
        digest = hashlib.sha256(f"{self.unit}\0{self.text}\0{self.original}".encode(errors="surrogatepass"))
        for offsets in (self.origin, self.starts):
            digest.update(b"" if offsets is None else offsets.astype("<i8").tobytes())
        return digest.hexdigest()

    def joined(self, start: int, stop: int) -> str:
        """The units from `start` up to `stop`, as folded text. A word brings the space after it."""
        if self.starts is None:
            return self.text[start:stop]
        return self.text[self.starts[min(start, len(self))] : self.starts[min(stop, len(self))]]

    def printed_before(self, start: int, stop: int) -> str:
        """Those units as printed. Symbols are cut at the last letter, since punctuation after it would tell."""
        first = self.origin[start] if 0 < start < stop else 0
        if self.unit is Unit.WORD:
            return self.original[first : self._origin_or_end(stop)] if start < stop else ""
        cut = stop
        while cut > start and (self.units[cut - 1] == SPACE or self._splits_character(cut)):
            cut -= 1
        if cut == start:
            return self.joined(start, stop)
        return self.original[first : self._end_in_print(cut - 1)] + self.joined(cut, stop)

    def printed_after(self, start: int, stop: int) -> str:
        """Those units as printed, for play in reverse: cut at their first letter."""
        cut = start
        while cut < stop and (self.units[cut] == SPACE or self._splits_character(cut)):
            cut += 1
        if cut == stop:
            return self.joined(start, stop)
        last = self._end_in_print(stop - 1) if stop < len(self) else len(self.original)
        return self.joined(start, cut) + self.original[self.origin[cut] : last]

    def loses_text(self, start: int, stop: int) -> bool:
        return bool(np.searchsorted(self.lossy, start) < np.searchsorted(self.lossy, stop))

    def positions_in_print(self, start: int, stop: int) -> tuple[int, int]:
        """The first position, and the last plus one, of the units that start within `original[start:stop]`."""
        return int(self.origin.searchsorted(start)), int(self.origin.searchsorted(stop))

    def grouped(self, firsts: Offsets, unit: Unit = Unit.SYMBOL) -> "Folded":
        """The same text in longer units, each of which starts at one of the positions `firsts`."""
        starts = np.append(firsts if self.starts is None else self.starts[firsts], len(self.text))
        lossy = np.unique(np.maximum(firsts.searchsorted(self.lossy, side="right") - 1, 0))
        return Folded(self.text, self.original, self.origin[firsts], lossy, starts, unit)

    @cached_property
    def words(self) -> "Folded":
        """The same text in words as they are printed: spaces and dashes part them, and a hyphen does not."""
        _check_words_are_parted(self.original[:_SAMPLE])
        return self._words_from(self._word_breaks())

    def words_with(self, start: int, stop: int) -> "Folded":
        """In words, of which `original[start:stop]` is one, even if it holds several or folds to nothing."""
        breaks = self._word_breaks()
        words = self._words_from(np.union1d(breaks[(breaks < start) | (breaks > stop)], (start, stop)))
        at, after = words.positions_in_print(start, stop)
        assert words.starts is not None
        if at < after:
            return words
        origin, starts = np.insert(words.origin, at, start), np.insert(words.starts, at, words.starts[at])
        return Folded(self.text, self.original, origin, words.lossy + (words.lossy >= at), starts, Unit.WORD)

    @cached_property
    def printed_words(self) -> list[tuple[int, str]]:
        """For each unit, the word of the print that it lies in, with its punctuation, and that word's number from 1.

        Words are counted between spaces, as eye-tracking data count them.
        """
        found = list(re.finditer(r"\S+", self.original))
        numbers = np.searchsorted([word.start() for word in found], self.origin, side="right").tolist()
        return [(number, found[number - 1][0]) for number in numbers]

    def _word_breaks(self) -> Offsets:
        return np.array([found.end() for found in _WORD_BREAK.finditer(self.original)], np.int64)

    def _words_from(self, breaks: Offsets) -> "Folded":
        letters = np.flatnonzero(self.codes != ord(SPACE))
        word = breaks.searchsorted(self.origin[letters], side="right")
        return self.grouped(letters[np.diff(word, prepend=-1) > 0], Unit.WORD)

    def _end_in_print(self, position: int) -> int:
        """A symbol may be spelled with more letters than it has, or with fewer."""
        limit = self._origin_or_end(position + 1)
        end = min(int(self.origin[position]) + len(self.units[position]), limit)
        if self.units[position] != SPACE and not self.loses_text(position, position + 1):
            while end < limit and unicodedata.category(self.original[end]) in ("Ll", "Lu"):
                end += 1
        return end

    def _origin_or_end(self, position: int) -> int:
        return int(self.origin[position]) if position < len(self) else len(self.original)

    def _splits_character(self, boundary: int) -> bool:
        return 0 < boundary < len(self) and bool(self.origin[boundary - 1] == self.origin[boundary])


def _check_words_are_parted(text: str) -> None:
    """Where a script has no spaces, what counts as a word is the experimenter's choice, and not ours."""
    if text.isascii():
        return
    import regex

    words = [regex.findall(UNSPACED, word) for word in _WORD_BREAK.split(text)]
    characters = "".join(map("".join, words))
    if 2 * len(characters) > sum(map(str.isalpha, text)):
        longest_mean = _MEAN_WORD_IN_CHARACTERS if max(characters) > "\u3000" else _MEAN_WORD_IN_LETTERS
        if len(characters) > longest_mean * sum(map(bool, words)):
            raise LabError(
                f"{text[:12]!r} is written without spaces, so it is not clear where its words end. Put a space or a "
                "zero-width space (U+200B) between them, or use a sheet of items with `context` and `target`."
            )


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def unit_code(unit: str) -> int:
    """A number for a unit, for use in arrays: its code point, or for a longer unit a number past Unicode.

    The latter hold within one process, so they are never stored.
    """
    if len(unit) == 1:
        return ord(unit)
    with _numbering:
        return _long_codes.setdefault(unit, _FIRST_LONG_CODE + len(_long_codes))


def unit_codes(units: Sequence[str]) -> NDArray[np.uint32]:
    return code_points(units) if isinstance(units, str) else np.fromiter(map(unit_code, units), np.uint32)


def units_of(codes: Iterable[int]) -> list[str]:
    """The inverse of `unit_codes`."""
    long_units = list(_long_codes)
    return [chr(code) if code < _FIRST_LONG_CODE else long_units[code - _FIRST_LONG_CODE] for code in codes]


def compact(units: Sequence[str]) -> Sequence[str]:
    """Units as one string where each is a single code point, and otherwise as a tuple."""
    text = "".join(units)
    return text if len(text) == len(units) else tuple(units)
