"""Made-up languages whose entropy is known exactly, to hold the estimates against."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE

ALPHABET = Alphabet("en", "en", "abcdefghijklmnopqrstuvwxyz" + SPACE)
STYLES = 16
_SHARPNESS = 4.0
_SPACE_FAVOUR = 0.9
_SETTLING_STEPS = 300
Floats = NDArray[np.float64]


class Chains(NamedTuple):
    """For each style, a Markov chain of order two."""

    forward: Floats
    """P(c | a, b) at [style, a, b, c], for text that runs a b c."""
    backward: Floats
    """P(a | c, b) at [style, c, b, a]."""
    pairs: Floats
    """The stationary P(a, b)."""


@dataclass(frozen=True)
class KnownSource:
    """A language of about 1.5 bits a symbol. Each passage is written in one of `STYLES` equally likely styles."""

    spread: float = 0.1
    """The standard deviation of the log of the styles' sharpness. At 0 all passages are equally hard."""
    tight: bool = False
    """Every context has the same probabilities in another order. An exact guesser's bound is then the entropy
    itself, and leaves no slack in which a leak could hide."""
    seed: int = 0

    @property
    def chains(self) -> Chains:
        return _chains(self.spread, self.tight, self.seed)

    @cached_property
    def entropies(self) -> Floats:
        """Each style's bits a symbol, which are the same in both directions."""
        forward, _, pairs = self.chains
        surprise = -np.log2(np.where(forward > 0, forward, 1))
        bits: Floats = np.einsum("sab,sabc,sabc->s", pairs, forward, surprise)
        return bits

    def write(self, style: NDArray[np.integer], length: int, rng: np.random.Generator) -> NDArray[np.intp]:
        """A row of symbol numbers for each of the styles given."""
        forward, _, pairs = self.chains
        texts = np.empty((len(style), length), np.intp)
        texts[:, 0], texts[:, 1] = np.divmod(_draw(pairs[style].reshape(len(style), -1), rng), len(ALPHABET))
        for at in range(2, length):
            texts[:, at] = _draw(forward[style, texts[:, at - 2], texts[:, at - 1]], rng)
        return texts


def _draw(rows: Floats, rng: np.random.Generator) -> NDArray[np.intp]:
    totals = rows.cumsum(axis=1)
    drawn: NDArray[np.intp] = (totals <= rng.random((len(rows), 1)) * totals[:, -1:]).sum(axis=1)
    return drawn


def normal_quantiles(count: int) -> Floats:
    """Evenly spaced draws from the standard normal distribution."""
    return np.array([NormalDist().inv_cdf((number + 0.5) / count) for number in range(count)])


@lru_cache(maxsize=8)
def _chains(spread: float, tight: bool, seed: int) -> Chains:
    size = len(ALPHABET)
    liking = np.random.default_rng(seed).standard_normal((size, size, size))
    liking[..., -1] += _SPACE_FAVOUR
    liking[:, -1, -1] = -np.inf  # Folded text never has two spaces in a row.
    if tight:
        liking = np.sort(liking).mean(axis=(0, 1))[liking.argsort().argsort()]
    forward = np.exp(np.multiply.outer(_SHARPNESS * np.exp(spread * normal_quantiles(STYLES)), liking))
    forward /= forward.sum(axis=3, keepdims=True)
    pairs = np.full((STYLES, size, size), size**-2.0)
    for _ in range(_SETTLING_STEPS):
        pairs, last = np.einsum("sab,sabc->sbc", pairs, forward), pairs
        if abs(pairs - last).max() < 1e-15:
            break
    backward = (pairs[..., None] * forward).transpose(0, 3, 2, 1)
    return Chains(forward, backward / np.maximum(backward.sum(axis=3, keepdims=True), 1e-300), pairs)
