"""Letter statistics: the commonest n-grams, initial letters, and entropy by order (Witten and Bell's Table 1)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from shannon_lab.corpus.orders import Order, check_order, order_entropies
from shannon_lab.corpus.suffix_order import CHUNK, Codes, SortedText, count_codes, sort_text
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.result import Result
from shannon_lab.text.alphabet import DERIVED
from shannon_lab.text.corpus_file import Corpus
from shannon_lab.text.units import SPACE, code_points, compact

LISTED_LENGTHS = 4


@dataclass(frozen=True, eq=False)
class Letters:
    """A text's symbols as numbers."""

    codes: Codes
    symbols: Sequence[str]
    """Those that occur, in code-point order: code 1 is the first."""
    alphabet_size: int | None
    """`None` where the symbols are simply those of the text."""

    def spell(self, start: int, length: int) -> str:
        return "".join(self.symbols[code - 1] for code in self.codes[start : start + length].tolist())


@dataclass(frozen=True)
class Frequent:
    text: str
    count: int
    share: float


@dataclass(frozen=True)
class LetterStatistics(Result):
    """A text's length in symbols, its entropy at each order, and its commonest n-grams."""

    symbols: int
    orders: list[Order]
    commonest: dict[int, list[Frequent]]
    """By length."""
    initials: list[Frequent]
    """The first letters of words, as shares of all words that start with a letter."""


def letters_of(corpus: Corpus, *, raw: bool = False) -> Letters:
    try:
        text = corpus.raw if raw else corpus.packed
    except LabError as error:
        raise LabError(f"{error} To count the characters as they stand, use --raw.") from None
    starts = range(0, len(text), CHUNK)
    is_present = np.zeros(0x110000, bool)
    for start in starts:
        is_present[np.flatnonzero(np.bincount(code_points(text[start : start + CHUNK])))] = True
    present = np.flatnonzero(is_present)
    numbers = np.cumsum(is_present, dtype=np.min_scalar_type(len(present)))
    codes = np.concatenate([numbers.take(code_points(text[start : start + CHUNK])) for start in starts])
    size = None if raw or corpus.alphabet.name == DERIVED else len(corpus.alphabet)
    symbols = "".join(map(chr, present.tolist()))
    return Letters(codes, symbols if raw else compact(list(map(corpus.alphabet.unpack, symbols))), size)


def letter_statistics(
    corpus: Corpus,
    *,
    raw: bool = False,
    max_order: int = 12,
    top: int = 10,
    held_out: bool = True,
    track: Track = untracked,
) -> LetterStatistics:
    """Count a text's n-grams, folded or `raw`. Order k has k symbols of context.

    Parameters
    ----------
    max_order, top
        The longest context, and how many n-grams of each length to list.
    held_out
        Also give each order's loss on text that was not counted.

    Returns
    -------
    LetterStatistics
        With the entropy at each order in `orders`.

    References
    ----------
    Witten and Bell, Source models for natural language text.

    Examples
    --------
    >>> lab.letter_statistics(lab.read_corpus("book.txt"), max_order=1).orders[-1].order
    1
    """
    check_order(max_order)
    letters = letters_of(corpus, raw=raw)
    if len(letters.symbols) < 2:
        raise LabError(
            f"{corpus.name} has only one symbol, so there is nothing to predict. Give a text with two or more."
        )
    text = sort_text(letters.codes, max(max_order + 1, LISTED_LENGTHS), track)
    orders = order_entropies(
        text, letters.alphabet_size or len(letters.symbols), max_order, held_out=held_out, track=track
    )
    commonest = commonest_grams(text, letters.spell, LISTED_LENGTHS, top)
    return LetterStatistics(len(text), orders, commonest, _initials(letters)[:top])


def commonest_grams(
    text: SortedText, spell: Callable[[int, int], str], longest: int, top: int
) -> dict[int, list[Frequent]]:
    """The `top` n-grams of each length. `spell` writes out the n-gram with a given start and length."""
    return {
        length: [
            Frequent(spell(start, length), count, count / (len(text) - length + 1))
            for start, count in text.commonest(length, top)
        ]
        for length in range(1, longest + 1)
    }


def _initials(letters: Letters) -> list[Frequent]:
    if SPACE not in letters.symbols:
        return []
    after_space = letters.codes[1:].compress(letters.codes[:-1] == letters.symbols.index(SPACE) + 1)
    counts = count_codes(np.append(after_space, letters.codes[0]))[1:].tolist()
    initials = {
        symbol: count
        for symbol, count in zip(letters.symbols, counts, strict=False)
        if count and symbol[0].isalpha()
    }
    words = sum(initials.values())
    return [
        Frequent(s, initials[s], initials[s] / words) for s in sorted(initials, key=lambda s: -initials[s])
    ]
