"""A model of letters, widened to an alphabet with capitals, digits and punctuation."""

import re
from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.protocol import Model
from shannon_lab.text.alphabet import SPACE, Alphabet

_CONTEXT_LEARNED = 20_000
_PRIOR_WEIGHT = 4.0
_USUAL_MARKS = {SPACE: 300.0, ",": 20.0, ".": 20.0, '"': 6.0, "'": 6.0, "-": 4.0}


class PrintedModel(Model):
    """The letter model says which letter comes and when a word ends. Case and marks are learned from the context."""

    def __init__(self, letters: Model, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self._letters = letters
        self._letter = {
            s: s.lower()[0] if s.lower()[0] in letters.alphabet else SPACE for s in alphabet.symbols
        }
        self._column = letters.alphabet.encode("".join(self._letter.values()))
        self._is_mark = np.array([letter == SPACE for letter in self._letter.values()])
        self._is_capital = (
            np.array([symbol != self._letter[symbol] for symbol in alphabet.symbols]) & ~self._is_mark
        )
        self._usual_marks = np.array([_USUAL_MARKS.get(s, 0.3) for s in alphabet.symbols]) * self._is_mark

    def predict(self, context: str, text: str) -> NDArray[np.float64]:
        context = context[-_CONTEXT_LEARNED:]
        known = self._as_letters(context)
        # One row more than there are letters, for marks that follow the last word.
        letter_rows = self._letters.predict(known, self._as_letters(context + text)[len(known) :] + SPACE)
        rows = np.empty((len(text), len(self.alphabet)))
        followers: defaultdict[str, Counter[str]] = defaultdict(Counter)
        shapes, letter_row = ". ", 0
        for at, symbol in enumerate(context + text, -len(context)):
            in_word = shapes[-1] in "aA"
            if at >= 0:
                rows[at] = self._row(letter_rows[letter_row], followers[shapes], shapes)
                letter_row += in_word or self._letter[symbol] != SPACE
            followers[shapes][self._shape(symbol)] += 1
            shapes = shapes[-1] + self._shape(symbol)
        return rows

    def _as_letters(self, text: str) -> str:
        return re.sub(" +", SPACE, "".join(map(self._letter.__getitem__, text))).lstrip()

    def _shape(self, symbol: str) -> str:
        return symbol if self._letter[symbol] == SPACE else "a" if symbol == self._letter[symbol] else "A"

    def _row(self, letter_row: NDArray[np.float64], seen: Counter[str], shapes: str) -> NDArray[np.float64]:
        letters_seen = seen["a"] + seen["A"]
        marks = np.array([seen[symbol] for symbol in self.alphabet.symbols]) * self._is_mark
        usual_capital = 0.9 if shapes in (". ", "? ", "! ") else 0.01 if shapes[-1] in "aA" else 0.1
        capital = (seen["A"] + _PRIOR_WEIGHT * usual_capital) / (letters_seen + _PRIOR_WEIGHT)
        letters = letter_row[self._column] * np.where(self._is_capital, capital, 1 - capital) * ~self._is_mark
        if not self._is_mark.any():
            return np.asarray(letters / letters.sum())
        if shapes[-1] in "aA":
            mark = letter_row[-1]
        else:
            usual_mark = 0.03 if shapes[-1] == SPACE else 0.8
            mark = (marks.sum() + _PRIOR_WEIGHT * usual_mark) / (seen.total() + _PRIOR_WEIGHT)
        marks = marks + _PRIOR_WEIGHT * self._usual_marks / self._usual_marks.sum()
        return np.asarray((1 - mark) * letters / letters.sum() + mark * marks / marks.sum())
