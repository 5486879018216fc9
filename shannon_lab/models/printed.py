"""A model of letters, widened to an alphabet with capitals, digits and punctuation."""

import re

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.blocks import BlockModel, blocks, true_column
from shannon_lab.models.contexts import LONGEST_CONTEXT, Reach, Stretch
from shannon_lab.models.evidence import gather
from shannon_lab.models.protocol import Probabilities
from shannon_lab.models.tally import Tally
from shannon_lab.models.timeline import RECENT
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE

_PRIOR_WEIGHT = 4.0
_USUAL_MARKS = {SPACE: 300.0, ",": 20.0, ".": 20.0, '"': 6.0, "'": 6.0, "-": 4.0}
_ROWS_AT_ONCE = 20_000


class PrintedModel(BlockModel):
    """The letter model says which letter comes and when a word ends. Case and marks are learned from the context."""

    def __init__(self, letters: BlockModel, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self._letters = letters
        letter = {s: s.lower()[0] if s.lower()[0] in letters.alphabet else SPACE for s in alphabet.symbols}
        marks = [symbol for symbol in alphabet.symbols if letter[symbol] == SPACE]
        shape = {s: s if letter[s] == SPACE else "a" if s == letter[s] else "A" for s in alphabet.symbols}
        self._shapes = Alphabet("shapes", alphabet.language, "aA" + "".join(marks))
        self._to_letters, self._to_shapes = str.maketrans(letter), str.maketrans(shape)
        self._letter_column = letters.alphabet.encode("".join(letter.values()))
        self._shape_column = self._shapes.encode("".join(shape.values()))
        usual = np.array([_USUAL_MARKS.get(mark, 0.3) for mark in marks])
        self._usual_marks = usual / usual.sum()

    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        parts = []
        for first, last in blocks(start, stop, _ROWS_AT_ONCE):
            found = self._rows(text[max(0, first - RECENT - 2) : first], text[first:last])
            parts.append(
                found if rows else true_column(found, self.alphabet.encode(text[first:last]))[:, None]
            )
        return np.concatenate(parts)

    def _rows(self, context: str, text: str) -> Probabilities:
        shapes = (context + text).translate(self._to_shapes)
        before = np.array(list((". " + shapes)[len(context) : -1]))
        earlier, last = before[:-1], before[1:]
        in_word = (last == "a") | (last == "A")
        [seen] = gather(
            [Tally.empty()], (Reach(2),), Stretch.of(self._shapes, shapes), len(context), rows=True
        )
        small, capitals, marks = seen.recent_counts[:, 0], seen.recent_counts[:, 1], seen.recent_counts[:, 2:]

        new_sentence = np.isin(earlier, list(".?!")) & (last == SPACE)
        usual_capital = np.select([new_sentence, in_word], [0.9, 0.01], 0.1)
        capital = (capitals + _PRIOR_WEIGHT * usual_capital) / (small + capitals + _PRIOR_WEIGHT)
        marks = marks + _PRIOR_WEIGHT * self._usual_marks
        by_shape = np.column_stack((1 - capital, capital, marks / marks.sum(axis=1, keepdims=True)))

        is_mark = self._shape_column >= 2
        letter_rows = self._letter_rows(context, text, in_word | ~is_mark[self.alphabet.encode(text)])
        rows = by_shape[:, self._shape_column]
        letters = rows * letter_rows[:, self._letter_column] * ~is_mark
        letters /= letters.sum(axis=1, keepdims=True)
        if not is_mark.any():
            return np.asarray(letters)
        usual_mark = np.where(last == SPACE, 0.03, 0.8)
        total = seen.recent_total[:, 0]
        mark_again = (total - small - capitals + _PRIOR_WEIGHT * usual_mark) / (total + _PRIOR_WEIGHT)
        mark = np.where(in_word, letter_rows[:, self._letters.alphabet.index[SPACE]], mark_again)[:, None]
        return np.asarray((1 - mark) * letters + mark * rows * is_mark)

    def _letter_rows(self, context: str, text: str, advances: NDArray[np.bool_]) -> Probabilities:
        """The letter model's row at each position. It reads a run of marks as one space."""
        known, whole = (
            re.sub(" +", SPACE, part.translate(self._to_letters)) for part in (context, context + text)
        )
        advances[0] |= not context
        # One row more than there are letters, for marks that follow the last word.
        rows = self._letters.predict(
            known[-LONGEST_CONTEXT:], whole[len(known) :] + self._letters.alphabet.symbols[0]
        )
        return np.asarray(rows[np.cumsum(advances) - advances])
