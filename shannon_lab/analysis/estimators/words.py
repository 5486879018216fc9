"""A quick bound from typed words, for the monitor and a subject's results. `analysis/cloze` has the full ones."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.answers import Answers, answers_of
from shannon_lab.analysis.cloze.copying import evidence_in_words
from shannon_lab.analysis.cloze.vocabulary import vocabulary_of
from shannon_lab.analysis.conditions import Symbols, clusters_of
from shannon_lab.analysis.estimators.base import NO_MODEL, Estimates, Estimators, Summary
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.plays import Plays
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, Labels, clustered_mean, grouped_means, numbered

NO_TRUE_WORD = "No word that was asked has a true word and nothing shown after it."


def unfitted_bits(hits: Floats, answers: Floats | float, frequency: Floats) -> Floats:
    """The loss of a bet that puts a coin on each answer, and some on word frequency. It needs no fit."""
    on_frequency = 3 + answers / 3
    bits: Floats = -np.log2((hits + on_frequency * frequency) / (answers + on_frequency))
    return bits


class TypedWords(Estimators):
    """Only answers to a word that `Place.is_bet` become plays."""

    own = "guesser"
    main = ("average_subject", "committee")
    simplest_headline = "committee"

    @cached_property
    def answers(self) -> Answers:
        return answers_of(self.condition)

    @cached_property
    def is_bet(self) -> NDArray[np.bool_]:
        at_places = np.array([place.is_bet for place in self.answers.places])
        bets: NDArray[np.bool_] = at_places[self.answers.place]
        return bets

    def plays(self, rows: NDArray[np.intp]) -> Plays | None:
        return super().plays(rows[self.is_bet[rows]])

    def losses(self, symbols: Symbols, group: Labels | None = None) -> Floats:
        return unfitted_bits(
            symbols["hit"].astype(np.float64), 1.0, self._frequency[symbols["last_response"]]
        )

    def summary(
        self,
        plays: Plays | None,
        model: ModelView | str = NO_MODEL,
        *,
        quick: bool = False,
        track: Track = untracked,
    ) -> Summary:
        if self.is_bet.any():
            return super().summary(plays, model, quick=quick, track=track)
        return Summary("committee", dict.fromkeys(self.main, Estimate.missing(NO_TRUE_WORD)))

    def _summary(self, plays: Plays, quick: bool, track: Track) -> Summary:
        answers = np.bincount(plays.place).astype(np.float64)
        hits = answers * plays.at_each_place(plays.symbols["hit"])
        bits = unfitted_bits(hits, answers, self._frequency[plays.places["last_response"]])
        committee = clustered_mean(bits, plays.place_text).noting("On the answers as typed, with no fit.")
        return Summary("committee", {"committee": committee, "average_subject": plays.mean(plays.losses)})

    def by_subject(self, symbols: Symbols, subject: Labels, text: Labels) -> list[Estimates]:
        means = self.means_by_subject(self.losses(symbols), symbols["last_response"])
        return [{self.own: mean} for mean in means]

    def means_by_subject(self, bits: Floats, rows: Labels) -> list[Estimate]:
        """For each of the condition's subjects, over those of these rows that are bets."""
        means, bets = [Estimate.missing(NO_TRUE_WORD)] * len(self.condition.subjects), self.is_bet[rows]
        if len(symbols := self.condition.symbols[rows[bets]]):
            subject = numbered(symbols["subject"])
            found = grouped_means(bits[bets], clusters_of(symbols, subject), subject)
            for number, mean in zip(np.unique(symbols["subject"]).tolist(), found, strict=True):
                means[number] = mean
        return means

    def repeated(self) -> NDArray[np.bool_]:
        """An import stores no order of play, and takes a subject's answer to a word only once."""
        if self.is_imported:
            return np.zeros(len(self.condition.symbols), np.bool_)
        return super().repeated()

    @cached_property
    def is_imported(self) -> bool:
        once = len(self.condition.sessions) == len(self.condition.symbols)
        distinct = len(np.unique(numbered(self.answers.subject, self.answers.place))) == len(
            self.answers.place
        )
        # An export of played sessions keeps their times, and so their order.
        return once and distinct and bool(np.isnan(self.condition.responses["at_ms"]).all())

    def evidence_of_copying(self, excluded: NDArray[np.bool_], repeated: NDArray[np.bool_]) -> Floats:
        places, evidence = self.answers.places, np.full(len(excluded), -np.inf)
        rows = ~repeated & np.array([bool(place.unit) for place in places])[self.answers.place]
        if rows.any():
            subject, session, hit = (
                self.condition.symbols[name][rows] for name in ("subject", "session", "hit")
            )
            evidence[session] = evidence_in_words(
                subject, session, self.answers.place[rows], hit, excluded[session]
            )
        return evidence

    @cached_property
    def _frequency(self) -> Floats:
        """Of the true word of each of the condition's symbols, each of which is one response."""
        vocabulary = vocabulary_of(self.condition.rules.alphabet)
        keys = [vocabulary.key(place.unit) for place in self.answers.places]
        frequency: Floats = vocabulary.frequencies(keys)[self.answers.place]
        return frequency
