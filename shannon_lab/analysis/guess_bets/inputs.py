"""One case for each guess, with the inputs from which its chance of being right is predicted."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.guess_bets.history import GuessHistory
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.stats.intervals import Floats, Labels
from shannon_lab.stats.logistic import Design
from shannon_lab.text.units import SPACE

# Prior standard deviations of the coefficients, in log-odds. They are round numbers set by hand, with no
# search on record. The Ukrainian log was in use at the time, so its figures are no test of them on new data.
FREE, WIDE, NARROW = 3.0, 1.0, 0.4
_DEPTH_BANDS = ((0, 0), (1, 1), (2, 2), (3, 3), (4, 5), (6, 7))
LONGEST_ODDS = 12.0
ROUNDING = 1e-9
_STAKES = (0.01, 0.99)

Input = tuple[float, NDArray[np.number | np.bool_]]


@dataclass(frozen=True, eq=False)
class Guesses:
    """The guesses made on some symbols."""

    symbol: Labels
    """Which of those symbols each guess was for."""
    hit: NDArray[np.bool_]
    forced: NDArray[np.bool_]
    """Whether it named the only symbol left."""
    offset: NDArray[np.float32]
    """Its log-odds before anything is fitted: by chance, or by the model."""
    inputs: Design
    prior_sd: Floats
    rest: Floats
    """For each symbol, the share of what was left that goes to the true one if it stayed unsolved."""


def guesses_on(
    condition: Condition, history: GuessHistory, rows: Labels, model: ModelView | None, *, skilled: bool
) -> Guesses:
    """Unless the guessers are `skilled`, only the guess number is used, and beside a model not even that.

    From aimless guesses the other inputs would learn where spaces fall, or mend the model, and credit the people.
    """
    size, made = len(condition.rules.alphabet), history.made[rows]
    symbol, starts = np.repeat(np.arange(len(rows)), made), np.cumsum(made) - made
    row, tried = rows[symbol], np.arange(len(symbol)) - starts[symbol]
    hit = (tried == made[symbol] - 1) & condition.symbols["hit"][row]
    named = history.named[row]
    response = history.first_response[row] + tried * named

    def before(values: NDArray[np.float64 | np.bool_]) -> Floats:
        """The sum over the earlier guesses at the same symbol."""
        earlier: Floats = np.cumsum(values, dtype=np.float64) - values
        earlier -= earlier[starts[symbol]]
        return earlier

    first, depth = tried == 0, history.depth[row]
    offset = -np.log(np.maximum(size - 1 - tried, 1))
    rest = 1 / np.maximum(size - made, 1)
    inputs = _guess_number(tried) if skilled or model is None else []
    if skilled:
        space = (condition.responses["symbol"][response] == ord(SPACE)) & named
        inputs += _subject(history, row, first, history.pace[response])
        inputs += _place_in_word(depth, tried, space, before(space) > 0)
        inputs += on_each(first, WIDE, ~named)
        if condition.rules.game.has_capital:
            stake = np.clip(condition.responses["amount"][response], *_STAKES)
            inputs += on_each(first, FREE, np.log(stake / (1 - stake)))
    if model is not None:
        share = model.on_named[response] * named
        others = np.maximum(1 - before(share) - share, 0) + ROUNDING
        longest = LONGEST_ODDS if skilled else np.inf
        odds = np.clip(np.log(np.maximum(share, ROUNDING) / others), -longest, longest)
        offset = np.where(named, odds, offset)
        unnamed = np.maximum(1 - np.bincount(symbol, share, len(rows)), 0) + ROUNDING
        rest = np.where(history.named[rows], model.on_truth[rows] / unnamed, rest)
        if skilled:
            inputs += _model(model.on_favourite[row], share, odds * named, first, depth, named)
    design, prior_sd = design_of(inputs, len(row))
    return Guesses(symbol, hit, tried == size - 1, offset.astype(np.float32), design, prior_sd, rest)


def design_of(inputs: list[Input], cases: int) -> tuple[Design, Floats]:
    """The inputs as one matrix, and their prior standard deviations."""
    design = np.empty((len(inputs), cases), np.float32)
    for line, (_, values) in zip(design, inputs, strict=True):
        line[:] = values
    return design, np.array([sd for sd, _ in inputs])


def on_each(first: NDArray[np.bool_], sd: float, *values: NDArray[np.number | np.bool_]) -> list[Input]:
    """Each value's effect, and how that differs for the first guess."""
    return [part for value in values for part in ((sd, value), (NARROW, value * first))]


def _guess_number(tried: Labels) -> list[Input]:
    log_number = np.log1p(tried, dtype=np.float32)
    return [
        (FREE, np.ones(len(tried), np.bool_)),
        (FREE, tried == 0),
        (WIDE, log_number),
        (NARROW, log_number**2 / 3),
        (NARROW, tried == 1),
    ]


def _subject(
    history: GuessHistory, row: Labels, first: NDArray[np.bool_], pace: NDArray[np.float32]
) -> list[Input]:
    return on_each(first, NARROW, *history.recent[:, row], *history.record[:, row], pace)


def _place_in_word(
    depth: Labels, tried: Labels, space: NDArray[np.bool_], space_missed: NDArray[np.bool_]
) -> list[Input]:
    first, log_depth = tried == 0, np.log1p(depth, dtype=np.float32) - 1
    bands = [(low <= depth) & (depth <= high) for low, high in _DEPTH_BANDS]
    return [
        *on_each(first, WIDE, log_depth, bands[0], space),
        *on_each(first, NARROW, *bands[1:]),
        (NARROW, log_depth * np.log1p(tried, dtype=np.float32)),
        (WIDE, space * log_depth),
        (FREE, space & bands[0]),
        *((NARROW, space & band) for band in bands[1:4]),
        (NARROW, space_missed),
    ]


def _model(
    favourite: Floats,
    share: Floats,
    odds: Floats,
    first: NDArray[np.bool_],
    depth: Labels,
    named: NDArray[np.bool_],
) -> list[Input]:
    """The model's opinion of the guess, and how sure it is of the symbol, which tells of no guess."""
    sureness = np.minimum(np.log(favourite / (1 - favourite + ROUNDING)), LONGEST_ODDS) / 2
    return [
        *on_each(first, NARROW, odds, np.maximum(odds, 0), share == favourite, sureness, sureness * ~named),
        (NARROW, odds * (depth == 0)),
        (NARROW, np.maximum(-3 - odds, 0)),
    ]
