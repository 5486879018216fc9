"""`words`: Shannon's word model. Words are drawn independently by frequency, or spelled out letter by letter."""

from collections.abc import Sequence

import numpy as np

from shannon_lab.models.blocks import BlockModel, blocks, true_column
from shannon_lab.models.contexts import LONGEST_CONTEXT, Stretch, spread, trailing_sums
from shannon_lab.models.lexicon import WORD_SO_FAR, Lexicon
from shannon_lab.models.ngram import NgramModel, spelling_chain
from shannon_lab.models.protocol import Cases, Probabilities
from shannon_lab.models.tally import Tally, count_stretch
from shannon_lab.text.units import SPACE

UNKNOWN_WORDS = 0.02
_SPELLING_SAMPLE = 60_000
_LONGEST_WORD = 24
_SYMBOLS_AT_ONCE = 60_000  # Small, because a server keeps whatever memory it has once used.
_FLOOR = 1e-6


class WordModel(BlockModel):
    """Predicts lower-case letters and the space that ends each word."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.alphabet = lexicon.alphabet
        self._lexicon = lexicon
        sample, chain = lexicon.listing(_SPELLING_SAMPLE), spelling_chain()
        tallies = [Tally.empty() for _ in chain]
        for start, stop in blocks(1, len(sample), _SYMBOLS_AT_ONCE):
            count_stretch(tallies, chain, Stretch.of(self.alphabet, sample, start, stop))
        self._spelling = NgramModel(self.alphabet, chain, tallies)
        self._listed = lexicon.continuations

    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        return self._shares([_from_word_start(text, start, stop)], rows=rows)

    def shares_each(self, cases: Cases, *, rows: bool) -> Probabilities:
        tails = {context: _from_word_start(context, len(context), len(context))[0] for context in dict(cases)}
        numbers: dict[tuple[str, str], int] = {}
        chosen = [numbers.setdefault((tails[context], text), len(numbers)) for context, text in cases]
        lengths = np.array([len(text) for _, text in numbers])
        stops = np.cumsum(lengths)
        shares = self._shares([(tail + text, len(tail)) for tail, text in numbers], rows=rows)
        return shares.take(spread((stops - lengths)[chosen], stops[chosen])[1], axis=0)

    def _shares(self, parts: Sequence[tuple[str, int]], *, rows: bool) -> Probabilities:
        """Each part is a text and the first position wanted of it."""
        stretch, starts = Stretch.joined(self.alphabet, [text for text, _ in parts])
        spelled = self._spelling.stretch_shares(stretch, rows=rows)
        lowest, highest, counts = self._listed.look_up(stretch.keys(WORD_SO_FAR), stretch, rows=rows)
        listed, totals = counts.astype(np.float64), self._listed.totals(lowest, highest).astype(np.float64)
        so_far = np.minimum(stretch.letters_before, _LONGEST_WORD)
        for (text, first), start in zip(parts, starts.tolist(), strict=True):
            # Before the first space, nothing says where the word began.
            for at in range(first, min(len(text), _LONGEST_WORD, len(text.partition(SPACE)[0]) + 1)):
                weights = self._lexicon.continuations_anywhere(text[:at])
                listed[start + at] = weights if rows else weights[stretch.codes[start + at]]
                totals[start + at], so_far[start + at] = weights.sum(), at

        chance_if_unknown = np.exp(trailing_sums(np.log(true_column(spelled, stretch.codes)), so_far))
        unknown = self._lexicon.total * UNKNOWN_WORDS / (1 - UNKNOWN_WORDS) * chance_if_unknown
        shares = (listed + unknown[:, None] * spelled) / (totals + unknown)[:, None]
        firsts, lengths = np.array([(first, len(text)) for text, first in parts], np.intp).T
        _, wanted = spread(starts + firsts, starts + lengths)
        floored: Probabilities = shares.take(wanted, axis=0) * (1 - _FLOOR) + _FLOOR / stretch.size
        return floored


def _from_word_start(text: str, start: int, stop: int) -> tuple[str, int]:
    """Words are independent, so nothing before the last space matters."""
    earliest = max(0, start - LONGEST_CONTEXT)
    first = max(earliest, text.rfind(SPACE, earliest, start))
    return text[first:stop], start - first
