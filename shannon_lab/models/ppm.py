"""`ppm` and `mix`: prediction by partial matching (Cleary and Witten 1984), alone or beside a word list.

Orders are blended, with update exclusion, and recent text counts for more.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from shannon_lab.models.blending import GATE_MEMORY, Observed, observed, predicted, predicted_in_parts
from shannon_lab.models.blocks import BLOCK_CELLS, BlockModel, blocks, both
from shannon_lab.models.branching import Branching, Wanted
from shannon_lab.models.contexts import EDGE, Stretch, spread
from shannon_lab.models.evidence import Evidence, gather
from shannon_lab.models.protocol import Cases, Probabilities
from shannon_lab.models.recipes import Recipe
from shannon_lab.models.tally import Tallies, count_text
from shannon_lab.models.timeline import RECENT
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet

_SYMBOLS_AT_ONCE = 60_000
_LARGEST_BLOCK = 1_000_000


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
        self._look_back = GATE_MEMORY if words else 0
        self._remarks = remarks
        self._last_read: deque[tuple[str, Tallies]] = deque(maxlen=1)
        """The last lead-in and its counts. They are updated in place, so a thread pops them while it uses them."""

    def caveats(self, text: str) -> list[str]:
        return list(self._remarks)

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        if len(text) <= self.block_sizes[0]:
            lead_in = context[: _origin(len(context) - self._look_back)]
            self._keep(lead_in, self._after_reading(lead_in, track))
            return super().probabilities(context, text, track)
        # Each block is counted as it is scored, so that its keys are sorted and looked up only once.
        whole, found = context + text, np.empty(len(context) + len(text))
        first = max(0, len(context) - self._look_back)
        tallies = self._after_reading(whole[:first], track) if first else _copied(self.primed)
        for start, stop in track(blocks(len(context), len(whole), *self.block_sizes), "Scoring"):
            origin, after = max(0, first - RECENT - 1), max(0, stop - self._look_back)
            seen = self._observe(tallies, whole, origin, first, stop, range(first - origin, after - origin))
            found[start:stop] = predicted_in_parts(self.recipe, seen)[start - first :]
            del seen  # Before the next is made, since it is large.
            first = after
        return found[len(context) :]

    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        first = max(0, start - self._look_back)
        return predicted(self.recipe, self.observe(text, first, stop, rows=rows))[start - first :]

    def shares_each(self, cases: Cases, *, rows: bool) -> Probabilities:
        if any(
            len(text) > min(RECENT, BLOCK_CELLS // len(self.alphabet) if rows else RECENT)
            for _, text in cases
        ):
            return super().shares_each(cases, rows=rows)
        return self._branching(cases, "rows" if rows else "truth")

    def next_rows(self, cases: Cases) -> Probabilities:
        if any(len(text) >= RECENT for _, text in cases):
            return super().next_rows(cases)
        return self._branching(
            [(context, text + self.alphabet.symbols[0]) for context, text in cases], "last rows"
        )

    def _branching(self, cases: Cases, wanted: Wanted) -> Probabilities:
        columns = 1 if wanted == "truth" else len(self.alphabet)
        lengths = np.array([1 if wanted == "last rows" else len(text) for _, text in cases], np.intp)
        stops = np.cumsum(lengths)
        shares = np.empty((lengths.sum(), columns))
        most_symbols = min(_SYMBOLS_AT_ONCE, BLOCK_CELLS // (8 if wanted == "rows" else 2) // columns)
        for lead_in, numbers in _batches(cases, self._look_back, most_symbols):
            _, places = spread(stops[numbers] - lengths[numbers], stops[numbers])
            tallies = self._after_reading(lead_in)
            branching = Branching(self.alphabet, self.recipe, self.words, tallies, len(lead_in))
            shares[places] = branching.shares([cases[number] for number in numbers], wanted)
            self._keep(lead_in, tallies)
        return shares

    def observe(self, text: str, start: int, stop: int, *, rows: bool) -> Observed:
        lead_in = text[: _origin(start)]
        tallies = self._after_reading(lead_in)
        seen = self._observe(tallies, text, len(lead_in), start, stop, rows=rows)
        self._keep(lead_in, tallies)
        return seen

    def _observe(
        self,
        tallies: Tallies,
        text: str,
        origin: int,
        start: int,
        stop: int,
        learn: range | None = None,
        *,
        rows: bool = False,
    ) -> Observed:
        stretch = Stretch.of(self.alphabet, text, origin, stop)

        def of_chain(number: int) -> list[Evidence]:
            chain = self.recipe.chains[number]
            return gather(tallies[number], chain, stretch, start - origin, rows=rows, learn=learn)

        def beside_letters() -> tuple[list[Evidence], Probabilities | None]:
            return of_chain(1), self.words.shares(text, start, stop, rows=rows) if self.words else None

        letters, others = both(lambda: of_chain(0), beside_letters, stop - start)
        (phrases, listed), steps = others, np.arange(stop - start)
        return observed(self.alphabet, [letters, phrases], listed, stretch, start - origin + steps, steps)

    def _after_reading(self, lead_in: str, track: Track = untracked) -> Tallies:
        if not lead_in:
            return self.primed
        try:
            read, tallies = self._last_read.pop()
        except IndexError:
            read = ""
        if not (read and lead_in.startswith(read)):
            read, tallies = "", _copied(self.primed)
        part = range(len(read), len(lead_in))
        return count_text(
            self.alphabet, self.recipe.chains, lead_in, part, onto=tallies, edge=EDGE, track=track
        )

    def _keep(self, lead_in: str, tallies: Tallies) -> None:
        if lead_in:
            self._last_read.append((lead_in, tallies))


def _copied(tallies: Tallies) -> Tallies:
    return [[tally.copy() for tally in chain] for chain in tallies]


def _origin(start: int) -> int:
    """Text before this is needed only as counts. It is rounded, so that nearby starts share them."""
    return max(0, start - RECENT) // 1024 * 1024


def _batches(cases: Cases, look_back: int, most_symbols: int) -> Iterator[tuple[str, list[int]]]:
    """The numbers of the cases, in groups of bounded size whose contexts share a lead-in."""
    by_context: dict[str, list[int]] = {}
    for number, (context, text) in enumerate(cases):
        if text:
            by_context.setdefault(context, []).append(number)
    for lead_in, contexts in groupby(sorted(by_context), lambda c: c[: _origin(len(c) - look_back)]):
        batch: list[int] = []
        size, last = 0, lead_in
        for context in contexts:
            size += look_back + (len(context) - len(last if context.startswith(last) else lead_in)) // 8
            last = context
            for number in by_context[context]:
                if batch and size > most_symbols:
                    yield lead_in, batch
                    batch, size = [], 0
                batch.append(number)
                size += len(cases[number][1]) + 1
        yield lead_in, batch
