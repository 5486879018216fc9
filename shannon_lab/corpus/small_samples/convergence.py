"""How each estimator closes in on a known entropy as the sample grows (Back and Wiles's Figure 8)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shannon_lab.corpus.rank_laws.ranks import entropy_bits
from shannon_lab.corpus.small_samples.estimators import ESTIMATORS, estimate_entropy, estimator_named
from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.result import Result

SIZES = (10, 30, 100, 300, 1000, 10_000, 100_000)
TRIALS = 75
MOST_SAMPLES = 10**7
MOST_TRIALS = 10_000


@dataclass(frozen=True)
class Accuracy:
    """One estimator at one sample size, over the trials in which it gave a number."""

    estimator: str
    samples: int
    mean: float | None
    rmse: float | None
    failures: int


@dataclass(frozen=True)
class Convergence(Result):
    """Each estimator's accuracy at each sample size, against the source's own entropy."""

    true_bits: float
    trials: int
    results: list[Accuracy]

    def of(self, estimator: str) -> list[Accuracy]:
        return [result for result in self.results if result.estimator == estimator]


def convergence(
    source: Sample | ArrayLike,
    *,
    sizes: Sequence[int] = SIZES,
    trials: int = TRIALS,
    estimators: Sequence[str] = ESTIMATORS,
    rng: int | np.random.Generator = 0,
    track: Track = untracked,
) -> Convergence:
    """Give every estimator the same samples, and measure its error against the source's own entropy.

    From a text, a sample is a passage that starts at random, and sizes past half the text are left out.
    From probabilities or counts, it is independent draws.

    Parameters
    ----------
    sizes, trials
        The sizes of sample, and how many samples of each.
    estimators, rng
        Names from `ESTIMATORS`, and a seed or generator.

    Returns
    -------
    Convergence
        `true_bits`, and each estimator's accuracy at each size.

    Examples
    --------
    >>> lab.convergence([0.5, 0.25, 0.25], sizes=[20], trials=5, estimators=["plug-in"]).true_bits
    1.5
    """
    if not sizes or not all(1 <= size <= MOST_SAMPLES for size in sizes) or not 1 <= trials <= MOST_TRIALS:
        raise LabError(f"Give sample sizes from 1 to {MOST_SAMPLES:,}, and from 1 to {MOST_TRIALS:,} trials.")
    weights = np.asarray(source.counts if isinstance(source, Sample) else source, np.float64)
    if (
        weights.ndim != 1
        or not np.isfinite(weights).all()
        or (weights < 0).any()
        or np.count_nonzero(weights) < 2
    ):
        raise LabError(
            "Only one symbol occurs, or a weight is below 0. Give a source with two or more symbols."
        )
    text, alphabet_size = (
        (source.sequence, source.alphabet_size) if isinstance(source, Sample) else (None, len(weights))
    )
    sizes = sorted({size for size in sizes if text is None or size <= len(text) / 2})
    if not sizes:
        raise LabError(
            "The text is too short to take such samples from. Give a longer one, or smaller sizes."
        )
    generator, shares = np.random.default_rng(rng), weights / weights.sum()

    def draw(size: int) -> Sample:
        sequence: NDArray[np.integer]
        if text is None:
            sequence = np.repeat(np.arange(len(shares)), generator.multinomial(size, shares))
            generator.shuffle(sequence)
        else:
            start = generator.integers(len(text) - size + 1)
            sequence = text[start : start + size]
        return Sample(np.bincount(sequence), sequence, alphabet_size)

    names = list(dict.fromkeys(map(estimator_named, estimators)))
    found: dict[tuple[str, int], list[float]] = {pair: [] for pair in product(names, sizes)}
    for _, size in track(list(product(range(trials), sizes)), "Sampling"):
        sample = draw(size)
        for name in names:
            if (bits := estimate_entropy(sample, name).bits) is not None:
                found[name, size].append(bits)
    truth = entropy_bits(shares)
    return Convergence(truth, trials, [_accuracy(*pair, bits, truth, trials) for pair, bits in found.items()])


def _accuracy(estimator: str, samples: int, bits: list[float], truth: float, trials: int) -> Accuracy:
    if not bits:
        return Accuracy(estimator, samples, None, None, trials)
    rmse = float(np.sqrt(np.mean(np.subtract(bits, truth) ** 2)))
    return Accuracy(estimator, samples, float(np.mean(bits)), rmse, trials - len(bits))
