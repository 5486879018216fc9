"""Laws of rank and frequency, fitted to counts and ranked by their divergence from them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shannon_lab.corpus.rank_laws import monkeys
from shannon_lab.corpus.rank_laws.ranks import RankBins, entropy_bits
from shannon_lab.corpus.rank_laws.zml import AUTHORS_ETA, MandelbrotLaw, check_eta, zml_law, zml_parameters
from shannon_lab.corpus.spectrum import seen_counts
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.result import Result
from shannon_lab.stats.intervals import Floats

_SIMULATED_WORDS = 10**6
_FEWEST_TO_FIT = 4
Counts = NDArray[np.int64]
Law = tuple[Floats, dict[str, float]]
"""Weights by rank, and the parameters that gave them."""


@dataclass(frozen=True, eq=False)
class LawFit(Result):
    """A law over as many ranks as were seen, or the reason why it could not be fitted."""

    law: str
    fitted: int
    """How many of its parameters were chosen to suit the ranked counts."""
    divergence: float | None = None
    """Kullback-Leibler: the bits a token lost by coding the counts with this law."""
    bits: float | None = None
    """The law's own entropy."""
    parameters: dict[str, float] = field(default_factory=dict)
    probabilities: Floats | None = field(default=None, repr=False)
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Spelling:
    """A text's letter counts and mean word length, which Miller's monkeys imitate."""

    letter_counts: Counts
    mean_length: float


def zipf_constant(size: int) -> float:
    """μ ≈ 1/(ln N + γ) in p(r) = μ/r."""
    return 1 / (math.log(size) + np.euler_gamma)


def broken_stick(size: int) -> Floats:
    """The expected pieces of a stick broken at random into `size`, largest first.

    Returns
    -------
    ndarray
        `size` shares that sum to 1.

    Examples
    --------
    >>> lab.broken_stick(2).tolist()
    [0.75, 0.25]
    """
    return np.cumsum(1 / (size * np.arange(size, 0.0, -1)))[::-1]


def divergence(counts: ArrayLike, probabilities: Floats) -> float:
    """Kullback-Leibler, in bits, from ranked counts to a law over at least as many ranks.

    Parameters
    ----------
    counts, probabilities
        The counts in any order, and the law from rank 1.

    Returns
    -------
    float
        0 for a perfect fit.

    Examples
    --------
    >>> round(lab.divergence([1, 3], lab.broken_stick(2)), 6)
    0.0
    """
    ranked = _ranked(counts)
    shares = ranked / ranked.sum()
    return max(0.0, float(shares @ (np.log2(shares) - np.log2(probabilities[: len(ranked)]))))


def fit_mandelbrot(counts: ArrayLike) -> MandelbrotLaw:
    """Zipf-Mandelbrot by maximum likelihood, each token a draw of its type's rank.

    Parameters
    ----------
    counts
        Of each type, in any order.

    Returns
    -------
    MandelbrotLaw
        Over as many ranks as there are counts.

    Examples
    --------
    >>> round(lab.fit_mandelbrot([60, 30, 20, 15, 12, 10]).alpha, 1)
    1.0
    """
    ranked = _ranked(counts)
    bounds = (math.log(0.01), math.log(100 * len(ranked)))
    exponent, shape = _fit(ranked, lambda ranks, shape: -np.log1p((ranks - 1) / math.exp(shape)), bounds)
    return MandelbrotLaw(exponent, math.exp(shape) - 1, len(ranked))


def fit_laws(
    counts: ArrayLike,
    *,
    spelling: Spelling | None = None,
    eta: float = AUTHORS_ETA,
    rng: int | np.random.Generator = 0,
    track: Track = untracked,
) -> list[LawFit]:
    """Every law, best first. The monkeys are among them where the counts are of words with a known `spelling`.

    Parameters
    ----------
    counts
        Of each type, in any order.
    eta, rng
        The constraint of `czml2`, and the seed for the simulated monkeys.

    Returns
    -------
    list[LawFit]
        Each law's parameters and its divergence from the counts.

    References
    ----------
    Witten and Bell, Source models for natural language text; Back and Wiles (2021).

    Examples
    --------
    >>> fits = {fit.law: fit for fit in lab.fit_laws([60, 30, 20, 15, 12, 10])}
    >>> round(fits["zipf"].divergence, 6)
    0.0
    """
    ranked = _ranked(counts)
    size = len(ranked)
    check_eta(eta)
    laws: list[tuple[str, int, Callable[[], Law]]] = [
        ("zipf", 0, lambda: (1 / np.arange(1.0, size + 1), {"mu": zipf_constant(size)})),
        ("zipf-mandelbrot", 2, lambda: _mandelbrot(fit_mandelbrot(ranked))),
        ("broken-stick", 0, lambda: (broken_stick(size), {})),
        ("lognormal", 2, lambda: _lognormal(ranked)),
        ("zml", 0, lambda: _mandelbrot(zml_law(size))),
        ("czml1", 0, lambda: _mandelbrot(zml_law(size, 1))),
        ("czml2", 0, lambda: _mandelbrot(zml_law(size, eta), eta=eta)),
        ("czml2-fitted", 1, lambda: _fitted_czml(ranked)),
    ]
    if spelling:
        laws += _monkey_laws(ranked, spelling, np.random.default_rng(rng))
    fits = [_scored(ranked, *law) for law in track(laws, "Fitting")]
    return sorted(fits, key=lambda fit: math.inf if fit.divergence is None else fit.divergence)


def _ranked(counts: ArrayLike) -> Counts:
    ranked = np.sort(seen_counts(counts))[::-1]
    if len(ranked) < 2:
        raise LabError("Only one symbol or word occurs, so there are no ranks to fit. Give a longer text.")
    if ranked[0] == 1:
        raise LabError("Nothing repeats, so there are no ranks to fit. Give a longer text.")
    return ranked


def _scored(ranked: Counts, name: str, fitted: int, law: Callable[[], Law]) -> LawFit:
    try:
        weights, parameters = law()
    except LabError as error:
        return LawFit(name, fitted, reason=str(error))
    probabilities = weights / weights.sum()
    if not probabilities.all():
        return LawFit(name, fitted, reason="It gives the rarest ranks no chance at all.")
    lost = divergence(ranked, probabilities)
    return LawFit(name, fitted, lost, entropy_bits(probabilities), parameters, probabilities)


def _mandelbrot(law: MandelbrotLaw, **others: float) -> Law:
    return law.probabilities(), {"alpha": law.alpha, "beta": law.beta, **others}


def _lognormal(ranked: Counts) -> Law:
    """The commonest of S types whose log probabilities stand at a normal distribution's quantiles."""
    from scipy.special import ndtri

    def quantiles(ranks: Floats, shape: float) -> Floats:
        return np.asarray(-ndtri((ranks - 0.5) / (len(ranked) * math.exp(shape))))

    sigma, shape = _fit(ranked, quantiles, (0, 20), allow_lower_bound=True)
    types = len(ranked) * math.exp(shape)
    logs = sigma * quantiles(np.arange(1.0, len(ranked) + 1), shape)
    carroll = {
        "mu": (sigma**2 / 2 - math.log(types)) / math.log(10),
        "sigma": sigma / math.log(10),
        "types": types,
    }
    return np.exp(logs - logs[0]), carroll


def _fitted_czml(ranked: Counts) -> Law:
    size = len(ranked)
    bins, shares = _pooled(ranked)

    def loss(log_eta: float) -> float:
        alpha, beta = zml_parameters(size, math.exp(log_eta))
        return -float(shares @ bins.normalised(-alpha * np.log(bins.centres + beta)))

    eta = math.exp(_minimum(loss, (math.log(1.01 / (size - 1)), 0)))
    return _mandelbrot(zml_law(size, eta), eta=eta)


def _monkey_laws(
    ranked: Counts, spelling: Spelling, generator: np.random.Generator
) -> Sequence[tuple[str, int, Callable[[], Law]]]:
    letters, space = len(spelling.letter_counts), 1 / spelling.mean_length
    words = min(max(_SIMULATED_WORDS, 2 * len(ranked)), int(ranked.sum()) * 10, monkeys.MOST_MONKEY_WORDS)
    given = {"space": space, "letters": letters}

    def formula() -> Law:
        _, shift, exponent = monkeys.miller_constants(space, letters)
        return _mandelbrot(MandelbrotLaw(exponent, shift, len(ranked)), **given)

    def simulated(weights: ArrayLike) -> Law:
        typed = monkeys.monkey_words(weights, space, words, rng=generator)
        if len(typed) < len(ranked):
            raise LabError("The simulated monkeys typed fewer different words than the text has.")
        return typed[: len(ranked)].astype(np.float64), given

    return [
        ("monkeys-formula", 0, formula),
        ("monkeys-equal", 0, partial(simulated, np.ones(letters))),
        ("monkeys-natural", 0, partial(simulated, spelling.letter_counts)),
        ("monkeys-broken-stick", 0, lambda: simulated(broken_stick(letters))),
    ]


def _pooled(ranked: Counts) -> tuple[RankBins, Floats]:
    """Bins of ranks, and each one's share of the tokens."""
    if len(ranked) < _FEWEST_TO_FIT:
        raise LabError(
            f"A fit needs {_FEWEST_TO_FIT} or more different symbols or words. Give a longer text."
        )
    bins = RankBins.up_to(len(ranked))
    return bins, np.add.reduceat(ranked, bins.edges[:-1].astype(np.intp)) / ranked.sum()


def _fit(
    ranked: Counts,
    curve: Callable[[Floats, float], Floats],
    bounds: tuple[float, float],
    *,
    allow_lower_bound: bool = False,
) -> tuple[float, float]:
    """The likeliest slope and shape in log p(r) = slope × curve(r, shape) + constant."""
    bins, shares = _pooled(ranked)
    if ranked[0] == ranked[-1]:
        raise LabError("All the counts are equal, so there is no slope to fit.")

    def best_slope(shape: float) -> tuple[float, float]:
        # The likelihood is concave in the slope, so Newton's method with halving finds it.
        values = curve(bins.centres, shape)
        observed, slope, step, best = float(shares @ values), 0.0, 1.0, math.inf
        while abs(step) > 1e-7 * max(abs(slope), 1):
            logs = bins.normalised((slope + step) * values)
            if not (loss := -float(shares @ logs)) < best:
                step /= 2
                continue
            masses = bins.widths * np.exp(logs)
            mean = float(masses @ values)
            slope, best = slope + step, loss
            step = (observed - mean) / max(float(masses @ (values - mean) ** 2), 1e-30)
        return best, slope

    shape = _minimum(lambda shape: best_slope(shape)[0], bounds)
    if shape > bounds[1] - 0.01 or (shape < bounds[0] + 0.01 and not allow_lower_bound):
        raise LabError(
            "The fit does not converge: a parameter runs to its limit, so the law does not suit these counts."
        )
    return best_slope(shape)[1], shape


def _minimum(loss: Callable[[float], float], bounds: tuple[float, float]) -> float:
    from scipy.optimize import minimize_scalar

    return float(minimize_scalar(loss, bounds=bounds, method="bounded").x)
