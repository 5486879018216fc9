"""Cloze answers as a bet on the true words, whose mean loss bounds the entropy."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.cloze.answers import Place
from shannon_lab.analysis.cloze.sources import Sources, candidate_bits, true_bits
from shannon_lab.analysis.cloze.tally import Tally
from shannon_lab.analysis.plays import Plays
from shannon_lab.models.protocol import Ability
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.progress import Track
from shannon_lab.stats.committee import split_capital_losses
from shannon_lab.stats.guard import Guarded, guarded
from shannon_lab.stats.intervals import Floats, Labels, numbered, text_clusters
from shannon_lab.stats.smoothing import Cases, fit_smoothing

FOLDS = 10


class Bet(NamedTuple):
    """Losses on each place that is bet on."""

    guarded: Guarded
    unguarded: Floats


class Committee:
    """All the answers as one gambler. Its parameters are fitted to the true words of other texts.

    `text` labels all the tally's places. `plays` are its answers that are bets, unless those came as counts.
    """

    def __init__(self, tally: Tally, text: Labels, plays: Plays | None) -> None:
        is_bet = np.array([place.is_bet for place in tally.answers.places])
        self.places = np.flatnonzero(is_bet)
        self.clusters = numbered(text_clusters(text[self.places], np.arange(len(self.places))))
        """Texts or, where those are few, blocks of neighbouring words."""
        self._tally, self._sources, self._plays = tally, Sources(tally, text), plays
        self._rows = np.flatnonzero(is_bet[tally.answers.place])
        self.place_of_play = self.places.searchsorted(tally.answers.place[self._rows])
        self._cases = cache(self._cases_without)
        self._alone = self._fitted(lambda cases: cases)

    def alone(self) -> Bet:
        return self._guarded(self._alone, None)

    def assisted(self, model_bits: Floats) -> Bet:
        """The people alone and the model alone each get part of the capital, so the whole ends close to both."""
        chances = np.exp2(-model_bits)
        together = self._fitted(lambda cases: cases._replace(bases=np.vstack((cases.bases, chances))))

        def without(absent: int | None) -> Floats:
            return split_capital_losses(np.array([together(absent), self._alone(absent), model_bits]))

        return self._guarded(without, model_bits)

    def _fitted(self, extended: Callable[[Cases], Cases]) -> Callable[[int | None], Floats]:
        """Gives the loss on each place without a member.

        The fit is made once, with everyone. It never saw the fold that it bets on, so it is fair even with a cheat.
        """
        everyone, fold = extended(self._cases(None)), self.clusters % FOLDS
        folds = [fold == number for number in np.unique(fold)]
        fits = [fit_smoothing(everyone.at(~own)) for own in folds]

        def losses(absent: int | None) -> Floats:
            cases, chances = extended(self._cases(absent)), np.empty(len(fold))
            for own, fit in zip(folds, fits, strict=True):
                chances[own] = fit.chances(cases.at(own))
            return -np.log2(chances)

        return cache(losses)

    def _cases_without(self, absent: int | None) -> Cases:
        tally, present = self._tally, np.ones(len(self._tally.entry), np.bool_)
        if self._plays:
            present[self._rows] = ~self._plays.of_member(absent)
        return self._sources.evidence(tally.counts(present)).cases.at(tally.true_entry[self.places])

    def _guarded(self, without: Callable[[int | None], Floats], yardstick: Floats | None) -> Bet:
        if not (plays := self._plays):
            return Bet(Guarded(without(None), None), without(None))
        found = guarded(without, plays.subject, self.place_of_play, plays.losses, yardstick, plays.doubted)
        return Bet(found, without(None))


def model_losses(predictor: WordPredictor, places: list[Place], track: Track) -> Floats:
    """On words that are bets, from the context that subjects saw, and in any capitals, as their answers count."""
    if not predictor.can(Ability.ANY_WORDS):
        return true_bits(predictor, places, track)
    return candidate_bits(predictor, places, [[place.unit] for place in places], track)
