"""Guesses as bets: give each guess a chance h of being right, and a symbol gets b = h_k Π_{j<k}(1 - h_j)."""

import math

import numpy as np

from shannon_lab.analysis.conditions import found_at_once
from shannon_lab.analysis.guess_history import GuessHistory
from shannon_lab.analysis.guess_inputs import guesses_on
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.sample import Sample
from shannon_lab.entropy.intervals import Floats, Labels
from shannon_lab.entropy.logistic import fit_without_each_fold
from shannon_lab.progress import Track, untracked

FEWEST_SYMBOLS = 200
FEWEST_PLACES = 40
FOLDS = 10
_MOST_FITTED_GUESSES = 60_000  # More would gain under 0.002 bits a symbol.
_GUESSES_AT_ONCE = 50_000
_BEYOND_CHANCE = 4.0  # Standard errors.


def shortfall(sample: Sample) -> str:
    """Why there are too few guesses to turn into bets, if there are."""
    if len(sample.rows) >= FEWEST_SYMBOLS and len(sample.places) >= FEWEST_PLACES:
        return ""
    return (
        f"Too little data: it takes {FEWEST_SYMBOLS} symbols played, {FEWEST_PLACES} of them distinct, "
        f"and there are {len(sample.rows):,} and {len(sample.places):,}."
    )


def guess_shares(
    sample: Sample, history: GuessHistory, model: ModelView | None = None, track: Track = untracked
) -> Floats:
    """The share bet on each of the sample's true symbols, with every h fitted on other text than its own."""
    condition, rows, made = sample.condition, sample.rows, sample.symbols["guesses"]
    fold, skilled = sample.text % FOLDS, _beats_chance(sample)
    fitted = np.arange(len(rows))
    if made.sum() > _MOST_FITTED_GUESSES:
        fitted = np.flatnonzero(
            np.random.default_rng(0).random(len(rows)) < _MOST_FITTED_GUESSES / made.sum()
        )
    cases = guesses_on(condition, history, rows[fitted], model, skilled=skilled)
    free = ~cases.forced
    coefficients = fit_without_each_fold(
        cases.inputs.compress(free, axis=1),
        cases.offset[free],
        cases.hit[free],
        fold[fitted][cases.symbol][free],
        folds=int(fold.max()) + 1,
        prior_sd=cases.prior_sd / math.sqrt(_redundancy(sample, fitted)),
    ).astype(np.float32)

    shares = np.empty(len(rows))
    cuts = np.flatnonzero(np.diff(np.cumsum(made) // _GUESSES_AT_ONCE)) + 1
    for part in track(np.split(np.arange(len(rows)), cuts), "Turning guesses into bets"):
        if len(fitted) < len(rows) or len(cuts):
            cases = guesses_on(condition, history, rows[part], model, skilled=skilled)
        by_fold = coefficients @ cases.inputs
        log_odds = cases.offset + by_fold[fold[part][cases.symbol], np.arange(len(cases.symbol))]
        nats = np.logaddexp(0, np.where(cases.hit, -log_odds, log_odds), dtype=np.float64) * ~cases.forced
        rest = np.where(sample.symbols["hit"][part], 1, cases.rest)
        shares[part] = np.exp(-np.bincount(cases.symbol, nats)) * rest
    return shares


def _redundancy(sample: Sample, rows: Labels) -> float:
    """How many subjects' guesses are worth one independent guess, given that they tend to miss together."""
    at_once = found_at_once(sample.symbols)[rows]
    deviation = at_once - at_once.mean()
    alone = np.square(deviation).sum()
    return (
        max(float(np.square(np.bincount(sample.place[rows], deviation)).sum() / alone), 1.0) if alone else 1.0
    )


def _beats_chance(sample: Sample) -> bool:
    symbols, chance = sample.symbols, 1 / len(sample.condition.rules.alphabet)
    at_once = found_at_once(symbols).mean()
    return bool(at_once > chance + _BEYOND_CHANCE * math.sqrt(chance * (1 - chance) / len(symbols)))
