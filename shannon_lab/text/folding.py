"""Folding: from text as printed to the symbols of an alphabet, with the way back."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import SPACE, Alphabet, code_points

_CHUNK = 1 << 18  # Characters folded at once, so that a corpus needs no more working memory than a novel.
_MOST_LETTERS_LOST = 0.25
_BREAK = ord(SPACE)


@dataclass(frozen=True, eq=False)
class Folded:
    """A folded text beside its original."""

    text: str
    original: str
    """Trimmed and composed (NFC)."""
    origin: NDArray[np.int64]
    """For each symbol, the index in `original` of the character it came from."""
    lossy: NDArray[np.int64]
    """Sorted positions at which something readable, such as a number, was lost."""

    def __len__(self) -> int:
        return len(self.text)

    def printed_before(self, start: int, stop: int) -> str:
        """`text[start:stop]` as printed, cut at its last letter: punctuation after that would tell."""
        cut = stop
        while cut > start and (self.text[cut - 1] == SPACE or self._splits_character(cut)):
            cut -= 1
        if cut == start:
            return self.text[start:stop]
        first = self.origin[start] if start else 0
        return self.original[first : self.origin[cut - 1] + 1] + self.text[cut:stop]

    def printed_after(self, start: int, stop: int) -> str:
        """`text[start:stop]` as printed, for play in reverse: cut at its first letter."""
        cut = start
        while cut < stop and (self.text[cut] == SPACE or self._splits_character(cut)):
            cut += 1
        if cut == stop:
            return self.text[start:stop]
        last = self.origin[stop - 1] + 1 if stop < len(self) else len(self.original)
        return self.text[start:cut] + self.original[self.origin[cut] : last]

    def loses_text(self, start: int, stop: int) -> bool:
        return bool(np.searchsorted(self.lossy, start) < np.searchsorted(self.lossy, stop))

    def _splits_character(self, boundary: int) -> bool:
        return 0 < boundary < len(self) and bool(self.origin[boundary - 1] == self.origin[boundary])


def fold(text: str, alphabet: Alphabet) -> Folded:
    """Fold a text and keep the map back to it."""
    original = _prepared(text)
    chunks = list(_fold_chunks(original, alphabet))
    origin = np.concatenate([np.empty(0, np.int64), *(origin for _, origin in chunks)])
    lost = [ord(c) for c in set(original) if _is_readable(c) and alphabet.fold_character(c) is None]
    lost_at = np.flatnonzero(np.isin(code_points(original), lost))
    lossy = np.unique(np.maximum(np.searchsorted(origin, lost_at, side="right") - 1, 0))
    return Folded("".join(symbols for symbols, _ in chunks), original, origin, lossy)


def fold_text(text: str, alphabet: Alphabet) -> str:
    """The folded text alone."""
    return "".join(symbols for symbols, _ in _fold_chunks(_prepared(text), alphabet))


def check_fit(text: str, alphabet: Alphabet, where: str) -> None:
    """Refuse a text of which folding would leave nothing, or nothing like it. `where` names the text."""
    step = max(1, len(text) // 5000)
    letters = [c for c in text[::step] if c.isalpha() or (c in alphabet and c != SPACE)]
    if not letters:
        raise LabError(f"{where} has no letters in it. Give a file of plain text.")
    foreign = {c for c in set(letters) if alphabet.fold_character(c) is None}
    lost = sum(c in foreign for c in letters) / len(letters)
    if lost > _MOST_LETTERS_LOST:
        raise LabError(
            f"{where}: {lost:.0%} of its letters are not in the alphabet {alphabet.name!r}. "
            "Name its language with --language, or use --alphabet derived."
        )


def _prepared(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def _is_readable(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LN" or category in ("Sc", "Sm") or character in "&%@#§°\ufffd"


def _fold_chunks(original: str, alphabet: Alphabet) -> Iterator[tuple[str, NDArray[np.int64]]]:
    after_space = True  # So a leading space goes.
    spellings: dict[int, str] = {}
    gap = SPACE if SPACE in alphabet else ""
    for offset in range(0, len(original), _CHUNK):
        points = code_points(original[offset : offset + _CHUNK]).astype(np.intp)
        present = np.flatnonzero(np.bincount(points)).tolist()
        for point in set(present) - spellings.keys():
            spelling = alphabet.fold_character(chr(point))
            spellings[point] = gap if spelling is None else spelling

        # One row a character, padded with zeros to the longest spelling.
        width = max(1, *(len(spellings[point]) for point in present))
        table = np.zeros((present[-1] + 1, width), np.uint32)
        table[present] = code_points("".join(spellings[p].ljust(width, "\0") for p in present)).reshape(
            -1, width
        )
        padded = table.take(points, axis=0).ravel()
        kept = np.flatnonzero(padded)
        if not len(kept):
            continue
        is_space = padded[kept] == _BREAK
        kept = kept[~(is_space & np.concatenate(([after_space], is_space[:-1])))]
        after_space = bool(is_space[-1])
        yield padded[kept].tobytes().decode("utf-32-le"), kept // width + offset
