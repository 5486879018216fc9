"""`words`: Shannon's word model. Words are drawn independently by frequency, or spelled out letter by letter."""

import numpy as np

from shannon_lab.models.blocks import BlockModel, true_column
from shannon_lab.models.contexts import Stretch, trailing_sums
from shannon_lab.models.lexicon import WORD_SO_FAR, Lexicon
from shannon_lab.models.ngram import NgramModel, spelling_chain
from shannon_lab.models.protocol import Probabilities
from shannon_lab.models.tally import count_text
from shannon_lab.text.alphabet import SPACE

UNKNOWN_WORDS = 0.02
_SPELLING_SAMPLE = 60_000
_LONGEST_WORD = 24
_FLOOR = 1e-6


class WordModel(BlockModel):
    """Predicts lower-case letters and the space that ends each word."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.alphabet = lexicon.alphabet
        self._lexicon = lexicon
        sample, chain = lexicon.listing(_SPELLING_SAMPLE), spelling_chain()
        [tallies] = count_text(self.alphabet, [chain], sample, range(1, len(sample)))
        self._spelling = NgramModel(self.alphabet, chain, tallies)
        self._listed = lexicon.continuations

    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        first = max(text.rfind(SPACE, max(0, start - _LONGEST_WORD), start) + 1, start - _LONGEST_WORD, 0)
        stretch = Stretch(self.alphabet, text, first, stop)
        spelled = self._spelling.stretch_shares(stretch, rows=rows)
        lowest, highest, counts = self._listed.look_up(stretch.keys(WORD_SO_FAR), stretch, rows=rows)
        listed, totals = counts.astype(np.float64), self._listed.totals(lowest, highest).astype(np.float64)
        # Before the first space, nothing says where the word began.
        opening = text[: min(stop, _LONGEST_WORD)]
        for at in range(first, min(len(opening), len(opening.partition(SPACE)[0]) + 1)):
            weights = self._lexicon.continuations_anywhere(opening[:at])
            listed[at - first] = weights if rows else weights[stretch.codes[at - first]]
            totals[at - first] = weights.sum()

        so_far = np.minimum(stretch.letters_before, _LONGEST_WORD)
        chance_if_unknown = np.exp(trailing_sums(np.log(true_column(spelled, stretch.codes)), so_far))
        unknown = self._lexicon.total * UNKNOWN_WORDS / (1 - UNKNOWN_WORDS) * chance_if_unknown
        shares = (listed + unknown[:, None] * spelled) / (totals + unknown)[:, None]
        floored: Probabilities = shares[start - first :] * (1 - _FLOOR) + _FLOOR / stretch.size
        return floored
