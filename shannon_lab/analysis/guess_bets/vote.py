"""A committee as one gambler: its candidate in each round gets a chance h, and a symbol b = h_k Π_{j<k}(1 - h_j)."""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.committees import LossesWithout
from shannon_lab.analysis.guess_bets.history import GuessHistory
from shannon_lab.analysis.guess_bets.inputs import ROUNDING, Guesses, design_of
from shannon_lab.analysis.guess_bets.regression import (
    FOLDS,
    GuessBets,
    beats_chance,
)
from shannon_lab.analysis.guess_bets.vote_inputs import Voters, model_inputs, people_inputs
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.intervals import Floats, Labels, numbered
from shannon_lab.stats.logistic import fit, log_odds_by_fold, logistic, one_thread
from shannon_lab.stats.voting import Ballots, Rounds, hold_rounds
from shannon_lab.text.units import SPACE

_MOST_FITTED_PLACES = 10_000
_MODEL_SAY = 0.4  # The model's part in the log-odds before anything is fitted.


class _ModelAtPlaces(NamedTuple):
    on_named: Floats
    """For each of the condition's responses. The rest have an entry for each place."""
    favourite: Floats
    on_truth: Floats
    alike: NDArray[np.bool_]
    """Whether the model saw the same context with every member."""


def can_vote(plays: Plays, history: GuessHistory) -> bool:
    """Whether two members named symbols at some place. A log of ranks or of probabilities names none."""
    return bool(np.bincount(plays.place, _voting(plays, history)).max() > 1) and beats_chance(plays)


def _voting(plays: Plays, history: GuessHistory) -> NDArray[np.bool_]:
    """A session with gaps has no vote, because whether it has a row at a place may tell of the symbol there."""
    rows, session = plays.rows, plays.symbols["session"]
    whole = np.bincount(session, history.gap[rows])[session] == 0
    voting: NDArray[np.bool_] = history.named[rows] & (history.made[rows] > 0) & whole
    return voting


class Vote:
    def __init__(self, plays: Plays, history: GuessHistory, bets: GuessBets) -> None:
        self._plays, self._size = plays, len(plays.condition.rules.alphabet)
        made, named = history.made[plays.rows], history.named[plays.rows]
        play, self._starts = np.repeat(np.arange(len(made)), made), np.cumsum(made) - made
        self._voting = _voting(plays, history)
        tried, row, place = np.arange(len(play)) - self._starts[play], plays.rows[play], plays.place[play]
        self._response = history.first_response[row] + tried * named[play]
        symbol, last = plays.condition.responses["symbol"][self._response], tried == made[play] - 1
        self._fold, self._log_odds_by_fold = plays.place_text % FOLDS, bets.log_odds
        log_odds = bets.log_odds[self._fold[place], np.arange(len(place))]
        weight = logistic(log_odds).astype(np.float64)
        hit = last & plays.symbols["hit"][play]
        self._ballots = Ballots(place, numbered(place, numbered(symbol)), weight, hit, last)
        self._voters = Voters(log_odds, tried, symbol == ord(SPACE), history.depth[row])
        self._held = cache(self._hold)

    @property
    def by_all(self) -> bool:
        return bool(self._voting.all())

    def losses(self, model: ModelView | None = None) -> LossesWithout:
        """NaN where nobody voted. Every h is fitted on other text than its own, with all the members."""
        fold, at_places = self._fold, _at_each_place(self._plays, model) if model else None
        coefficients = self._fit(at_places)

        def bits(absent: int | None) -> Floats:
            if (rounds := self._held(absent)) is None:
                return np.full(len(fold), np.nan, np.float64)
            cases = self._cases(rounds, self._voters, at_places)
            log_odds = cases.offset + log_odds_by_fold(cases.inputs, coefficients, fold[cases.symbol])
            nats = np.logaddexp(0, np.where(cases.hit, -log_odds, log_odds), dtype=np.float64) * ~cases.forced
            rest = np.where(np.bincount(cases.symbol, cases.hit, len(fold)), 1, cases.rest)
            total: Floats = np.bincount(cases.symbol, nats, len(fold)) / math.log(2) - np.log2(rest)
            return np.where(np.bincount(cases.symbol, minlength=len(fold)), total, np.nan)

        with_all = bits(None)
        return lambda absent: (
            with_all if absent is None else np.where(self._played_by(absent), bits(absent), with_all)
        )

    def _fit(self, model: _ModelAtPlaces | None) -> Floats:
        """A row of coefficients for each fold, from rounds whose voters' chances were fitted without it too.

        Chances fitted without their own folds alone would carry the outcomes of this one, and the bound would run
        low. To first order, leaving out both folds moves the log-odds by the sum of leaving out each.
        """
        place = self._plays.place
        voted = np.flatnonzero(np.bincount(place, self._voting))
        if len(voted) <= _MOST_FITTED_PLACES:
            rounds = self._held(None)
        else:
            drawn = np.isin(place, np.random.default_rng(0).choice(voted, _MOST_FITTED_PLACES, replace=False))
            rounds = hold_rounds(self._ballots, self._starts[self._voting & drawn])
        assert rounds is not None
        fitted: list[Floats] = []
        shift = self._voters.log_odds - self._log_odds_by_fold.mean(axis=0)
        with one_thread():
            for number, log_odds in enumerate(self._log_odds_by_fold):
                cases = self._cases(rounds, replace(self._voters, log_odds=log_odds + shift), model)
                used = np.flatnonzero((self._fold[cases.symbol] != number) & ~cases.forced)
                inputs, start = cases.inputs.take(used, axis=1), fitted[-1] if fitted else None
                fitted.append(fit(inputs, cases.offset[used], cases.hit[used], cases.prior_sd, start))
        return np.array(fitted)

    def _played_by(self, member: int) -> NDArray[np.bool_]:
        return np.bincount(self._plays.place, self._plays.of_member(member)) > 0

    def _hold(self, absent: int | None) -> Rounds | None:
        """Without a member, only the places that they played are voted on again."""
        plays, voting = self._plays, self._voting
        if absent is not None:
            voting = voting & self._played_by(absent)[plays.place] & ~plays.of_member(absent)
        return hold_rounds(self._ballots, self._starts[voting]) if voting.any() else None

    def _cases(self, rounds: Rounds, voters: Voters, model: _ModelAtPlaces | None) -> Guesses:
        """The committee's own guesses: one for each round, with a symbol for each place."""
        offset, inputs = people_inputs(rounds, voters)
        guess = rounds.guess[rounds.leader]
        place, places = self._ballots.place[guess], len(self._fold)
        rest = 1 / np.maximum(self._size - np.bincount(place, minlength=places), 1)
        if model is not None:
            share = model.on_named[self._response[rounds.guess]]
            left, left_at_end = _shares_left(share[rounds.leader], place, rounds.number, places)
            odds, more = model_inputs(rounds, share, left, model.favourite[place], voters, offset)
            offset, inputs = offset + _MODEL_SAY * (odds - offset), inputs + more
            rest = np.where(
                model.alike, np.clip(model.on_truth / (left_at_end + ROUNDING), ROUNDING, 1), rest
            )
        hit, forced = self._ballots.hit[guess], rounds.number == self._size - 1
        return Guesses(place, hit, forced, offset.astype(np.float32), *design_of(inputs, len(hit)), rest)


def _shares_left(share: Floats, place: Labels, number: Labels, places: int) -> tuple[Floats, Floats]:
    """The model's share that is not ruled out before each round, and at each place after its last."""
    left, before = np.ones(places), np.empty(len(share))
    for own in np.split(np.arange(len(share)), np.flatnonzero(np.diff(number)) + 1):
        before[own] = left[place[own]]
        left[place[own]] -= share[own]
    return before, np.maximum(left, 0)


def _at_each_place(plays: Plays, model: ModelView) -> _ModelAtPlaces:
    favourite, on_truth = np.empty((2, len(plays.places)))
    favourite[plays.place], on_truth[plays.place] = model.on_favourite[plays.rows], model.on_truth[plays.rows]
    differs = abs(model.on_favourite[plays.rows] - favourite[plays.place]) > 1e-6
    return _ModelAtPlaces(model.on_named, favourite, on_truth, np.bincount(plays.place, differs) == 0)
