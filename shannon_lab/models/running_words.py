"""`words` for text in which nothing marks words off: it sums over every way of dividing the text into words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.blocks import BlockModel
from shannon_lab.models.contexts import Places, Reach, Stretch
from shannon_lab.models.lexicon import Lexicon
from shannon_lab.models.protocol import Probabilities
from shannon_lab.models.words import UNKNOWN_WORDS
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE

_PAUSE_AFTER_WORD = 0.25  # In scripts without spaces, a folded space stands for punctuation.
_PAUSE_AFTER_PAUSE = 1e-6
_LONGEST_WORD = 24
_USEFUL_CONTEXT = 48


class _Readings(NamedTuple):
    """For one length n: the positions whose last n letters begin a listed word, and those words' frequencies."""

    at: Places
    going_on: Probabilities
    """The frequency of the words that go on with each symbol, or only with the true one."""
    unfinished: Probabilities
    finished: Probabilities


class RunningWordModel(BlockModel):
    """A word that is not listed is read as so many words of one letter."""

    def __init__(self, lexicon: Lexicon, alphabet: Alphabet) -> None:
        """`alphabet` is the lexicon's, perhaps without its last symbol, the space."""
        self.alphabet = alphabet
        self._letters = lexicon.alphabet
        self._space = self._letters.index[SPACE]
        self._listed = lexicon.continuations
        self._scale = (1 - UNKNOWN_WORDS) / lexicon.total
        seen = np.sqrt(
            np.bincount(self._letters.encode(lexicon.listing(len(lexicon))), minlength=len(self._letters)) + 1
        )
        seen[self._space] = 0
        self._unknown = UNKNOWN_WORDS * seen / seen.sum()

    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        first = max(text.rfind(SPACE, max(0, start - _USEFUL_CONTEXT), start) + 1, start - _USEFUL_CONTEXT, 0)
        stretch = Stretch.of(self._letters, text, first, stop)
        codes, is_space = stretch.codes, stretch.codes == self._space
        run = np.minimum(stretch.letters_before, np.arange(len(stretch)))
        pause = np.where(run > 0, _PAUSE_AFTER_WORD, _PAUSE_AFTER_PAUSE) * (SPACE in self.alphabet)
        readings = self._readings(stretch, run, rows=rows)
        boundary = self._log_boundaries(
            readings, np.where(is_space, 1.0, (1 - pause) * self._unknown[codes]), pause
        )

        # Each reading is weighed against the one in which a word ends here.
        shares = (1 - pause)[:, None] * (self._unknown if rows else self._unknown[codes, None])
        totals = pause + (1 - pause) * UNKNOWN_WORDS
        for length, (at, going_on, unfinished, _) in enumerate(readings):
            weights = np.exp(boundary[at - length] - boundary[at]) * (1 - pause[at - length])
            shares[at] += weights[:, None] * going_on
            totals[at] += weights * unfinished
        if rows:
            shares[:, self._space] = pause
        else:
            shares[is_space, 0] = pause[is_space]
        normalised: Probabilities = shares / totals[:, None]
        return normalised[start - first :, : len(self.alphabet)]

    def _readings(self, stretch: Stretch, run: Places, *, rows: bool) -> list[_Readings]:
        """One for each length of the word so far, from 0."""
        readings: list[_Readings] = []
        at = np.arange(len(stretch))
        while len(at) and len(readings) <= _LONGEST_WORD:
            keys = stretch.keys(Reach(len(readings)), at)
            lowest, highest, counts = self._listed.look_up(keys, stretch, rows=rows)
            ends = keys & ~stretch.mask | np.uint64(self._space)
            finished = self._listed.look_up(ends, stretch, rows=False).counts[:, 0]
            unfinished = self._listed.totals(lowest, highest) - finished
            readings.append(
                _Readings(at, *(weights * self._scale for weights in (counts, unfinished, finished)))
            )
            matched = counts[np.arange(len(at)), stretch.codes[at] if rows else 0] > 0
            at = at[matched & (at + 1 < len(stretch))] + 1
            at = at[run[at] >= len(readings)]
        return readings

    @staticmethod
    def _log_boundaries(
        readings: list[_Readings], as_single: Probabilities, pause: Probabilities
    ) -> NDArray[np.float64]:
        """For each position, the log probability of the text before it with a word ending there."""
        ending = np.zeros((len(as_single), max(len(readings), 2)))
        ending[0, 1], ending[1:, 1] = 1.0, as_single[:-1]
        longest = np.ones(len(as_single), np.intp)
        for length, (at, _, _, finished) in enumerate(readings[1:], 1):
            ending[at, length] += finished * (1 - pause[at - length])
            longest[at[finished > 0]] = length
        # Each boundary's probability over that of the one before, which cannot underflow.
        ratios = ending[:, 1].tolist()
        several = np.flatnonzero(longest > 1)
        chances = iter(
            ending[several, ::-1][np.arange(ending.shape[1])[::-1] <= longest[several, None]].tolist()
        )
        for position, length in zip(several.tolist(), longest[several].tolist(), strict=True):
            ratio = next(chances)
            for earlier in ratios[position - length + 1 : position]:
                ratio = ratio / earlier + next(chances)
            ratios[position] = ratio + next(chances)  # The last is the empty word's, and 0.
        return np.cumsum(np.log(ratios))
