"""`ppm` and `mix`: prediction by partial matching (Cleary and Witten 1984), alone or beside a word list.

Orders are blended, with update exclusion, and recent text counts for more.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from shannon_lab.models.blocks import BLOCK_CELLS, BlockModel, both, true_column
from shannon_lab.models.branches import Branches, Trunks, gather_branches
from shannon_lab.models.contexts import EDGE, Codes, Places, Stretch, has_word_breaks, spread, trailing_sums
from shannon_lab.models.evidence import RECENT, Evidence, gather
from shannon_lab.models.protocol import Cases, Probabilities
from shannon_lab.models.recipes import Recipe
from shannon_lab.models.tally import Amounts, Tallies, count_text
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


class _EarlierLeads(NamedTuple):
    sums: Amounts
    """For each context, the word list's lead over its last 0, 1, 2... symbols."""
    context: Places
    """The context of each row."""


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

    def shares_each(self, cases: Cases, *, rows: bool) -> Probabilities:
        cells = len(self.alphabet) if rows else 4
        lengths = np.array([len(text) for _, text in cases], np.intp)
        if lengths.max(initial=0) > min(RECENT, BLOCK_CELLS // cells):
            return super().shares_each(cases, rows=rows)
        stops = np.cumsum(lengths)
        shares = np.empty((lengths.sum(), len(self.alphabet) if rows else 1))
        for origin, numbers in _batches(cases, self._look_back, BLOCK_CELLS // 8 // cells):
            _, places = spread(stops[numbers] - lengths[numbers], stops[numbers])
            shares[places] = self._together([cases[number] for number in numbers], origin, rows=rows)
        return shares

    def observe(self, text: str, start: int, stop: int, *, rows: bool) -> Observed:
        origin, steps = _origin(start), np.arange(stop - start)
        lead_in, stretch = text[:origin], Stretch.of(self.alphabet, text, origin, stop)
        tallies, listed = both(
            lambda: self._after_reading(lead_in),
            lambda: self.words.shares(text, start, stop, rows=rows) if self.words else None,
            stop - start,
        )
        asked = start - origin + steps
        evidence = [
            gather(counted, chain, stretch, asked, rows=rows)
            for counted, chain in zip(tallies, self.recipe.chains, strict=True)
        ]
        self._keep(lead_in, tallies)
        return self._observed(evidence, listed, stretch, asked, steps)

    def _together(self, cases: Cases, origin: int, *, rows: bool) -> Probabilities:
        """For cases whose contexts agree up to `origin`."""
        lead_in = cases[0][0][:origin]
        tallies = self._after_reading(lead_in)
        seen, case = self._observe_branches(tallies, cases, origin, rows=rows)
        earlier = None
        if self._look_back:
            # The gate remembers the end of each context, which is itself a branch.
            numbers = {context: number for number, context in enumerate(dict(cases))}
            ends = [(context[: -self._look_back], context[-self._look_back :]) for context in numbers]
            before, end = self._observe_branches(tallies, ends, origin, rows=False)
            back = np.bincount(end, minlength=len(ends))[end] - before.observed_before
            leads = np.zeros((len(ends), self._look_back + 1))
            leads[end, back] = _leads(before, _by_letters(self.recipe, before))
            context = np.array([numbers[context] for context, _ in cases])
            earlier = _EarlierLeads(np.cumsum(leads, axis=1), context[case])
        self._keep(lead_in, tallies)
        return predicted(self.recipe, seen, earlier)

    def _observe_branches(
        self, tallies: Tallies, cases: Cases, origin: int, *, rows: bool
    ) -> tuple[Observed, Places]:
        """Also gives the case of each row."""
        trunks = Trunks(self.alphabet, [context for context, _ in cases], origin)
        branches = Branches(self.alphabet, cases, sum(self.recipe.chains, ()))
        evidence = [
            gather_branches(counted, chain, trunks, branches, rows=rows)
            for counted, chain in zip(tallies, self.recipe.chains, strict=True)
        ]
        listed = self.words.shares_each(cases, rows=rows) if self.words else None
        return self._observed(evidence, listed, branches.stretch, branches.at, branches.steps), branches.case

    def _observed(
        self,
        evidence: list[list[Evidence]],
        listed: Probabilities | None,
        stretch: Stretch,
        asked: Places,
        steps: Places,
    ) -> Observed:
        letters, phrases = evidence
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


def _batches(cases: Cases, look_back: int, most_symbols: int) -> Iterator[tuple[int, list[int]]]:
    """The numbers of the cases, in groups of bounded size whose contexts agree up to one origin."""
    by_context: dict[str, list[int]] = {}
    for number, (context, _) in enumerate(cases):
        by_context.setdefault(context, []).append(number)
    for lead_in, contexts in groupby(sorted(by_context), lambda c: c[: _origin(len(c) - look_back)]):
        batch: list[int] = []
        size, last = 0, lead_in
        for context in contexts:
            size += look_back + (len(context) - len(last if context.startswith(last) else lead_in)) // 8
            last = context
            for number in by_context[context]:
                if batch and size > most_symbols:
                    yield len(lead_in), batch
                    batch, size = [], 0
                batch.append(number)
                size += len(cases[number][1]) + 1
        yield len(lead_in), batch


def _by_letters(recipe: Recipe, seen: Observed) -> Probabilities:
    shares = np.full(seen.letters[0].counts.shape, 1 / seen.size)
    for level, evidence in zip(recipe.letters, seen.letters, strict=True):
        shares = level.blend(shares, evidence)
    return shares


def _leads(seen: Observed, by_letters: Probabilities) -> Amounts:
    """How much better the word list did than PPM on each symbol."""
    assert seen.listed is not None
    return np.asarray(np.log(true_column(seen.listed, seen.truth) / true_column(by_letters, seen.truth)))


def predicted(recipe: Recipe, seen: Observed, earlier: _EarlierLeads | None = None) -> Probabilities:
    shares = _by_letters(recipe, seen)
    if seen.listed is not None:
        leads = _leads(seen, shares)

        def lead_in_last(symbols: Places | int) -> Amounts:
            own = np.minimum(seen.observed_before, symbols)
            return trailing_sums(leads, own) + (
                earlier.sums[earlier.context, symbols - own] if earlier else 0
            )

        middle, longest = seen.letters[len(seen.letters) // 2], seen.letters[-1]
        signs = (
            np.ones(len(leads)),
            lead_in_last(seen.letters_before),
            lead_in_last(_GATE_MEMORY) / _GATE_MEMORY,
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
