"""A language's words with their frequencies, folded and sorted so that a prefix is a range."""

from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import SPACE, Alphabet

_PAST_ALL_SYMBOLS = "\U0010ffff"
_UNSPELLABLE = "\0"
UNSPACED_LANGUAGES = ("zh", "ja")


class Lexicon:
    """Words over `alphabet`, whose space marks the end of a word. In reverse, each is spelled backwards."""

    def __init__(self, frequencies: dict[str, float], alphabet: Alphabet) -> None:
        """`frequencies` comes commonest first."""
        self.alphabet = alphabet
        self.frequencies = frequencies
        self._words = sorted(frequencies)
        self._weights = np.fromiter(map(frequencies.__getitem__, self._words), np.float64, len(self._words))
        self._weights /= self._weights.sum()
        self._below = np.concatenate(([0.0], np.cumsum(self._weights)))

    def continuations(self, prefix: str) -> NDArray[np.float64]:
        """For each symbol, the share of running words that begin with `prefix` and go on with it."""
        shares = np.zeros(len(self.alphabet))
        at, stop = self._range(prefix)
        while at < stop:
            symbol = self._words[at][len(prefix) : len(prefix) + 1]
            end = (
                bisect_left(self._words, prefix + symbol + _PAST_ALL_SYMBOLS, at, stop) if symbol else at + 1
            )
            shares[self.alphabet.index[symbol or SPACE]] = self._below[end] - self._below[at]
            at = end
        return shares

    def commonest(self, prefix: str, count: int) -> list[tuple[str, float]]:
        """The commonest words that begin with `prefix`, each with its share of those that do."""
        start, stop = self._range(prefix)
        weights = self._weights[start:stop]
        total = weights.sum()
        return [
            (self._words[start + i], weights[i] / total) for i in np.argsort(-weights, kind="stable")[:count]
        ]

    def _range(self, prefix: str) -> tuple[int, int]:
        return bisect_left(self._words, prefix), bisect_left(self._words, prefix + _PAST_ALL_SYMBOLS)


def letters_of(alphabet: Alphabet) -> Alphabet:
    """The alphabet's lower-case letters and a space: what words are spelled in."""
    letters = dict.fromkeys(s.lower()[0] for s in alphabet.symbols if s.isalpha() or not s.isascii())
    return Alphabet(alphabet.name, alphabet.language, "".join(letters) + SPACE, alphabet.replace)


@lru_cache(maxsize=4)
def lexicon_for(alphabet: Alphabet, reverse: bool = False) -> Lexicon:
    """wordfreq's list for the alphabet's language, less the words that it cannot spell."""
    import wordfreq

    letters = letters_of(alphabet)
    if alphabet.language not in wordfreq.available_languages():
        raise LabError(f"There is no word list for the language {alphabet.language!r}.")
    # wordfreq keeps words in bands of equal frequency, one centibel apart.
    bands = wordfreq.get_frequency_list(alphabet.language)
    joined = ["\n".join(band) for band in bands]
    spelling = {ord(c): letters.fold_character(c) for c in set("".join(joined)) - {"\n"}}
    table = {point: _UNSPELLABLE if s in (None, SPACE) else s for point, s in spelling.items()}
    frequencies: defaultdict[str, float] = defaultdict(float)
    for centibels, band in enumerate(joined):
        frequency = 10 ** (-centibels / 100)
        if alphabet.language == "de" and "ß" in alphabet:
            band = _with_sharp_s(band)
        for word in band.translate(table)[:: -1 if reverse else 1].split("\n"):
            if word and _UNSPELLABLE not in word:
                frequencies[word] += frequency
    if not frequencies:
        raise LabError(
            f"The alphabet {alphabet.name!r} spells no word of the language {alphabet.language!r}."
        )
    return Lexicon(dict(frequencies), letters)


def _with_sharp_s(band: str) -> str:
    """wordfreq writes ß as ss and so cannot tell them apart. Offer both spellings."""
    return "\n".join([band, *(word.replace("ss", "ß") for word in band.split("\n") if "ss" in word)])
