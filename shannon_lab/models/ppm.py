"""`ppm` and `mix`: prediction by partial matching (Cleary and Witten 1984), alone or beside a word list.

Orders are blended, with update exclusion, and recent text counts for more.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shannon_lab.models.blocks import BLOCK_CELLS, BlockModel, blocks, both, true_column
from shannon_lab.models.contexts import EDGE, Codes, Places, Stretch, has_word_breaks, spread, trailing_sums
from shannon_lab.models.evidence import RECENT, Evidence, gather
from shannon_lab.models.protocol import Probabilities
from shannon_lab.models.recipes import Recipe
from shannon_lab.models.tally import Tallies, count_text
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet

_GATE_MEMORY = 32
_UNMARKED_WORD = 2
_LARGEST_BLOCK = 2_000_000


class Observed(NamedTuple):
    """The counts and word-list predictions that a recipe turns into probabilities."""

    letters: list[Evidence]
    phrases: list[Evidence]
    listed: Probabilities | None
    """The word list's prediction."""
    truth: Codes
    letters_before: Places
    observed_before: Places
    """How many of the rows before each are of the same text."""
    size: int


class PpmModel(BlockModel):
    """Starts each call from `primed`, or from nothing, and learns from the context and the text as it reads."""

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
        # Each block is merged into all the counts, so many counts call for large blocks.
        entries = sum(len(tally.keys) for tallies in self.primed for tally in tallies)
        self.block_sizes = (min(max(self.block_sizes[0], entries // 8), _LARGEST_BLOCK), _LARGEST_BLOCK)
        self.words = words
        self._look_back = _GATE_MEMORY if words else 0
        self._remarks = remarks
        self._last_read: deque[tuple[str, Tallies]] = deque(maxlen=1)
        """The last lead-in and its counts. They are updated in place, so a thread pops them while it uses them."""

    def caveats(self, text: str) -> list[str]:
        return list(self._remarks)

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        lead_in = context[: _origin(len(context) - self._look_back)]
        self._keep(lead_in, self._after_reading(lead_in, track))
        return super().probabilities(context, text, track)

    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        first = max(0, start - self._look_back)
        return predicted(self.recipe, self.observe(text, first, stop, rows=rows))[start - first :]

    def predict_each(self, cases: Sequence[tuple[str, str]]) -> Probabilities:
        longest = max(len(context) + len(text) for context, text in cases)
        if longest > RECENT:
            return super().predict_each(cases)
        rows = self._look_back + max(len(text) for _, text in cases)
        together = max(1, BLOCK_CELLS // 8 // (longest + rows * len(self.alphabet) + 1))
        return np.concatenate([self._together(cases[a:b]) for a, b in blocks(0, len(cases), together)])

    def observe(self, text: str, start: int, stop: int, *, rows: bool) -> Observed:
        origin, steps = _origin(start), np.arange(stop - start)
        lead_in, stretch = text[:origin], Stretch.of(self.alphabet, text, origin, stop)
        tallies, listed = both(
            lambda: self._after_reading(lead_in),
            lambda: self.words.shares(text, start, stop, rows=rows) if self.words else None,
            stop - start,
        )
        seen = self._observed(tallies, stretch, start - origin + steps, steps, listed, rows=rows)
        self._keep(lead_in, tallies)
        return seen

    def _together(self, cases: Sequence[tuple[str, str]]) -> Probabilities:
        texts = [context + text for context, text in cases]
        given = np.array([len(context) for context, _ in cases])
        firsts = np.maximum(given - self._look_back, 0)
        stretch, starts = Stretch.joined(self.alphabet, texts)
        case, at = spread(firsts, np.array([len(text) for text in texts]))
        earlier_cuts = [
            (text[:first], text[first:]) for text, first in zip(texts, firsts.tolist(), strict=True)
        ]
        listed = self.words.predict_each(earlier_cuts) if self.words else None
        seen = self._observed(self.primed, stretch, starts[case] + at, at - firsts[case], listed, rows=True)
        return predicted(self.recipe, seen).compress(at >= given[case], axis=0)

    def _observed(
        self,
        tallies: Tallies,
        stretch: Stretch,
        asked: Places,
        steps: Places,
        listed: Probabilities | None,
        *,
        rows: bool,
    ) -> Observed:
        letters, phrases = (
            gather(counted, chain, stretch, asked, rows=rows)
            for counted, chain in zip(tallies, self.recipe.chains, strict=True)
        )
        longest_word = _GATE_MEMORY if has_word_breaks(self.alphabet) else _UNMARKED_WORD
        in_word = np.minimum(stretch.letters_before[asked], longest_word)
        return Observed(letters, phrases, listed, stretch.codes[asked], in_word, steps, stretch.size)

    def _after_reading(self, lead_in: str, track: Track = untracked) -> Tallies:
        if not lead_in:
            return self.primed
        try:
            read, tallies = self._last_read.pop()
        except IndexError:
            read = ""
        if not (read and lead_in.startswith(read)):
            read, tallies = "", [[tally.copy() for tally in chain] for chain in self.primed]
        part = range(len(read), len(lead_in))
        return count_text(
            self.alphabet, self.recipe.chains, lead_in, part, onto=tallies, edge=EDGE, track=track
        )

    def _keep(self, lead_in: str, tallies: Tallies) -> None:
        if lead_in:
            self._last_read.append((lead_in, tallies))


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
            trailing_sums(lead, np.minimum(seen.observed_before, seen.letters_before)),
            trailing_sums(lead, np.minimum(seen.observed_before, _GATE_MEMORY)) / _GATE_MEMORY,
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
