"""The shapes and constants of `ppm` and `mix`. `python -m benchmarks.fit_models` fits the constants."""

import json
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.contexts import Reach, has_characters, has_word_breaks
from shannon_lab.models.evidence import Evidence
from shannon_lab.models.protocol import Probabilities
from shannon_lab.models.tally import Amounts, Chain
from shannon_lab.text.alphabet import Alphabet

_RECENCY_GROWS_UNTIL = 1000  # Capped, so that on a stationary source old counts outweigh recent ones.


class Level(NamedTuple):
    """How the counts in contexts of one reach are blended with the prediction from shorter ones."""

    reach: Reach
    discount: float
    """Taken from the count of each symbol seen, and passed down."""
    escape: float
    escape_per_kind: float
    """Further weight passed down: a constant, and so much for each different symbol seen."""
    recency: float
    recency_growth: float
    """A recent occurrence counts `recency * (1 + total) ** recency_growth` more."""

    def weights(self, total: Amounts, kinds: Amounts) -> tuple[Amounts, Amounts]:
        """The weight of the escape, and the extra weight of a recent occurrence."""
        by_total = self.recency * np.arange(1.0, _RECENCY_GROWS_UNTIL + 2) ** self.recency_growth
        return self.escape + self.escape_per_kind * kinds, by_total.take(total, mode="clip")

    def blend(self, shorter: Probabilities, seen: Evidence) -> Probabilities:
        escape, recency = self.weights(seen.total, seen.kinds)
        shares: Probabilities = shorter * (escape + self.discount * seen.kinds)
        shares += np.maximum(seen.counts - self.discount, 0.0)
        shares += recency * seen.recent_counts
        shares /= seen.total + escape + recency * seen.recent_total
        return shares


@dataclass(frozen=True)
class Recipe:
    """`letters` is PPM. In `mix` a gate then weighs that against the word list, and `phrases` refines the result."""

    letters: tuple[Level, ...]
    gate: tuple[float, ...] = ()
    phrases: tuple[Level, ...] = ()

    @property
    def chains(self) -> tuple[Chain, Chain]:
        return tuple(level.reach for level in self.letters), tuple(level.reach for level in self.phrases)

    @property
    def order(self) -> int:
        return len(self.letters) - 1

    def with_order(self, order: int) -> "Recipe":
        """This recipe at another order. The longest context keeps its constants: only it counts every occurrence."""
        *lower, longest = self.letters
        levels = [*((lower or [longest])[min(k, len(lower) - 1)] for k in range(order)), longest]
        return replace(self, letters=tuple(level._replace(reach=Reach(k)) for k, level in enumerate(levels)))

    def trust_in_words(self, signs: NDArray[np.float64]) -> Probabilities:
        """The word list's weight, strictly between 0 and 1, from one row of `signs` for each term of the gate."""
        odds = np.exp(np.clip(sum(w * sign for w, sign in zip(self.gate, signs, strict=True)), -12, 12))
        trust: Probabilities = odds / (1 + odds)
        return trust[:, None]


def recipe_name(alphabet: Alphabet, *, with_words: bool) -> str:
    script = "characters" if has_characters(alphabet) else "letters"
    if not with_words:
        return f"ppm {script}"
    return "mix words" if has_word_breaks(alphabet) else f"mix {script}"


@cache
def recipes() -> dict[str, Recipe]:
    def levels(listed: list[list[float]]) -> tuple[Level, ...]:
        return tuple(Level(Reach(*reach), *constants) for reach, *constants in listed)  # type: ignore[misc]

    stored = json.loads(files("shannon_lab.models").joinpath("recipes.json").read_text("utf-8"))
    return {
        name: Recipe(levels(fields["letters"]), tuple(fields["gate"]), levels(fields["phrases"]))
        for name, fields in stored.items()
    }
