"""From answers as typed to the words that they count as."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from shannon_lab.analysis.cloze.spelling import Speller
from shannon_lab.analysis.cloze.vocabulary import vocabulary_of
from shannon_lab.text.alphabet import Alphabet

FOLDED, FIRST_WORD, JOINED, SPELLING = "case or punctuation", "first word", "joined", "spelling"
NO_WORD, CORRECTED = "no word", "corrected"
_BREAK = re.compile(r"[\s,;/—–、，；]+|--|\.{2,}")


class Cleaned(NamedTuple):
    key: str
    """What identifies the word. It is empty for an answer that does not count."""
    word: str
    reason: str
    """The largest change that was made, if any."""


class Cleaner:
    """Cleans one item's answers at a time. It is never given a true word."""

    def __init__(self, alphabet: Alphabet) -> None:
        self._vocabulary = vocabulary_of(alphabet)
        self._speller = Speller(self._vocabulary)
        self._words_of = cache(self._words)

    def clean(self, counts: Mapping[str, int], words: int = 1) -> dict[str, Cleaned]:
        """`counts` has each answer as typed. The first `words` words of it are taken."""
        split = {typed: self._words_of(typed) for typed in counts}
        whole = {parts[0].key for parts in split.values() if len(parts) == 1}
        cleaned = {typed: self._first(typed, parts, words, whole) for typed, parts in split.items()}
        by_key: Counter[str] = Counter()
        forms: Counter[tuple[str, str]] = Counter()
        for typed, (key, word, _) in cleaned.items():
            by_key[key] += counts[typed]
            forms[key, word] += counts[typed]
        del by_key[""]
        # One form stands for each word: the commonest, with its apostrophe if anyone gave that.
        form = dict(sorted(forms, key=lambda f: (_elides(f[1]), forms[f], f[1])))
        mended = self._speller.mended(by_key)
        for typed, (key, word, reason) in cleaned.items():
            if meant := mended.get(key):
                cleaned[typed] = Cleaned(meant, form.get(meant) or self._vocabulary.spelling(meant), SPELLING)
            elif form[key] != word:
                cleaned[typed] = Cleaned(key, form[key], reason or FOLDED)
        return cleaned

    def corrected(self, word: str) -> Cleaned:
        """An answer as the experimenter would have it counted."""
        return Cleaned(self._vocabulary.key(word), self._vocabulary.written(word), CORRECTED)

    def _words(self, typed: str) -> list[Cleaned]:
        words = filter(None, map(self._vocabulary.written, _BREAK.split(typed)))
        return [Cleaned(self._vocabulary.key(word), word, FOLDED * (word != typed)) for word in words]

    def _first(self, typed: str, parts: list[Cleaned], words: int, whole: set[str]) -> Cleaned:
        if len(parts) < 2:
            return parts[0] if parts else Cleaned("", "", NO_WORD)
        if len(parts) == 2 > words and self._is_one_word(parts[0].key, parts[1].key, whole):
            return Cleaned(parts[0].key + parts[1].key, parts[0].word + parts[1].word, JOINED)
        key, word = "".join(p.key for p in parts[:words]), " ".join(p.word for p in parts[:words])
        return Cleaned(key, word, FIRST_WORD if len(parts) > words else FOLDED * (word != typed))

    def _is_one_word(self, first: str, second: str, whole: set[str]) -> bool:
        """Such as `bee hive`, where others wrote `beehive`. `a lot` and `in to` stay two words."""
        listed = self._vocabulary.listed
        joined = listed.get(first + second, 0.0)
        by_chance = listed.get(first, 0.0) * listed.get(second, 0.0)
        return first + second in whole and joined >= 3 * by_chance


def _elides(word: str) -> bool:
    return "'" in word
