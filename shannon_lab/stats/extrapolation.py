"""The limit of bounds that fall with the context's length (Ren, Takahashi and Tanaka-Ishii 2019)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.intervals import Floats

_EXPONENTS = np.linspace(-1, 0.9, 96)  # Nearer to 1, the curve is too flat for any data to place its limit.


class PowerFit(NamedTuple):
    scale: Floats
    exponent: Floats
    limit: Floats

    @property
    def at_bound(self) -> NDArray[np.bool_]:
        """Where the range allowed, and not the data, has set a parameter."""
        found: NDArray[np.bool_] = (
            (self.scale == 0) | (self.limit == 0) | np.isin(self.exponent, _EXPONENTS[[0, -1]])
        )
        return found


def fit_power_law(n: Floats, bits: Floats, weights: Floats) -> PowerFit:
    """The least-squares fit of scale·n^(exponent - 1) + limit to each row of `bits`, with neither part negative."""
    weights = weights / weights.sum()
    x = n ** (_EXPONENTS[:, None] - 1)
    x_mean, mean = x @ weights, (bits @ weights)[:, None]
    centred = x - x_mean[:, None]
    scale = np.maximum((bits * weights) @ centred.T / (centred**2 @ weights), 0)
    limit = mean - scale * x_mean
    scale = np.where(limit < 0, np.maximum((bits * weights) @ x.T / (x**2 @ weights), 0), scale)
    limit = np.maximum(limit, 0)
    errors = (scale[:, :, None] * x + limit[:, :, None] - bits[:, None, :]) ** 2 @ weights
    rows, best = np.arange(len(bits)), errors.argmin(axis=1)
    return PowerFit(scale[rows, best], _EXPONENTS[best], limit[rows, best])
