"""The plays that an estimate rests on. A play is one subject on one symbol, and a place is a distinct symbol."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import (
    Condition,
    Symbols,
    clusters_of,
    distinct_symbols,
    numbers_of,
    session_keys,
)
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.guard import plays_of
from shannon_lab.stats.intervals import Floats, Labels, clustered_mean, numbered


@dataclass(frozen=True, eq=False)
class Plays:
    """Some of a condition's symbols in their order, at least one, and no subject twice on the same place."""

    condition: Condition
    rows: NDArray[np.intp]
    symbols: Symbols
    losses: Floats
    """What each symbol cost its subject."""
    doubted_sessions: NDArray[np.bool_] | None = None

    @cached_property
    def subject(self) -> Labels:
        """Numbered afresh from 0."""
        return numbered(self.symbols["subject"])

    @property
    def subjects(self) -> int:
        return int(self.subject.max()) + 1

    @cached_property
    def doubted(self) -> NDArray[np.bool_] | None:
        """The plays of subjects whose every session is doubted. The guard also tries the committee without them."""
        if self.doubted_sessions is None:
            return None
        doubted = (np.bincount(self.subject, ~self.doubted_sessions[self.symbols["session"]]) == 0)[
            self.subject
        ]
        # Where nobody else played, they stay: the figure would otherwise be for other text.
        shared: NDArray[np.bool_] = doubted & (np.bincount(self.place, ~doubted) > 0)[self.place]
        return shared

    def of_member(self, member: int | None) -> NDArray[np.bool_]:
        """The plays that go when one of `subject`, or the guard's `DOUBTED`, is left out."""
        return plays_of(member, self.subject, self.doubted)

    def name_of(self, member: int) -> str:
        numbers = np.unique(self.symbols["subject"][self.of_member(member)]).tolist()
        return ", ".join(self.condition.subjects[number].name for number in numbers)

    @cached_property
    def _distinct(self) -> tuple[Symbols, Labels]:
        return distinct_symbols(self.symbols, self.condition.rules)

    @property
    def places(self) -> Symbols:
        """One record for each distinct symbol, in play order."""
        return self._distinct[0]

    @property
    def place(self) -> Labels:
        return self._distinct[1]

    @cached_property
    def text(self) -> Labels:
        """The cluster of text that each symbol lies in."""
        return self.place_text[self.place]

    @cached_property
    def place_text(self) -> Labels:
        return clusters_of(self.places)

    def mean(self, terms: Floats, weights: Floats | None = None) -> Estimate:
        """Of one term for each symbol, with subjects and text both taken as samples."""
        return clustered_mean(terms, self.text, self.subject, weights=weights)

    def mean_over_places(self, terms: Floats) -> Estimate:
        """The same, with each distinct symbol counting once however many played it."""
        return self.mean(terms, 1 / np.bincount(self.place)[self.place])

    def at_each_place(self, terms: Floats) -> Floats:
        means: Floats = np.bincount(self.place, terms) / np.bincount(self.place)
        return means


def in_common_numbers(kept: Sequence[Plays]) -> list[Symbols]:
    """The symbols of several conditions, with each subject, passage and item under one number in all of them."""
    known: defaultdict[str, dict[str, int]] = defaultdict(dict)
    renumbered = []
    for plays in kept:
        symbols = plays.symbols.copy()
        for name, keys in session_keys(plays.condition.sessions).items():
            symbols[name] = numbers_of(keys, known[name])[symbols["session"]]
        renumbered.append(symbols)
    return renumbered
