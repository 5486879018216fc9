"""Guesses as bets: give each guess a chance h of being right, and a symbol gets b = h_k Π_{j<k}(1 - h_j)."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import found_at_once
from shannon_lab.analysis.gaps import gap_factors
from shannon_lab.analysis.guess_bets.history import GuessHistory
from shannon_lab.analysis.guess_bets.inputs import guesses_on
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.plays import Plays
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.intervals import Floats, Labels
from shannon_lab.stats.logistic import (
    fit_without_each_fold,
    influence,
    log_odds_by_fold,
    logistic,
    one_thread,
)

FEWEST_SYMBOLS = 200
FEWEST_PLACES = 40
FOLDS = 10
MOST_FITTED = 60_000  # A thousand for each input.
_GUESSES_AT_ONCE = 50_000
_LEAST_SHARE = 1e-300
_BEYOND_CHANCE = 4.0  # Standard errors.


@dataclass(frozen=True, eq=False)
class GuessBets:
    shares: Floats
    """The share bet on each of the true symbols of some plays."""
    log_odds: NDArray[np.float32]
    """Of each of their guesses (columns) being right, by the fit without each fold (rows)."""
    fit_influence: Floats
    """How many bits each place adds to a committee's loss on the others, by its pull on the fit. They sum to 0.

    The regression minimises the subjects' loss and not the committee's, so its error widens their interval.
    """


def shortfall(plays: Plays) -> str:
    """Why there are too few guesses to turn into bets, if there are."""
    if len(plays.rows) >= FEWEST_SYMBOLS and len(plays.places) >= FEWEST_PLACES:
        return ""
    return (
        f"Too little data: it takes {FEWEST_SYMBOLS} symbols played, {FEWEST_PLACES} of them distinct, "
        f"and there are {len(plays.rows):,} and {len(plays.places):,}."
    )


def guess_bets(
    plays: Plays, history: GuessHistory, model: ModelView | None = None, track: Track = untracked
) -> GuessBets:
    """The sample's guesses as bets, with every h fitted on other text than its own."""
    rows, made, fold = plays.rows, history.made[plays.rows], plays.text % FOLDS
    cases_of = partial(guesses_on, plays.condition, history, model=model, skilled=beats_chance(plays))
    fitted = np.flatnonzero(np.random.default_rng(0).random(len(rows)) < MOST_FITTED / made.sum())
    known = cases_of(rows[fitted])
    prior_sd, free = known.prior_sd / math.sqrt(_redundancy(plays, fitted)), ~known.forced
    with one_thread():
        coefficients = fit_without_each_fold(
            known.inputs.compress(free, axis=1),
            known.offset[free],
            known.hit[free],
            fold[fitted][known.symbol][free],
            folds=int(fold.max()) + 1,
            prior_sd=prior_sd,
        )
        shares, every = np.empty(len(rows)), []
        cuts = np.flatnonzero(np.diff(np.cumsum(made) // _GUESSES_AT_ONCE)) + 1
        for part in track(np.split(np.arange(len(rows)), cuts), "Turning guesses into bets"):
            cases = known if len(part) == len(fitted) == len(rows) else cases_of(rows[part])
            every.append(cases.offset + coefficients.astype(np.float32) @ cases.inputs)
            log_odds = every[-1][fold[part][cases.symbol], np.arange(len(cases.symbol))]
            nats = np.logaddexp(0, np.where(cases.hit, -log_odds, log_odds), dtype=np.float64) * ~cases.forced
            rest = np.where(plays.symbols["hit"][part], 1, cases.rest)
            shares[part] = np.maximum(
                np.exp(-np.bincount(cases.symbol, nats, len(part))) * rest, _LEAST_SHARE
            )

        shares *= gap_factors(plays.symbols, history.gap[rows])
        credit = (shares / np.bincount(plays.place, shares)[plays.place])[fitted] * len(rows) / len(fitted)
        log_odds = known.offset + log_odds_by_fold(known.inputs, coefficients, fold[fitted][known.symbol])
        chance = np.where(free, logistic(log_odds), known.hit)
        by_guess = influence(known.inputs, chance, known.hit, credit[known.symbol], prior_sd)
    # A fold's own terms were scored without it, which takes a share of its influence off them.
    fit_influence = np.bincount(plays.place[fitted][known.symbol], by_guess, len(plays.places)) / (
        1 - 1 / len(coefficients)
    )
    return GuessBets(
        shares, np.concatenate(every, axis=1), (fit_influence - fit_influence.mean()) / math.log(2)
    )


def _redundancy(plays: Plays, rows: Labels) -> float:
    """How many subjects' guesses are worth one independent guess, given that they tend to miss together."""
    at_once = found_at_once(plays.symbols)[rows]
    deviation = at_once - at_once.mean()
    alone = np.square(deviation).sum()
    return (
        max(float(np.square(np.bincount(plays.place[rows], deviation)).sum() / alone), 1.0) if alone else 1.0
    )


def beats_chance(plays: Plays) -> bool:
    symbols, chance = plays.symbols, 1 / len(plays.condition.rules.alphabet)
    at_once = found_at_once(symbols).mean()
    return bool(at_once > chance + _BEYOND_CHANCE * math.sqrt(chance * (1 - chance) / len(symbols)))
