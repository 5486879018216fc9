"""`ppm` and `mix` on many short texts after a few contexts, as candidate words and draws are."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shannon_lab.models.blending import (
    GATE_MEMORY,
    Leads,
    Observed,
    by_letters,
    lead_by_symbol,
    leads_of,
    observed,
    predicted,
)
from shannon_lab.models.blocks import BlockModel
from shannon_lab.models.branches import Branches, Trunks, gather_branches
from shannon_lab.models.contexts import Places
from shannon_lab.models.protocol import Cases, Probabilities
from shannon_lab.models.recipes import Recipe
from shannon_lab.models.tally import Amounts, Tallies
from shannon_lab.text.alphabet import Alphabet

Wanted = Literal["truth", "rows", "last rows"]


@dataclass(frozen=True)
class Branching:
    """For cases whose contexts agree up to `origin`. `tallies` counts the text before it."""

    alphabet: Alphabet
    recipe: Recipe
    words: BlockModel | None
    tallies: Tallies
    origin: int

    def shares(self, cases: Cases, wanted: Wanted) -> Probabilities:
        truth, case, rows, rows_at = self._observe(cases, wanted)
        leads = None
        if self.words:
            numbers = {context: number for number, context in enumerate(dict(cases))}
            earlier = self._leads_at_ends(list(numbers))
            context = np.array([numbers[context] for context, _ in cases])[case]
            own, steps = leads_of(truth, by_letters(self.recipe, truth)), truth.observed_before
            in_word = own.in_word + earlier[context, np.maximum(truth.letters_before - steps, 0)]
            in_memory = own.in_memory + earlier[context, np.maximum(GATE_MEMORY - steps, 0)]
            leads = Leads(in_word[rows_at], in_memory[rows_at]) if rows else Leads(in_word, in_memory)
        return predicted(self.recipe, rows or truth, leads)

    def _leads_at_ends(self, contexts: list[str]) -> Amounts:
        """For each context, the word list's lead over its last 0, 1, 2... symbols. These are a branch too."""
        ends = [(context[:-GATE_MEMORY], context[-GATE_MEMORY:]) for context in contexts]
        seen, end, _, _ = self._observe(ends, "truth")
        leads = np.zeros((len(ends), GATE_MEMORY + 1))
        back = np.bincount(end, minlength=len(ends))[end] - seen.observed_before
        leads[end, back] = lead_by_symbol(seen, by_letters(self.recipe, seen))
        return np.cumsum(leads, axis=1)

    def _observe(self, cases: Cases, wanted: Wanted) -> tuple[Observed, Places, Observed | None, Places]:
        """The true symbols, with the case of each; and the rows wanted, with their places among those symbols."""
        trunks = Trunks(self.alphabet, [context for context, _ in cases], self.origin)
        branches = Branches(self.alphabet, cases, sum(self.recipe.chains, ()))
        is_last = np.diff(branches.case, append=-1) != 0
        rows_at = np.flatnonzero(
            is_last if wanted == "last rows" else np.full(len(is_last), wanted == "rows")
        )
        of_truth, in_rows = zip(
            *(
                gather_branches(counted, chain, trunks, branches, rows_at)
                for counted, chain in zip(self.tallies, self.recipe.chains, strict=True)
            ),
            strict=True,
        )
        stretch, at, steps, words = branches.stretch, branches.at, branches.steps, self.words
        listed = words.shares_each(cases, rows=wanted == "rows") if words else None
        truth, rows = observed(self.alphabet, of_truth, listed, stretch, at, steps), None
        if len(rows_at):
            if words and wanted == "last rows":
                listed = words.next_rows([(context, text[:-1]) for context, text in cases])
            rows = observed(self.alphabet, in_rows, listed, stretch, at[rows_at], steps[rows_at])
        return truth, branches.case, rows, rows_at
