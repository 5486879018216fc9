"""Simulated subjects: a model's predictions, blurred by lack of skill, turned into moves."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.stakes import STAKE_KEYS
from shannon_lab.games.task import GameName, Rules

_STAKES = np.array(list(STAKE_KEYS.values()))
_MOST_SPREAD_SYMBOLS = 8
_WORTH_A_BET = 0.04  # Below this even the smallest stake is too much, and the rest is better spread evenly.


@dataclass(frozen=True)
class Player:
    noise: float = 0.0
    """Standard deviation of the error in the player's log-probabilities. At 0 the player knows the model."""
    boldness: float = 1.0
    """The power to which beliefs are raised before betting. Above 1 is overconfident."""
    patience: int | None = None
    """Misses after which the player gives up on a symbol."""

    @staticmethod
    def drawn(rng: np.random.Generator) -> "Player":
        return Player(noise=rng.uniform(0.2, 1.4), boldness=rng.uniform(0.8, 1.15))

    def beliefs(self, predictions: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.float64]:
        """One row of probabilities for each row of the model's."""
        weights = predictions**self.boldness * np.exp(rng.normal(0, self.noise, predictions.shape))
        normalised: NDArray[np.float64] = weights / weights.sum(axis=-1, keepdims=True)
        return normalised

    def moves(self, belief: NDArray[np.float64], rules: Rules) -> Iterator[Move]:
        """The moves to make on one symbol until it is told."""
        symbols = rules.alphabet.symbols
        order = np.argsort(-belief, kind="stable")
        if rules.game is GameName.SPREAD:
            percents = {symbols[i]: int(belief[i] * 100) for i in order[:_MOST_SPREAD_SYMBOLS]}
            yield Move.spread({symbol: percent / 100 for symbol, percent in percents.items() if percent})
            return
        left = np.cumsum(belief[order][::-1])[::-1]
        for tried, number in enumerate(order):
            chance = belief[number] / left[tried] if left[tried] else 0.0
            if tried == self.patience or (rules.game is GameName.GAMBLE and chance < _WORTH_A_BET):
                yield PASS
            elif rules.game is GameName.GAMBLE:
                growth = chance * np.log(_STAKES) + (1 - chance) * np.log1p(-_STAKES)
                yield Move.wager(symbols[number], float(_STAKES[growth.argmax()]))
            else:
                yield Move.guess(symbols[number])
