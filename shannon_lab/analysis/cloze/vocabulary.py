"""What counts as one word in a language, and how common each word is."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice

import numpy as np

from shannon_lab.errors import LabError
from shannon_lab.models.word_lists import bands_for
from shannon_lab.stats.intervals import Floats
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.folding import respelled
from shannon_lab.text.spellings import APOSTROPHES
from shannon_lab.text.units import SPACE

_UNLISTED_SHARE = 0.02
_WORD_ENDS = 0.15  # The chance of that after each letter of an unlisted word.
_COMMON_WORDS = 60_000
# The share of common words that must show a change of ending for it to be grammar.
_STEMS_OF_AN_ENDING = 0.002
_SAME_LETTER = {"ё": "е", "ş": "ș", "ţ": "ț"}
_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


class _Letters(dict[int, str]):
    """For `str.translate`. It keeps the digits and foreign letters that folding to an alphabet would lose."""

    def __init__(self, alphabet: Alphabet) -> None:
        super().__init__({ord("\n"): "\n"})
        self._alphabet = alphabet

    def __missing__(self, point: int) -> str:
        folded = self._alphabet.fold_character(chr(point))
        written = (unicodedata.normalize("NFKC", chr(point)) if folded is None else folded).casefold()
        self[point] = "".join(_SAME_LETTER.get(c, c) for c in written if _is_written(c))
        return self[point]


class Vocabulary:
    """A language's words by their keys. Get one from `vocabulary_of`."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._letters = _Letters(self._alphabet)
        self._casing = str.maketrans(dict(self._alphabet.replace))

    def key(self, word: str) -> str:
        """The same for two spellings that differ only in case, punctuation, spaces or the alphabet's own variants."""
        return self._keys(unicodedata.normalize("NFC", word)).replace("\n", "")

    def _keys(self, lines: str) -> str:
        return respelled(lines, self._alphabet).translate(self._letters)

    def written(self, word: str) -> str:
        """A word as tables give it: in lower case, with no punctuation at its ends."""
        word = unicodedata.normalize("NFC", word).translate(self._casing).lower().translate(_STRAIGHT)
        kept = [at for at, character in enumerate(word) if _is_written(character)]
        return SPACE.join(word[kept[0] : kept[-1] + 1].split()) if kept else ""

    @cached_property
    def listed(self) -> dict[str, float]:
        """Each listed word's share of running text, commonest first. Empty where the language has no list."""
        return self._list[0]

    def spelling(self, key: str) -> str:
        """How a listed word is most often written."""
        return self._list[1].get(key, key)

    @cached_property
    def _list(self) -> tuple[dict[str, float], dict[str, str]]:
        try:
            bands = bands_for(self._alphabet)
        except LabError:
            return {}, {}
        shares = np.repeat(10 ** (-np.arange(len(bands)) / 100), list(map(len, bands)))
        words = list(chain.from_iterable(bands))
        keys = self._keys("\n".join(words)).split("\n")
        listed: dict[str, float] = {}
        spellings = {}
        for key, word, share in zip(keys, words, (shares / shares.sum()).tolist(), strict=True):
            if key in listed:
                listed[key] += share
            elif key:
                listed[key] = share
                if word != key:
                    spellings[key] = word
        return listed, spellings

    def frequencies(self, keys: Sequence[str]) -> Floats:
        """A distribution over all strings: the list, and a little for any spelling at all."""
        listed, letters = self.listed, self._letter_shares
        other = _UNLISTED_SHARE if listed else 1.0
        chance = {
            c: (1 - _WORD_ENDS) * ((1 - other) * letters.get(c, 0.0) + other * _any_letter(c))
            for c in set("".join(keys))
        }
        spelled = np.array([math.prod(map(chance.__getitem__, key)) for key in keys])
        unlisted: Floats = np.maximum(_WORD_ENDS / (1 - _WORD_ENDS) * spelled, 1e-200)
        if not listed:
            return unlisted
        known: Floats = np.array([listed.get(key, 0.0) for key in keys])
        return (1 - _UNLISTED_SHARE) * known + _UNLISTED_SHARE * unlisted

    def common_words_like(self, key: str) -> list[str]:
        """The common words with the same first letter."""
        return self._by_first_letter.get(key[0], [])

    def is_inflection(self, first: str, second: str) -> bool:
        """Whether two words differ as many of the language's do in their endings, like a plural or a tense."""
        shared = next((n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
        stem = min(len(first), len(second)) if shared is None else shared
        ours, theirs = first[stem:], second[stem:]
        if stem < 2 or max(len(ours), len(theirs)) > 3:
            return False
        if not self.listed:
            return True
        stems = self._stems
        return len(stems[ours] & stems[theirs]) > _STEMS_OF_AN_ENDING * len(stems[""])

    @cached_property
    def _common(self) -> list[str]:
        return list(filter(str.isalpha, islice(self.listed, _COMMON_WORDS)))

    @cached_property
    def _by_first_letter(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self._common:
            words[word[0]].append(word)
        return words

    @cached_property
    def _stems(self) -> defaultdict[str, set[str]]:
        """The stems that take each ending. Short ones are left out, since many of them match by chance."""
        stems = defaultdict(set)
        for word in self._common[: _COMMON_WORDS // 2]:
            for cut in range(max(5, len(word) - 3), len(word) + 1):
                stems[word[cut:]].add(word[:cut])
        return stems

    @cached_property
    def _letter_shares(self) -> dict[str, float]:
        counts = Counter("".join(islice(self.listed, 20_000)))
        total = counts.total()
        return {letter: count / total for letter, count in counts.items()}


def _is_written(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def _any_letter(letter: str) -> float:
    """A distribution over all code points, for a language with no list."""
    return 0.7 / 26 if "a" <= letter <= "z" else 0.25 / 0x2000 if letter < "\u2000" else 0.05 / 0x110000


@lru_cache(maxsize=2)
def vocabulary_of(alphabet: Alphabet) -> Vocabulary:
    return Vocabulary(alphabet)
