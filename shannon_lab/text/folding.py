"""Folding: from text as printed to the symbols of an alphabet, with the way back."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.scripts import is_mark
from shannon_lab.text.spellings import APOSTROPHES, GLOTTAL_STOPS, Spelling
from shannon_lab.text.units import SPACE, Folded, Offsets, code_points

if TYPE_CHECKING:
    import regex

_CHUNK = 1 << 18  # Characters folded at once, so that a corpus needs no more working memory than a novel.
_MOST_LETTERS_LOST = 0.25
_BREAK = ord(SPACE)
_DROPPED, _LOST = "\u2060", "\ufffd"  # No alphabet may hold either.
_STOPS = APOSTROPHES + GLOTTAL_STOPS


def fold(text: str, alphabet: Alphabet) -> Folded:
    """Fold a text and keep the map back to it.

    Returns
    -------
    Folded
        Its `text` and `units`, with each unit's place in the print in `origin`.

    Examples
    --------
    >>> folded = lab.fold("Oh, no", lab.alphabet_for("en"))
    >>> folded.text, int(folded.origin[3])
    ('oh no', 4)
    """
    if alphabet is not alphabet.unpacked:
        whole = fold(text, alphabet.unpacked)
        return replace(whole, text=alphabet.pack(whole.text), starts=None)
    original = _prepared(text)
    spelled, origin = _respelled_with_origin(original, alphabet)
    lost_at = []
    while True:
        lost = [ord(c) for c in set(spelled) if is_readable(c) and alphabet.fold_character(c) is None]
        lost_at.append(origin[np.isin(code_points(spelled), lost)])
        chunks = list(_fold_chunks(spelled, alphabet))
        origin = origin[np.concatenate([np.empty(0, np.int64), *(kept for _, kept in chunks)])]
        folded = "".join(symbols for symbols, _ in chunks)
        if (spelled := _without_strays(folded, alphabet)) == folded:
            break
    lossy = np.unique(np.maximum(np.searchsorted(origin, np.concatenate(lost_at), side="right") - 1, 0))
    letters = Folded(folded, original, origin, lossy)
    if isinstance(alphabet.symbols, str):
        return letters
    lengths = np.fromiter(map(len, alphabet.split(folded)), np.int64)
    return letters.grouped(np.cumsum(lengths) - lengths)


def fold_text(text: str, alphabet: Alphabet) -> str:
    """The folded text alone.

    Returns
    -------
    str
        The text in the alphabet's symbols.

    Examples
    --------
    >>> lab.fold_text("Don't, Zoë", lab.alphabet_for("en"))
    'dont zoe'
    """
    letters = alphabet.unpacked
    spelled = respelled(_prepared(text), letters)
    while True:
        folded = "".join(symbols for symbols, _ in _fold_chunks(spelled, letters))
        if (spelled := _without_strays(folded, letters)) == folded:
            return folded if alphabet is letters else alphabet.pack(folded)


def respelled(text: str, alphabet: Alphabet) -> str:
    """The text with the spellings applied that take several characters, or depend on their neighbours."""
    if speller := _speller(alphabet.unpacked):
        pattern, meanings = speller
        return pattern.sub(lambda found: meanings[found.lastindex or 0], text)
    return text


def respellings(text: str, alphabet: Alphabet) -> Iterator[tuple[str, str]]:
    """Each use of such a spelling: what was written, and what it counts as."""
    if speller := _speller(alphabet):
        pattern, meanings = speller
        yield from ((found[0], meanings[found.lastindex or 0]) for found in pattern.finditer(text))


def strays(text: str, alphabet: Alphabet) -> list[str]:
    """Each character that is only part of a letter and stands alone, such as g where ng is a letter."""
    if not _has_parts(alphabet):
        return []
    folded = "".join(symbols for symbols, _ in _fold_chunks(respelled(text, alphabet), alphabet))
    return [piece for piece in alphabet.split(folded) if piece not in alphabet]


def _has_parts(alphabet: Alphabet) -> bool:
    return not isinstance(alphabet.symbols, str) and not all(c in alphabet for c in alphabet.characters)


def _respelled_with_origin(text: str, alphabet: Alphabet) -> tuple[str, Offsets]:
    lengths = np.ones(len(text), np.int64)
    if speller := _speller(alphabet):
        pattern, meanings = speller
        for found in pattern.finditer(text):
            lengths[found.start() : found.end()] = 0
            lengths[found.start()] = len(meanings[found.lastindex or 0])
    return respelled(text, alphabet), np.repeat(np.arange(len(text)), lengths)


@lru_cache(maxsize=16)
def _speller(alphabet: Alphabet) -> tuple["regex.Pattern[str]", list[str]] | None:
    """A pattern with a group for each spelling, and what each group counts as."""
    spellings = [spelling for spelling in alphabet.spellings if not spelling.is_plain]
    if not spellings:
        return None
    import regex

    if any(len(spelling.written) > 1 for spelling in spellings):
        # Or else, where ng spells ŋ, it would split the letter ngw.
        long = (s for s in alphabet.symbols if any(x.written in s != x.written for x in spellings))
        spellings += [Spelling(symbol, symbol) for symbol in long]
    spellings.sort(key=lambda spelling: -len(spelling.written))
    groups = []
    for written, _, place in spellings:
        forms = {written} if written != written.lower() else {written, written.upper(), written.capitalize()}
        groups.append(place.pattern(f"({'|'.join(map(regex.escape, sorted(forms)))})"))
    return regex.compile("|".join(groups)), ["", *(spelling.symbols for spelling in spellings)]


def _without_strays(folded: str, alphabet: Alphabet) -> str:
    """The text with its strays marked, for another pass to remove."""
    if not _has_parts(alphabet):
        return folded
    return "".join(
        piece if piece in alphabet else _DROPPED if is_mark(piece) or piece in _STOPS else _LOST
        for piece in alphabet.split(folded)
    )


def check_fit(text: str, alphabet: Alphabet, where: str) -> None:
    """Refuse a text of which folding would leave nothing, or nothing like it. `where` names the text."""
    step, alphabet = max(1, len(text) // 5000), alphabet.unpacked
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


def is_readable(character: str) -> bool:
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
