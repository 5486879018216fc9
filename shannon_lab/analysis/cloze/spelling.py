"""Mending a misspelt answer, from the language's words and the other answers to its item. Never from the target."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from itertools import product
from math import exp, log10

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from shannon_lab.analysis.cloze.vocabulary import Vocabulary
from shannon_lab.text.units import UNSPACED

_SHORTEST, _LONGEST = 3, 40
_MOST_NEIGHBOURS = 200
_CHANCE_TO_MEND = 0.4
# Shares of running text. Word lists hold misspellings too, so being listed does not make a string a word.
_UNLISTED, _PERHAPS_A_WORD, _LIKELY_A_WORD, _NEVER_A_SLIP = 5e-9, 3e-7, 2e-6, 1e-4
# Where a character is a syllable or a word, one edit makes another word.
_NOT_SPELLED = regex.compile(rf"{UNSPACED}|\p{{Hangul}}|\d")
_UMLAUTS, _MOST_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü"}, 4
_ALIKE = str.maketrans("eiouykqzаеиоуыэюяіє", "aaaaaccsaaaaaaaaaaa")


class Speller:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._listed = vocabulary, vocabulary.listed
        # What a short list lacks may well be a word.
        self._unlisted = max(_UNLISTED, min(self._listed.values(), default=_LIKELY_A_WORD) / 2)
        self._listed_near: dict[str, list[str]] = {}

    def mended(self, counts: Mapping[str, int]) -> dict[str, str]:
        """For the answers to one item, by their keys: what each misspelt one was meant to be."""
        commonest = sorted(counts, key=lambda word: (-counts[word], word))[:_MOST_NEIGHBOURS]
        found = {word: meant for word in counts if (meant := self._meant(word, counts, commonest))}
        # Each step goes to a commoner word, so a chain of them ends.
        for word in found:
            while found[word] in found:
                found[word] = found[found[word]]
        return found

    def _meant(self, word: str, counts: Mapping[str, int], others: list[str]) -> str | None:
        own = self._listed.get(word, 0.0)
        if own > _NEVER_A_SLIP or not _SHORTEST <= len(word) <= _LONGEST:
            return None
        if marked := self._with_umlauts(word):
            return marked
        candidates = set(_near(word, others))
        if own < _PERHAPS_A_WORD:
            if word not in self._listed_near:
                self._listed_near[word] = _near(word, self._vocabulary.common_words_like(word))
            candidates.update(self._listed_near[word])
        candidates.discard(word)
        odds = {c: self._odds(word, c, counts) for c in sorted(candidates) if self._may_mean(word, c, counts)}
        best = max(odds, key=odds.__getitem__, default=None)
        return best if best and odds[best] > _CHANCE_TO_MEND * (1 + sum(odds.values())) else None

    def _with_umlauts(self, word: str) -> str | None:
        """On a keyboard that lacks them, people write `ae`, `oe` and `ue`."""
        parts = re.split("([aou]e)", word, maxsplit=_MOST_UMLAUTS)
        ways = map("".join, product(*({part, _UMLAUTS.get(part, part)} for part in parts)))
        share, meant = max((self._listed.get(way, 0.0), way) for way in ways)
        return meant if share > 10 * self._listed.get(word, 0.0) else None

    def _may_mean(self, word: str, meant: str, counts: Mapping[str, int]) -> bool:
        """Plurals, tenses and real words that merely look alike stay apart, however many gave the other."""
        own, theirs, given = self._listed.get(word, 0.0), self._listed.get(meant, 0.0), counts.get(meant, 0)
        if (theirs, given) <= (own, counts[word]) or (own > 5 * _LIKELY_A_WORD and (word + meant).isascii()):
            return False
        if _NOT_SPELLED.search(word + meant):
            return False
        if _bare(word) == _bare(meant):
            return own < 0.1 * theirs or (not own and word == _bare(word))
        if not theirs and (len(word) < 5 or given < 5 * counts[word] or OSA.distance(word, meant) > 1):
            return False
        sounds_alike = _sound(word) == _sound(meant) and own < _LIKELY_A_WORD
        if own > _PERHAPS_A_WORD and not (own < min(0.03 * theirs, 5 * _LIKELY_A_WORD) or sounds_alike):
            return False
        is_a_form = max(own, self._unlisted) > _PERHAPS_A_WORD / 3 or not theirs or len(word) > len(meant)
        return not (is_a_form and self._vocabulary.is_inflection(word, meant))

    def _odds(self, word: str, meant: str, counts: Mapping[str, int]) -> float:
        """Of a slip, against the word as typed.

        The weights are rounded from a logit fitted to half of the corrections of Peelle et al. (2020), but for
        that on repeats, which those data do not record.
        """
        own, theirs = (log10(self._listed.get(w, self._unlisted) / _UNLISTED) for w in (word, meant))
        given = counts.get(meant, 0)
        is_swap = sorted(_bare(word)) == sorted(_bare(meant))
        return exp(
            -1.7
            - 2.1 * OSA.distance(_bare(word), _bare(meant))
            - 1.1 * OSA.distance(_sound(word), _sound(meant))
            + (0.6 if is_swap else -0.7 * (len(word) == len(meant)))
            + 3.7 * log10(len(word))
            + 0.3 * theirs
            + (2.0 + 2.3 * log10(given + 1) - 1.1 * own if given else -2.0 * own)
            - (5 if word in self._listed else 2) * log10(counts[word])
        )


def _near(word: str, words: list[str]) -> list[str]:
    reach = 1 if len(word) < 4 else 2 if len(word) < 8 else 3
    return [hit[0] for hit in process.extract(word, words, scorer=OSA.distance, score_cutoff=reach, limit=30)]


@lru_cache(maxsize=1 << 16)
def _bare(word: str) -> str:
    """Without accents, which many keyboards lack."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


@lru_cache(maxsize=1 << 16)
def _sound(word: str) -> str:
    """Without what spellers most often get wrong: which vowel, and whether a letter is doubled."""
    return re.sub(r"(.)\1+", r"\1", _bare(word).translate(_ALIKE))
