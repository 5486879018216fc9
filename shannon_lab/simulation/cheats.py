"""Ways in which a simulated subject who has the text may use it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Beliefs = NDArray[np.float32]
"""Log-weights at [session, step, symbol]."""
_CERTAIN = 8


@dataclass(frozen=True)
class Cheat:
    share: float = 0.99
    """Of the symbols, how many are copied. Even with the text at hand, a key slips now and then."""
    stake: float | None = None
    """The share put on a copied symbol, with the rest spread evenly. Without it, nearly all."""
    misses: int = 0
    """Wrong guesses made on purpose before a copied symbol."""
    during: tuple[float, float] = (0, 1)
    """The part of each session in which the text is at hand."""
    only_surprises: bool = False
    """Copies only where their own first guess would have been wrong."""
    leaves_after: int | None = None
    """Symbols of each session."""
    together: bool = False
    """All the cheats respond alike, and so back each other's votes."""
    sabotages: bool = False
    """Plays against their own beliefs where not copying."""

    def apply(self, beliefs: Beliefs, truth: NDArray[np.intp], rng: np.random.Generator) -> Beliefs:
        """The beliefs that these sessions are played by, from the honest ones."""
        along = (np.arange(truth.shape[1]) + 0.5) / truth.shape[1]
        copied = (
            (rng.random(truth.shape) > 1 - self.share) & (self.during[0] < along) & (along < self.during[1])
        )
        if self.only_surprises:
            copied &= beliefs.argmax(axis=2) != truth
        played = -beliefs if self.sabotages else beliefs.copy()
        rows, true = played[copied], (np.arange(copied.sum()), truth[copied])
        if self.misses:
            rows[true] = -np.inf
            rows[true] = np.sort(rows)[:, -self.misses] - 0.01
        elif self.stake:
            rows = rows / 1000
            rows[true] = np.log(self.stake / (1 - self.stake) * (rows.shape[1] - 1))
        else:
            rows[true] = rows.max(axis=1) + _CERTAIN
        played[copied] = rows
        return played
