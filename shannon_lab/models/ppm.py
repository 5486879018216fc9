"""`ppm` and `mix`: prediction by partial matching (Cleary and Witten 1984), alone or beside a word list.

Orders are blended, with update exclusion, and recent text counts for more.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shannon_lab.models.blocks import BlockModel, true_column
from shannon_lab.models.contexts import EDGE, Codes, Places, Stretch, has_word_breaks, trailing_sums
from shannon_lab.models.evidence import RECENT, Evidence, gather
from shannon_lab.models.protocol import Probabilities
from shannon_lab.models.recipes import Recipe
from shannon_lab.models.tally import Tally, count_text
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet

Tallies = Sequence[Sequence[Tally]]
_GATE_MEMORY = 32
_UNMARKED_WORD = 2


class Observed(NamedTuple):
    """All that the constants of a recipe are applied to."""

    letters: list[Evidence]
    phrases: list[Evidence]
    listed: Probabilities | None
    """The word list's prediction."""
    truth: Codes
    letters_before: Places
    size: int


class PpmModel(BlockModel):
    """Starts each call from `primed`, or from nothing, and learns from the context and the text as it reads."""

    largest_block = 2_000_000

    def __init__(
        self,
        alphabet: Alphabet,
        recipe: Recipe,
        words: BlockModel | None = None,
        primed: Tallies | None = None,
        remarks: Sequence[str] = (),
    ) -> None:
        self.alphabet = alphabet
        self.recipe = recipe
        self.primed = primed or count_text(alphabet, recipe.chains, "", range(0))
        self.words = words
        self._look_back = _GATE_MEMORY if words else 0
        self._remarks = remarks
        self._last_read: tuple[str, Tallies] = ("", self.primed)

    def caveats(self, text: str) -> list[str]:
        return list(self._remarks)

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        self._after_reading(context[: _origin(len(context) - self._look_back)], track)
        return super().probabilities(context, text, track)

    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        first = max(0, start - self._look_back)
        return predicted(self.recipe, self.observe(text, first, stop, rows=rows))[start - first :]

    def observe(self, text: str, start: int, stop: int, *, rows: bool) -> Observed:
        origin = _origin(start)
        stretch, first = Stretch(self.alphabet, text, origin, stop), start - origin
        letters, phrases = (
            gather(tallies, chain, stretch, first, rows=rows)
            for tallies, chain in zip(self._after_reading(text[:origin]), self.recipe.chains, strict=True)
        )
        listed = self.words.shares(text, start, stop, rows=rows) if self.words else None
        in_word = stretch.letters_before[first:]
        in_word = np.minimum(in_word, _GATE_MEMORY if has_word_breaks(self.alphabet) else _UNMARKED_WORD)
        return Observed(letters, phrases, listed, stretch.codes[first:], in_word, stretch.size)

    def _after_reading(self, lead_in: str, track: Track = untracked) -> Tallies:
        if not lead_in:
            return self.primed
        read, tallies = self._last_read
        if not lead_in.startswith(read):
            read, tallies = "", self.primed
        part = range(len(read), len(lead_in))
        tallies = count_text(
            self.alphabet, self.recipe.chains, lead_in, part, onto=tallies, edge=EDGE, track=track
        )
        self._last_read = lead_in, tallies
        return tallies


def _origin(start: int) -> int:
    """Text before this is needed only as counts. It is rounded, so that nearby starts share them."""
    return max(0, start - RECENT) // 1024 * 1024


def predicted(recipe: Recipe, seen: Observed) -> Probabilities:
    shares = np.full(seen.letters[0].counts.shape, 1 / seen.size)
    for level, evidence in zip(recipe.letters, seen.letters, strict=True):
        shares = level.blend(shares, evidence)
    if seen.listed is not None:
        lead = np.log(true_column(seen.listed, seen.truth) / true_column(shares, seen.truth))
        middle, longest = seen.letters[len(seen.letters) // 2], seen.letters[-1]
        signs = (
            np.ones(len(lead)),
            trailing_sums(lead, seen.letters_before),
            trailing_sums(lead, _GATE_MEMORY) / _GATE_MEMORY,
            seen.letters_before == 0,
            np.log1p(seen.letters[0].total[:, 0]),
            np.log1p(middle.total[:, 0]),
            np.log1p(longest.total[:, 0]),
            np.log1p(longest.kinds[:, 0]),
        )
        shares += recipe.trust_in_words(np.array(signs)) * (seen.listed - shares)
    for level, evidence in zip(recipe.phrases, seen.phrases, strict=True):
        shares = level.blend(shares, evidence)
    return shares
