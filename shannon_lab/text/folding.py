"""Folding: from text as printed to the symbols of an alphabet, with the way back."""

import unicodedata
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE, Folded, code_points

_CHUNK = 1 << 18  # Characters folded at once, so that a corpus needs no more working memory than a novel.
_MOST_LETTERS_LOST = 0.25
_BREAK = ord(SPACE)


def fold(text: str, alphabet: Alphabet) -> Folded:
    """Fold a text and keep the map back to it."""
    original = _prepared(text)
    chunks = list(_fold_chunks(original, alphabet))
    origin = np.concatenate([np.empty(0, np.int64), *(origin for _, origin in chunks)])
    lost = [ord(c) for c in set(original) if _is_readable(c) and alphabet.fold_character(c) is None]
    lost_at = np.flatnonzero(np.isin(code_points(original), lost))
    lossy = np.unique(np.maximum(np.searchsorted(origin, lost_at, side="right") - 1, 0))
    folded = Folded("".join(symbols for symbols, _ in chunks), original, origin, lossy)
    return folded if isinstance(alphabet.symbols, str) else folded.grouped(alphabet.starts_in(folded.text))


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
