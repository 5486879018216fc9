"""From counts to probabilities, for `ppm` and `mix`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shannon_lab.models.blocks import blocks, both, true_column
from shannon_lab.models.contexts import Codes, Places, Stretch, has_word_breaks, trailing_sums
from shannon_lab.models.evidence import Evidence
from shannon_lab.models.protocol import Probabilities
from shannon_lab.models.recipes import Recipe
from shannon_lab.models.tally import Amounts
from shannon_lab.text.alphabet import Alphabet

GATE_MEMORY = 32
_UNMARKED_WORD = 2
_ROWS_AT_ONCE = 1 << 15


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

    def part(self, start: int, stop: int) -> "Observed":
        """These rows, as if none came before them."""
        rows = slice(start, stop)
        letters, phrases = (
            [Evidence(*(amounts[rows] for amounts in level)) for level in chain]
            for chain in (self.letters, self.phrases)
        )
        listed = None if self.listed is None else self.listed[rows]
        steps = np.arange(stop - start)
        return Observed(
            letters, phrases, listed, self.truth[rows], self.letters_before[rows], steps, self.size
        )


class Leads(NamedTuple):
    """For each row, how much better the word list did than PPM just before it."""

    in_word: Amounts
    in_memory: Amounts


def observed(
    alphabet: Alphabet,
    evidence: Sequence[list[Evidence]],
    listed: Probabilities | None,
    stretch: Stretch,
    asked: Places,
    steps: Places,
) -> Observed:
    letters, phrases = evidence
    longest_word = GATE_MEMORY if has_word_breaks(alphabet) else _UNMARKED_WORD
    in_word = np.minimum(stretch.letters_before[asked], longest_word)
    return Observed(letters, phrases, listed, stretch.codes[asked], in_word, steps, stretch.size)


def by_letters(recipe: Recipe, seen: Observed) -> Probabilities:
    shares = np.full(seen.letters[0].counts.shape, 1 / seen.size)
    for level, evidence in zip(recipe.letters, seen.letters, strict=True):
        shares = level.blend(shares, evidence)
    return shares


def lead_by_symbol(seen: Observed, shares: Probabilities) -> Amounts:
    """`shares` is PPM's prediction."""
    assert seen.listed is not None
    return np.asarray(np.log(true_column(seen.listed, seen.truth) / true_column(shares, seen.truth)))


def leads_of(seen: Observed, shares: Probabilities) -> Leads:
    by_symbol = lead_by_symbol(seen, shares)
    reaches = (np.minimum(seen.observed_before, most) for most in (seen.letters_before, GATE_MEMORY))
    return Leads(*(trailing_sums(by_symbol, reach) for reach in reaches))


def predicted(recipe: Recipe, seen: Observed, leads: Leads | None = None) -> Probabilities:
    """Give `leads` if the rows are not all of their text."""
    shares = by_letters(recipe, seen)
    if seen.listed is not None:
        in_word, in_memory = leads or leads_of(seen, shares)
        middle, longest = seen.letters[len(seen.letters) // 2], seen.letters[-1]
        signs = (
            np.ones(len(shares)),
            in_word,
            in_memory / GATE_MEMORY,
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


def predicted_in_parts(recipe: Recipe, seen: Observed) -> Probabilities:
    """The true symbols' probabilities in one long text, worked out in parts that fit the processor's cache."""
    found = np.empty(len(seen.truth))

    def fill(parts: list[tuple[int, int]]) -> None:
        for start, stop in parts:
            first = max(0, start - GATE_MEMORY)
            found[start:stop] = predicted(recipe, seen.part(first, stop))[start - first :, 0]

    parts = blocks(0, len(found), _ROWS_AT_ONCE)
    both(lambda: fill(parts[::2]), lambda: fill(parts[1::2]), len(found))
    return found
