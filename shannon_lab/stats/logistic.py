"""Ridge logistic regression, fitted afresh without each fold."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.intervals import Floats

Design = NDArray[np.float32]
"""One row for each input and one column for each case."""
_MOST_STEPS = 50
_SETTLED_NATS = 1e-3


def logistic(log_odds: NDArray[np.floating]) -> NDArray[np.floating]:
    chance: NDArray[np.floating] = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chance


def one_thread() -> Any:
    """A context for fitting. On matrices this small a second thread only waits, and on a busy machine long."""
    return _blas().limit(limits=1)


def fit(
    inputs: Design,
    offset: NDArray[np.float32],
    outcome: NDArray[np.bool_],
    prior_sd: Floats,
    start: Floats | None = None,
) -> Floats:
    """The coefficients, each with a normal prior about 0. A `start` near them saves steps."""
    return _newton(
        inputs, offset, _signs(outcome), prior_sd**-2.0, np.zeros(len(inputs)) if start is None else start
    )


def fit_without_each_fold(
    inputs: Design,
    offset: NDArray[np.float32],
    outcome: NDArray[np.bool_],
    fold: NDArray[np.integer],
    *,
    folds: int,
    prior_sd: Floats,
) -> Floats:
    """A row of coefficients for each fold, from the cases outside it. Each has a normal prior about 0."""
    ridge, sign = prior_sd**-2.0, _signs(outcome)
    # The problem is convex, so starting from the last fold's fit saves steps and leaks nothing.
    fitted = [np.zeros(len(inputs))]
    for number in range(folds):
        used = np.flatnonzero(fold != number)
        fitted.append(_newton(inputs.take(used, axis=1), offset[used], sign[used], ridge, fitted[-1]))
    return np.array(fitted[1:])


def log_odds_by_fold(inputs: Design, coefficients: Floats, fold: NDArray[np.integer]) -> NDArray[np.float32]:
    """What the inputs add to each case's log-odds, by the coefficients of its fold."""
    log_odds: NDArray[np.float32] = (coefficients.astype(np.float32) @ inputs)[fold, np.arange(len(fold))]
    return log_odds


def influence(
    inputs: Design,
    chance: NDArray[np.floating],
    outcome: NDArray[np.bool_],
    weights: Floats,
    prior_sd: Floats,
) -> Floats:
    """Each case's first-order effect, through the coefficients, on the weighted loss of all cases, in nats."""
    residual = (outcome - chance).astype(np.float32)
    slope = inputs @ (-residual * weights.astype(np.float32))
    direction = np.linalg.solve(_curvature(inputs, chance, prior_sd**-2.0), slope)
    nats: Floats = (direction.astype(np.float32) @ inputs * residual).astype(np.float64)
    return nats


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def _signs(outcome: NDArray[np.bool_]) -> NDArray[np.float32]:
    return np.where(outcome, np.float32(1), np.float32(-1))


def _curvature(inputs: Design, chance: NDArray[np.floating], ridge: Floats) -> Floats:
    scaled = inputs * np.sqrt(chance * (1 - chance), dtype=np.float32)
    curvature: Floats = scaled @ scaled.T + np.diag(ridge)
    return curvature


def _newton(
    inputs: Design,
    offset: NDArray[np.float32],
    sign: NDArray[np.float32],
    ridge: Floats,
    coefficients: Floats,
) -> Floats:
    def cost_at(trial: Floats) -> tuple[float, NDArray[np.float32]]:
        margin = sign * (offset + trial.astype(np.float32) @ inputs)
        nats = np.maximum(-margin, 0) + np.log1p(np.exp(-np.abs(margin)))
        return float(nats.sum(dtype=np.float64) + ridge @ trial**2 / 2), margin

    cost, margin = cost_at(coefficients)
    for _ in range(_MOST_STEPS):
        wrong = logistic(-margin)
        slope = inputs @ (sign * wrong) - ridge * coefficients
        step = np.linalg.solve(_curvature(inputs, wrong, ridge), slope)
        while (gain := slope @ step) > _SETTLED_NATS and (trial := cost_at(coefficients + step))[0] > cost:
            step /= 2
        coefficients = coefficients + step
        if gain <= _SETTLED_NATS:
            break
        cost, margin = trial
    return coefficients
