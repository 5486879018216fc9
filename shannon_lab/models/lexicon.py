"""A language's words with their frequencies, folded to an alphabet."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError
from shannon_lab.models.blocks import blocks
from shannon_lab.models.contexts import LONGEST_CONTEXT, Places, Reach, Stretch, spread, symbol_mask
from shannon_lab.models.tally import Tally
from shannon_lab.models.word_lists import bands_for
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.folding import respelled
from shannon_lab.text.units import SPACE

WORD_SO_FAR = Reach(LONGEST_CONTEXT, words=0)
_UNSPELLABLE = "\0"
_MOST_WORDS = 350_000
_COMMON_WORDS = 30_000
_SYMBOLS_AT_ONCE = 60_000
_WORDS_AT_ONCE = 5000
_WHOLE = 1e12  # Weights are whole numbers, so that a difference of their running sums is exact.


class Lexicon:
    """Words over `alphabet`, whose space marks the end of a word. In reverse, each is spelled backwards."""

    def __init__(self, words: str, frequencies: NDArray[np.float64], alphabet: Alphabet) -> None:
        """The words come commonest first, with spaces between. One may come twice, as `its` and `it's` do."""
        self.alphabet = alphabet
        self._weights = np.ceil(frequencies / frequencies.sum() * _WHOLE).astype(np.int64)
        self.total = int(self._weights.sum())
        self._text = SPACE + words + SPACE
        self._codes = np.empty(len(self._text), np.min_scalar_type(len(alphabet)))
        for start, stop in blocks(0, len(self._text), _SYMBOLS_AT_ONCE):
            self._codes[start:stop] = alphabet.encode(self._text[start:stop])
        self._starts = np.flatnonzero(self._codes == alphabet.index[SPACE]) + 1
        self.continuations_anywhere = lru_cache(maxsize=1024)(self._continuations_anywhere)
        self._places_after = lru_cache(maxsize=4096)(self._find_places_after)

    def __len__(self) -> int:
        return len(self._weights)

    @cached_property
    def frequencies(self) -> dict[str, float]:
        """Each word's share of running text, commonest first."""
        return self._summed(range(len(self)), self.total)

    @cached_property
    def continuations(self) -> Tally:
        """The weight of the words that begin with each `WORD_SO_FAR` and go on with each symbol."""
        starts, mask, parts = self._starts, symbol_mask(self.alphabet), []
        # Words that begin alike are taken together, so that little is left to merge and little memory is used.
        order = np.lexsort((self._codes[starts[:-1] + 1], self._codes[starts[:-1]]))
        for first, last in blocks(0, len(self), _WORDS_AT_ONCE):
            numbers = order[first:last]
            word, places = spread(starts[numbers], starts[numbers + 1])
            stretch = Stretch(self.alphabet, self._codes[np.append(0, places)].astype(np.int32), earlier=1)
            parts.append(Tally.weighted(stretch.keys(WORD_SO_FAR), self._weights[numbers].take(word), mask))
        keys, weights = np.concatenate([p.keys for p in parts]), np.concatenate([p.counts for p in parts])
        parts.clear()
        return Tally.weighted(keys, weights, mask)

    def listing(self, count: int) -> str:
        """The commonest words, each between spaces."""
        return self._text[: self._starts[min(count, len(self))]]

    def _continuations_anywhere(self, letters: str) -> NDArray[np.float64]:
        """The weight of each symbol after these letters, wherever in a word they stand."""
        places, weights = self._places_after(letters), self._common_weights
        return np.bincount(self._codes[places], weights[places - 1], len(self.alphabet)).astype(np.float64)

    def commonest(self, prefix: str, count: int) -> list[tuple[str, float]]:
        """The commonest words that begin with `prefix`, each with its share of those that do."""
        if not all(symbol in self.alphabet and symbol != SPACE for symbol in prefix):
            return []
        numbers = np.arange(len(self))
        for offset, code in enumerate(self.alphabet.encode(prefix)):
            numbers = numbers[self._codes[self._starts[numbers] + offset] == code]
        shares = self._summed(numbers[:_COMMON_WORDS].tolist(), int(self._weights[numbers].sum()))
        return sorted(shares.items(), key=lambda entry: -entry[1])[:count]

    def _summed(self, numbers: Iterable[int], total: int) -> dict[str, float]:
        shares: defaultdict[str, float] = defaultdict(float)
        for number in numbers:
            word = self._text[self._starts.item(number) : self._starts.item(number + 1) - 1]
            shares[word] += self._weights.item(number) / total
        return dict(shares)

    @cached_property
    def _common_weights(self) -> NDArray[np.int64]:
        return np.repeat(self._weights[:_COMMON_WORDS], np.diff(self._starts[: _COMMON_WORDS + 1]))

    def _find_places_after(self, letters: str) -> Places:
        if not letters:
            return np.arange(1, len(self._common_weights) + 1)
        places = self._places_after(letters[:-1])
        following: Places = places[self._codes[places] == self.alphabet.index[letters[-1]]] + 1
        return following


def _spelling_alphabet(alphabet: Alphabet) -> Alphabet:
    """The alphabet's lower-case letters and a space: what words are spelled in."""
    if (own := alphabet.unpacked) is not alphabet.packed:
        return replace(own, symbols=list(dict.fromkeys([*own.symbols, SPACE]))).packed
    lowered = (
        s.lower()[0] for s in alphabet.characters + SPACE if s.isalpha() or s == SPACE or not s.isascii()
    )
    letters = "".join(dict.fromkeys(lowered))
    spellings = tuple(spelling for spelling in alphabet.spellings if set(spelling.symbols) <= set(letters))
    return replace(alphabet, symbols=letters, spellings=spellings)


@lru_cache(maxsize=4)
def lexicon_for(alphabet: Alphabet, reverse: bool = False) -> Lexicon:
    """wordfreq's list for the alphabet's language, less the words that it cannot spell."""
    letters = _spelling_alphabet(alphabet)
    outside = re.compile(f"[^\n{re.escape(letters.characters.replace(SPACE, ''))}]")

    @cache
    def spelling(character: str) -> str:
        folded = letters.fold_character(character)
        return _UNSPELLABLE if folded is None or SPACE in folded else folded

    words: list[str] = []
    sizes = []
    for band in bands_for(alphabet.unpacked):
        packed = letters.pack(respelled("\n".join(band), letters))
        folded = outside.sub(lambda found: spelling(found[0]), packed)
        spelled = folded[:: -1 if reverse else 1].split("\n")
        kept = [word for word in spelled if word and _UNSPELLABLE not in word]
        words += [SPACE.join(kept)] if kept else []
        sizes.append(len(kept))
        if sum(sizes) > _MOST_WORDS:
            break
    if not words:
        raise LabError(
            f"The alphabet {alphabet.name!r} spells no word of the language {alphabet.language!r}."
        )
    return Lexicon(SPACE.join(words), np.repeat(10 ** (-np.arange(len(sizes)) / 100), sizes), letters)
