"""A quick bound from typed words, for the monitor and a subject's results. `analysis/cloze` has the full ones."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.vocabulary import vocabulary_of
from shannon_lab.analysis.conditions import Symbols
from shannon_lab.analysis.estimators.base import Estimates, Estimators, Summary
from shannon_lab.analysis.plays import Plays
from shannon_lab.games.task import Task
from shannon_lab.progress import Track
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, Labels, clustered_mean, grouped_means

NO_TRUE_WORD = "No word that was asked has a true word and nothing shown after it."


def unfitted_bits(hits: Floats, answers: Floats | float, frequency: Floats) -> Floats:
    """The loss of a bet that puts a coin on each answer, and some on word frequency. It needs no fit."""
    on_frequency = 3 + answers / 3
    bits: Floats = -np.log2((hits + on_frequency * frequency) / (answers + on_frequency))
    return bits


def _has_bets(task: Task) -> bool:
    variant = task.variant
    return all(task.folded.units[start] for start, _ in task.spans) and not (
        variant and (variant.role or variant.looks_ahead)
    )


class Words(Estimators):
    own = "guesser"
    main = ("average_subject", "committee")
    simplest_headline = "committee"

    def losses(self, symbols: Symbols, group: Labels | None = None) -> Floats:
        return unfitted_bits(symbols["hit"].astype(np.float64), 1.0, self._frequency(symbols))

    def _summary(self, plays: Plays, quick: bool, track: Track) -> Summary:
        counted = self.plays(plays.rows[self._is_bet(plays.symbols)])
        if counted is None:
            return Summary("committee", dict.fromkeys(self.main, Estimate.missing(NO_TRUE_WORD)))
        hits, answers = np.bincount(counted.place, counted.symbols["hit"]), np.bincount(counted.place)
        bits = unfitted_bits(
            hits.astype(np.float64), answers.astype(np.float64), self._frequency(counted.places)
        )
        committee = clustered_mean(bits, counted.place_text).noting("On the answers as typed, with no fit.")
        return Summary("committee", {"committee": committee, "average_subject": counted.mean(counted.losses)})

    def by_subject(self, symbols: Symbols, subject: Labels, text: Labels) -> list[Estimates]:
        means = grouped_means(self.losses(symbols), text, subject)
        all_bets = np.bincount(subject, ~self._is_bet(symbols)) == 0
        missing = Estimate.missing(NO_TRUE_WORD)
        return [{self.own: mean if valid else missing} for mean, valid in zip(means, all_bets, strict=True)]

    def _is_bet(self, symbols: Symbols) -> NDArray[np.bool_]:
        fair: NDArray[np.bool_] = self._fair_sessions[symbols["session"]]
        return fair

    @cached_property
    def _fair_sessions(self) -> NDArray[np.bool_]:
        tasks = [session.task for session in self.condition.sessions]
        fair = {key: _has_bets(task) for key, task in {(id(t.variant), t.spans): t for t in tasks}.items()}
        return np.array([fair[id(task.variant), task.spans] for task in tasks])

    def _frequency(self, symbols: Symbols) -> Floats:
        starts, frequencies = self._frequencies
        own: Floats = frequencies[starts[symbols["passage"]] + symbols["position"]]
        return own

    @cached_property
    def _frequencies(self) -> tuple[Labels, Floats]:
        """Of the words of all the texts, end to end, and where each text starts."""
        vocabulary, texts = vocabulary_of(self.condition.rules.alphabet.language), self.condition.texts
        words = [word for text in texts for word in text.units]
        distinct = list(set(words))
        known = dict(zip(distinct, vocabulary.frequencies(list(map(vocabulary.key, distinct))), strict=True))
        return np.cumsum([0, *map(len, texts)]), np.array([known[word] for word in words])
