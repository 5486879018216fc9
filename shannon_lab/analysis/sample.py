"""The symbols of a condition that an estimate rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, Symbols, clusters_of, distinct_symbols
from shannon_lab.games.game import Bets
from shannon_lab.games.task import Rules
from shannon_lab.stats.bounds import jackknifed_by_place, upper_terms
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, Labels, clustered_mean, numbered

PLACES_WITHOUT_BIAS = 50_000  # Beyond this the two jackknives differ by less than 0.001 bits.


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a condition's symbols in their order, at least one, and no subject twice on the same place."""

    condition: Condition
    rows: NDArray[np.intp]

    @cached_property
    def symbols(self) -> Symbols:
        every = self.condition.symbols
        return every if len(self.rows) == len(every) else every.take(self.rows)

    @cached_property
    def subject(self) -> Labels:
        """Numbered afresh from 0."""
        return numbered(self.symbols["subject"])

    @property
    def subjects(self) -> int:
        return int(self.subject.max()) + 1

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
        return clusters_of(self.symbols)

    @cached_property
    def place_text(self) -> Labels:
        return clusters_of(self.places)

    @cached_property
    def losses(self) -> Floats:
        return own_losses(self.symbols, self.condition.rules)

    def mean(self, terms: Floats, weights: Floats | None = None) -> Estimate:
        """Of one term for each symbol, with subjects and text both taken as samples."""
        return clustered_mean(terms, self.text, self.subject, weights=weights)

    def mean_over_places(self, terms: Floats) -> Estimate:
        """The same, with each distinct symbol counting once however many played it."""
        return self.mean(terms, 1 / np.bincount(self.place)[self.place])

    def at_each_place(self, terms: Floats) -> Floats:
        means: Floats = np.bincount(self.place, terms) / np.bincount(self.place)
        return means


def own_losses(symbols: Symbols, rules: Rules, subject: Labels | None = None) -> Floats:
    """What each symbol cost its subject: the gambler's loss, or the term of `upper`.

    With `subject`, the bound is each subject's own.
    """
    if rules.game.has_capital:
        return losses_of(symbols["probability"])
    guesses, solved, size = symbols["guesses"], symbols["hit"], len(rules.alphabet)
    jackknife = rules.game.bets is Bets.RANKED_GUESSES
    if jackknife and subject is None:
        place = numbered(symbols["passage"], symbols["position"])
        if place.max() < PLACES_WITHOUT_BIAS:
            return jackknifed_by_place(guesses, solved, size, place)
    return upper_terms(guesses, solved, size, jackknife=jackknife, group=subject)


def in_common_numbers(samples: Sequence[Sample]) -> list[Symbols]:
    """The symbols of several conditions, with a subject or a passage under one number in all of them."""
    subjects: dict[str, int] = {}
    passages: dict[str, int] = {}
    renumbered = []
    for sample in samples:
        subject = [subjects.setdefault(s.uuid, len(subjects)) for s in sample.condition.subjects]
        passage = [passages.setdefault(p.hash, len(passages)) for p in sample.condition.passages]
        symbols = sample.symbols.copy()
        symbols["subject"] = np.take(subject, symbols["subject"])
        symbols["passage"] = np.take(passage, symbols["passage"])
        renumbered.append(symbols)
    return renumbered
