"""The Bayesian estimator of Nemenman, Shafee and Bialek (2002)."""

import math

import numpy as np
from scipy.special import betaln, digamma, zeta

from shannon_lab.corpus.rank_laws.ranks import NORMAL_95
from shannon_lab.corpus.small_samples.sample import ENDLESS, Sample
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats

_GRID = 33
_SMALL_ALPHABET = 1000
_SPARSE = 0.01
_NEGLIGIBLE = 16.0  # Natural logs below the posterior's peak.


def nsb(sample: Sample) -> Estimate:
    """The posterior mean under a mixture of Dirichlet priors that is nearly flat in entropy, ± 1.96 of its s.d."""
    spectrum = sample.spectrum
    size = float(min(sample.alphabet_size or ENDLESS, ENDLESS))
    if size == ENDLESS and spectrum.total_types == spectrum.total_tokens:
        return Estimate.missing("No symbol repeats. Give a longer text, or the alphabet's size.")

    # The grid is in the log of the prior's total weight, and closes in on wherever the posterior lies.
    grid = np.linspace(-15, math.log(size) + math.log(spectrum.total_tokens) + 15, _GRID)
    while True:
        log_posterior = _log_posterior(np.exp(grid), spectrum, size)
        alive = np.flatnonzero(log_posterior > log_posterior.max() - _NEGLIGIBLE)
        if alive[-1] - alive[0] > _GRID // 2 or grid[1] - grid[0] < 1e-6:
            break
        grid = np.linspace(grid[max(alive[0] - 1, 0)], grid[min(alive[-1] + 1, _GRID - 1)], _GRID)
    weights = np.exp(log_posterior - log_posterior.max())
    weights /= weights.sum()
    means, variances = _entropy_moments(np.exp(grid), spectrum, size)
    mean = min(float(weights @ means), math.log(size))
    # On words and long n-grams the posterior is far narrower than the estimate's bias.
    if size > _SMALL_ALPHABET and spectrum.seen(1) > _SPARSE * spectrum.total_tokens:
        reason = "So many symbols occur just once that the estimate is likely to run low, and no interval is given."
        return Estimate(mean / math.log(2), reason=reason)
    margin = NORMAL_95 * math.sqrt(max(float(weights @ (variances + (means - mean) ** 2)), 0.0))
    low, high = max(mean - margin, 0.0), min(mean + margin, math.log(size))
    note = "The interval is for independent draws from one source. Passages of a long text differ by more."
    return Estimate(mean / math.log(2), low / math.log(2), high / math.log(2), note=note)


def _log_posterior(total: Floats, spectrum: Spectrum, size: float) -> Floats:
    """The evidence times the prior, which is the slope of the expected entropy. Constant terms are left out."""
    each = total / size
    evidence = (
        betaln(total, float(spectrum.total_tokens)) - betaln(each[:, None], spectrum.counts) @ spectrum.types
    )
    slope = np.where(
        each < 1e4,  # Beyond, the two terms cancel to rounding error.
        total * _trigamma(total + 1) - each * _trigamma(each + 1),
        (1 / each - 1 / total) / 2,
    )
    return np.asarray(evidence + np.log(slope))


def _entropy_moments(prior: Floats, spectrum: Spectrum, size: float) -> tuple[Floats, Floats]:
    """The entropy's mean and variance, in nats, under each Dirichlet posterior (Wolpert and Wolf 1995)."""
    types = np.append(size - spectrum.total_types, spectrum.types)
    cells = prior[:, None] / size + np.append(0, spectrum.counts)
    total = prior + spectrum.total_tokens
    shares = cells / total[:, None]
    surprise = digamma(total + 1)[:, None] - digamma(cells + 1)
    mean = (shares * surprise) @ types
    spread = (shares * (surprise - mean[:, None]) ** 2) @ types
    within = (shares * (cells + 1) * _trigamma(cells + 1)) @ types
    return mean, (spread + within) / (total + 1) - _trigamma(total + 1)


def _trigamma(x: Floats) -> Floats:
    return np.asarray(zeta(2, x))
