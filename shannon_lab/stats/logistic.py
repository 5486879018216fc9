"""Ridge logistic regression, fitted afresh without each fold."""

import numpy as np
from numpy.typing import NDArray

Design = NDArray[np.float32]
"""One row for each input and one column for each case."""
_MOST_STEPS = 50
_SETTLED_NATS = 1e-3


def logistic(log_odds: NDArray[np.floating]) -> NDArray[np.floating]:
    chance: NDArray[np.floating] = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return chance


def fit_without_each_fold(
    inputs: Design,
    offset: NDArray[np.float32],
    outcome: NDArray[np.bool_],
    fold: NDArray[np.integer],
    *,
    folds: int,
    prior_sd: NDArray[np.float64],
) -> NDArray[np.float64]:
    """A row of coefficients for each fold, from the cases outside it. Each has a normal prior about 0."""
    ridge, sign = prior_sd**-2.0, np.where(outcome, np.float32(1), np.float32(-1))
    # The problem is convex, so starting from the last fold's answer saves steps and tells nothing.
    fitted = [np.zeros(len(inputs))]
    for number in range(folds):
        used = np.flatnonzero(fold != number)
        fitted.append(_newton(inputs.take(used, axis=1), offset[used], sign[used], ridge, fitted[-1]))
    return np.array(fitted[1:])


def influence(
    inputs: Design,
    chance: NDArray[np.floating],
    outcome: NDArray[np.bool_],
    weights: NDArray[np.float64],
    prior_sd: NDArray[np.float64],
) -> NDArray[np.float64]:
    """The nats that each case adds to the `weights`-weighted loss of all cases, through its pull on the fit."""
    residual = (outcome - chance).astype(np.float32)
    slope = inputs @ (-residual * weights.astype(np.float32))
    direction = np.linalg.solve(_curvature(inputs, chance, prior_sd**-2.0), slope)
    nats: NDArray[np.float64] = (direction.astype(np.float32) @ inputs * residual).astype(np.float64)
    return nats


def _curvature(
    inputs: Design, chance: NDArray[np.floating], ridge: NDArray[np.float64]
) -> NDArray[np.float64]:
    scaled = inputs * np.sqrt(chance * (1 - chance), dtype=np.float32)
    curvature: NDArray[np.float64] = scaled @ scaled.T + np.diag(ridge)
    return curvature


def _newton(
    inputs: Design,
    offset: NDArray[np.float32],
    sign: NDArray[np.float32],
    ridge: NDArray[np.float64],
    coefficients: NDArray[np.float64],
) -> NDArray[np.float64]:
    def judged(trial: NDArray[np.float64]) -> tuple[float, NDArray[np.float32]]:
        margin = sign * (offset + trial.astype(np.float32) @ inputs)
        nats = np.maximum(-margin, 0) + np.log1p(np.exp(-np.abs(margin)))
        return float(nats.sum(dtype=np.float64) + ridge @ trial**2 / 2), margin

    cost, margin = judged(coefficients)
    for _ in range(_MOST_STEPS):
        wrong = logistic(-margin)
        slope = inputs @ (sign * wrong) - ridge * coefficients
        step = np.linalg.solve(_curvature(inputs, wrong, ridge), slope)
        while (gain := slope @ step) > _SETTLED_NATS and (trial := judged(coefficients + step))[0] > cost:
            step /= 2
        coefficients = coefficients + step
        if gain <= _SETTLED_NATS:
            break
        cost, margin = trial
    return coefficients
