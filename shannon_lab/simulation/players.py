"""Simulated subjects: a model's predictions, blurred by lack of skill."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Player:
    noise: float = 0.0
    """Standard deviation of the error in the player's log-probabilities. At 0 the player knows the model."""
    boldness: float = 1.0
    """The power to which beliefs are raised before betting. Above 1 is overconfident."""

    @staticmethod
    def drawn(rng: np.random.Generator) -> "Player":
        return Player(noise=rng.uniform(0.2, 1.4), boldness=rng.uniform(0.8, 1.15))

    def beliefs(self, predictions: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.float64]:
        """One row of probabilities for each row of the model's."""
        weights = predictions**self.boldness * np.exp(rng.normal(0, self.noise, predictions.shape))
        normalised: NDArray[np.float64] = weights / weights.sum(axis=-1, keepdims=True)
        return normalised
