"""`words`: Shannon's word model. Words are drawn independently by frequency, or spelled out letter by letter."""

import itertools
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.lexicon import UNSPACED_LANGUAGES, Lexicon
from shannon_lab.models.protocol import Model
from shannon_lab.text.alphabet import SPACE, Alphabet

_UNKNOWN_WORDS = 0.02
_SPELLING_ORDER = 3
_SPELLING_SAMPLE = 60_000
_PAUSE_AFTER_WORD = 0.25  # In scripts without spaces, a folded space stands for punctuation.
_MOST_READINGS = 12
_USEFUL_CONTEXT = 48
_FLOOR = 1e-6


class _Reading(NamedTuple):
    """One idea of where the present word began, and its weight as a listed word and as an unknown one."""

    prefix: str
    listed: float
    unknown: float


def _new_word(weight: float) -> _Reading:
    return _Reading("", weight * (1 - _UNKNOWN_WORDS), weight * _UNKNOWN_WORDS)


class WordModel(Model):
    """Predicts lower-case letters and perhaps the space. Where no space marks words off, it sums over readings."""

    def __init__(self, lexicon: Lexicon, *, with_space: bool = True) -> None:
        letters = lexicon.alphabet
        self.alphabet = (
            letters if with_space else Alphabet(letters.name, letters.language, letters.symbols[:-1])
        )
        self._letters = letters
        self._space_after_word = with_space * (
            _PAUSE_AFTER_WORD if letters.language in UNSPACED_LANGUAGES else 1.0
        )
        self._sample = letters.encode(
            SPACE.join(["", *itertools.islice(lexicon.frequencies, _SPELLING_SAMPLE), ""])
        )
        cached = lru_cache(maxsize=max(256, 2_000_000 // len(letters)))
        self._listed = cached(lexicon.continuations)
        self._spelled = cached(self._spelling)
        self._places_after = lru_cache(maxsize=4096)(self._find_places)

    def predict(self, context: str, text: str) -> NDArray[np.float64]:
        context = context[-_USEFUL_CONTEXT:]
        size = len(self.alphabet)
        rows = np.empty((len(context) + len(text), size))
        readings = [_new_word(1.0)]
        for row, symbol in zip(rows, context + text, strict=True):
            weights = np.sum([self._next(reading) for reading in readings], axis=0)
            ended = weights[-1]
            if ended and self._space_after_word < 1:
                readings.append(_new_word(ended * (1 - self._space_after_word)))
                weights += self._next(readings[-1])
            weights[-1] = ended * self._space_after_word
            row[:] = weights[:size] / weights.sum()
            readings = [_new_word(1.0)] if symbol == SPACE else self._extended(readings, symbol, weights)
        return rows[len(context) :] * (1 - _FLOOR) + _FLOOR / size

    def _next(self, reading: _Reading) -> NDArray[np.float64]:
        """The weight of each next letter, and last of the word's end."""
        weights = reading.unknown * self._spelled(_spelling_context(reading.prefix))
        return weights + reading.listed * self._listed(reading.prefix) if reading.listed else weights

    def _extended(
        self, readings: list[_Reading], symbol: str, weights: NDArray[np.float64]
    ) -> list[_Reading]:
        number = self._letters.index[symbol]
        scored = []
        for prefix, listed, unknown in readings:
            share = self._listed(prefix)[number] if listed else 0.0
            unknown *= self._spelled(_spelling_context(prefix))[number] / weights[number]
            listed = listed / weights[number] if share else 0.0
            # Off the list, only the last few letters matter.
            longer = prefix + symbol if share else (prefix + symbol)[-_SPELLING_ORDER:]
            scored.append((listed * share + unknown, _Reading(longer, listed, unknown)))
        return [reading for _, reading in sorted(scored, reverse=True)[:_MOST_READINGS]]

    def _spelling(self, context: str) -> NDArray[np.float64]:
        """Letter statistics of the listed words, with Witten-Bell interpolation."""
        size = len(self._letters)
        shorter = self._spelled(context[1:]) if context else np.full(size, 1 / size)
        counts = np.bincount(self._sample[self._places_after(context)], minlength=size)
        escapes = max(1, int(np.count_nonzero(counts)))
        shares: NDArray[np.float64] = (counts + escapes * shorter) / (counts.sum() + escapes)
        if context == SPACE:
            shares[-1] = 0  # No word is empty.
            shares /= shares.sum()
        return shares

    def _find_places(self, context: str) -> NDArray[np.intp]:
        if not context:
            return np.arange(_SPELLING_ORDER, len(self._sample))
        places = self._places_after(context[1:])
        matching: NDArray[np.intp] = places[
            self._sample[places - len(context)] == self._letters.index[context[0]]
        ]
        return matching


def _spelling_context(prefix: str) -> str:
    return (SPACE + prefix)[-_SPELLING_ORDER:]
