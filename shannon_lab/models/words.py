"""`words`: Shannon's word model. Words are drawn independently by frequency, or spelled out letter by letter."""

from collections.abc import Sequence

import numpy as np

from shannon_lab.models.blocks import BlockModel, blocks, true_column
from shannon_lab.models.contexts import (
    LONGEST_CONTEXT,
    Places,
    Stretch,
    run_starts,
    sort_keys,
    spread,
    trailing_sums,
)
from shannon_lab.models.lexicon import WORD_SO_FAR, Lexicon
from shannon_lab.models.ngram import NgramModel, spelling_chain
from shannon_lab.models.protocol import Cases, Probabilities
from shannon_lab.models.tally import Tally, count_stretch
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE, code_points

UNKNOWN_WORDS = 0.02
_SPELLING_SAMPLE = 60_000
_LONGEST_WORD = 24
_SYMBOLS_AT_ONCE = 60_000  # Small, because a server keeps whatever memory it has once used.
_WORTH_LISTING = 10_000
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
        first, last = text.find(SPACE, start, stop), text.rfind(SPACE, start, stop) + 1
        listed = last - first > _WORTH_LISTING and _each_word_once(self.alphabet, text[first:last])
        if not listed:
            return self._shares([_from_word_start(text, start, stop)], rows=rows)
        # A word scores the same wherever it stands.
        listing, places = listed
        head, tail = _from_word_start(text, start, first + 1), _from_word_start(text, last, stop)
        shares, after_head = self._shares([head, (listing, 1), tail], rows=rows), first + 1 - start
        middle = shares[after_head:].take(places, axis=0)
        return np.concatenate((shares[:after_head], middle, shares[after_head + len(listing) - 1 :]))

    def shares_each(self, cases: Cases, *, rows: bool) -> Probabilities:
        tails = {context: _last_word(context) for context in dict(cases)}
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


def _each_word_once(alphabet: Alphabet, text: str) -> tuple[str, Places] | None:
    """For a text between spaces: its distinct words, and where in them each symbol after the first space stands."""
    stretch = Stretch.of(alphabet, text)
    spaces = np.flatnonzero(stretch.codes == alphabet.index[SPACE])
    starts, lengths = spaces[:-1] + 1, np.diff(spaces)
    if lengths.max() >= LONGEST_CONTEXT:  # A key would not tell such words apart.
        return None
    ordered, words = sort_keys(stretch.keys(WORD_SO_FAR, spaces[1:]), stretch.mask)
    runs = run_starts(ordered)
    distinct, listed_at = words.take(runs), np.empty(len(words), np.intp)
    _, kept = spread(starts.take(distinct), (starts + lengths).take(distinct))
    listed_at[words] = np.repeat(
        np.cumsum(lengths[distinct]) - lengths[distinct], np.diff(runs, append=len(words))
    )
    places = np.repeat(listed_at - starts, lengths) + np.arange(1, len(text))
    return SPACE + code_points(text).take(kept).tobytes().decode("utf-32-le"), places


def _last_word(text: str) -> str:
    last = text[-LONGEST_CONTEXT:]
    return last[max(0, last.rfind(SPACE)) :]


def _from_word_start(text: str, start: int, stop: int) -> tuple[str, int]:
    """Words are independent, so nothing before the last space matters."""
    earliest = max(0, start - LONGEST_CONTEXT)
    first = max(earliest, text.rfind(SPACE, earliest, start))
    return text[first:stop], start - first
