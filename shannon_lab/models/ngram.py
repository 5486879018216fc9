"""N-grams of letters or of words, with interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998)."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.blocks import BLOCK_CELLS, BlockModel, blocks
from shannon_lab.models.branches import Branches
from shannon_lab.models.contexts import LONGEST_CONTEXT, Reach, Stretch, has_word_breaks
from shannon_lab.models.protocol import Cases, Probabilities
from shannon_lab.models.tally import Amounts, Chain, Tally
from shannon_lab.text.alphabet import Alphabet

_USUAL_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])
_SPELLING_ORDER = 4


def letter_chain(order: int) -> Chain:
    return tuple(Reach(symbols) for symbols in range(order + 1))


def spelling_chain(order: int = _SPELLING_ORDER) -> Chain:
    return tuple(Reach(symbols, words=0) for symbols in range(order + 1))


def word_chain(alphabet: Alphabet, order: int) -> Chain:
    """The word so far and `order` words before it, down to the spelling of words never seen.

    Where nothing marks words off, each symbol counts as one.
    """
    if not has_word_breaks(alphabet):
        return letter_chain(order)
    return (*spelling_chain(), *(Reach(LONGEST_CONTEXT, words) for words in range(order + 1)))


class NgramModel(BlockModel):
    """Fixed once trained. With no tallies it is the model of order -1, in which all symbols are equally likely."""

    def __init__(self, alphabet: Alphabet, chain: Chain, tallies: Sequence[Tally]) -> None:
        self.alphabet = alphabet
        self.chain = chain
        self.tallies = tallies

    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        return self.stretch_shares(Stretch.of(self.alphabet, text, start, stop), rows=rows)

    def shares_each(self, cases: Cases, *, rows: bool) -> Probabilities:
        longest = LONGEST_CONTEXT + max(len(text) for _, text in cases)
        together = BLOCK_CELLS // (longest * (len(self.alphabet) if rows else 1))
        if not together or not self.chain:
            return super().shares_each(cases, rows=rows)
        parts = (Branches(self.alphabet, cases[a:b], self.chain) for a, b in blocks(0, len(cases), together))
        return np.concatenate([self.stretch_shares(p.stretch, rows=rows).take(p.at, axis=0) for p in parts])

    def stretch_shares(self, stretch: Stretch, *, rows: bool) -> Probabilities:
        shares = np.full((len(stretch), stretch.size if rows else 1), 1 / stretch.size)
        for reach, tally, (discounts, given_up) in zip(
            self.chain, self.tallies, self._discounted, strict=True
        ):
            first, stop, counts = tally.look_up(stretch.keys(reach), stretch, rows=rows)
            unseen = first == stop
            shares *= (given_up.totals(first, stop) + unseen)[:, None]
            shares += counts - discounts.take(np.minimum(counts, 3).astype(np.intp))
            shares /= (tally.totals(first, stop) + unseen)[:, None]
        return shares

    def observed_next(self, context: str) -> Amounts:
        """The counts of each symbol after the longest part of `context` that was seen, with no smoothing."""
        known = context[-LONGEST_CONTEXT:]
        stretch = Stretch.of(self.alphabet, known + self.alphabet.symbols[0], len(known))
        for reach, tally in zip(self.chain[::-1], self.tallies[::-1], strict=True):
            counts: Amounts = tally.look_up(stretch.keys(reach), stretch, rows=True).counts[0]
            if counts.any():
                return counts
        return np.ones(len(self.alphabet))

    @cached_property
    def _discounted(self) -> list[tuple[NDArray[np.float64], Tally]]:
        """For each level, its discounts and what each entry gives up to the level below."""
        levels = [(kneser_ney_discounts(tally.counts), tally) for tally in self.tallies]
        return [(d, Tally(tally.keys, d.take(tally.counts, mode="clip"))) for d, tally in levels]


def kneser_ney_discounts(counts: Amounts) -> NDArray[np.float64]:
    """What is taken from a count of 0, 1, 2, and 3 or more: D_r = r - (r+1) Y n_{r+1}/n_r, Y = n_1/(n_1 + 2 n_2).

    A text too small or too regular to give discounts above 0 gets the usual ones.
    """
    times_seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if not times_seen.all():
        return _USUAL_DISCOUNTS
    r = np.arange(1, 4)
    discounts = (
        r - (r + 1) * times_seen[0] / (times_seen[0] + 2 * times_seen[1]) * times_seen[1:] / times_seen[:-1]
    )
    return np.concatenate(([0.0], discounts)) if (discounts > 0).all() else _USUAL_DISCOUNTS
