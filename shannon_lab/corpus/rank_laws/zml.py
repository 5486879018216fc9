"""The Zipf-Mandelbrot-Li law and its constrained forms (Back and Wiles 2021)."""

import math
from dataclasses import dataclass

import numpy as np

from shannon_lab.corpus.rank_laws.ranks import MOST_RANKS, RankBins
from shannon_lab.errors import LabError
from shannon_lab.stats.intervals import Floats

AUTHORS_ETA = 0.2


@dataclass(frozen=True)
class MandelbrotLaw:
    """p_r ∝ (r + β)^−α over ranks 1 to `size`."""

    alpha: float
    beta: float
    size: int

    def probabilities(self) -> Floats:
        weights = np.exp(self._log_weights(np.arange(1.0, self.size + 1)))
        return weights / float(weights.sum())

    def probability(self, rank: int) -> float:
        bins = RankBins.up_to(self.size)
        first = bins.normalised(self._log_weights(bins.centres))[0]
        return math.exp(first + self._log_weights(np.array(float(rank))))

    def bits(self) -> float:
        bins = RankBins.up_to(self.size)
        logs = bins.normalised(self._log_weights(bins.centres))
        return float(bins.widths @ (np.exp(logs) * -logs)) / math.log(2)

    def _log_weights(self, ranks: Floats) -> Floats:
        return -self.alpha * np.log1p((ranks - 1) / (1 + self.beta))


def zml_parameters(size: float, eta: float | None = None) -> tuple[float, float]:
    """α and β for an alphabet of `size`, which need not be whole.

    Without `eta`, α = ln(M+1)/ln M and β = M/(M+1). With it, k = η(M−1), α = ln M/ln k and β = M/(k−1):
    type I is η = 1. The paper's γ and longest word cancel on normalising.
    """
    if not smallest_size(eta) <= size <= MOST_RANKS:
        raise LabError(
            f"The law does not exist for {size:g} symbols. Give from {smallest_size(eta)} to 10^12."
        )
    if eta is None:
        return math.log(size + 1) / math.log(size), size / (size + 1)
    branching = eta * (size - 1)
    return math.log(size) / math.log(branching), size / (branching - 1)


def zml_law(size: int, eta: float | None = None) -> MandelbrotLaw:
    """ZML over `size` symbols; with `eta`, its constrained form.

    Returns
    -------
    MandelbrotLaw
        The Zipf-Mandelbrot-Li law, whose parameters depend on the alphabet's size alone.

    References
    ----------
    Back and Wiles (2021).

    Examples
    --------
    >>> round(lab.zml_law(26).alpha, 3)
    1.012
    """
    return MandelbrotLaw(*zml_parameters(size, eta), size)


def smallest_size(eta: float | None) -> int:
    """The least whole M for which the law exists: η(M−1) must exceed 1."""
    if eta is None:
        return 2
    check_eta(eta)
    return math.floor(1 / eta + 1e-6) + 2


def check_eta(eta: float) -> None:
    if not 1e-9 <= eta <= 1:
        raise LabError(f"eta is {eta:g}. Give a share above 0 and up to 1, such as {AUTHORS_ETA}.")


@dataclass(frozen=True)
class SampleSize:
    """How many symbols pin down a rank's probability under ZML, by the Dvoretzky-Kiefer-Wolfowitz inequality."""

    alphabet_size: int
    rank: int
    confidence: float
    samples: int
    samples_for_all: int
    """The same bound at the last rank."""
    scaling_factor: float
    """λ_f, the bound at the last rank over that at the first."""


def sample_size(
    size: int, *, rank: int = 1, confidence: float = 0.95, eta: float | None = None
) -> SampleSize:
    """N_r = ⌈8 ln(2/(1−ζ)) / (p_r Δ_r²)⌉ with Δ_r = p_r − p_{r+1} (equations 22 to 25).

    The last rank has no successor, so its Δ is the step to where the law would put one.

    Parameters
    ----------
    size, rank, confidence
        The alphabet's size, the rank r to be told from the next, and ζ.
    eta
        As for `zml_law`.

    Returns
    -------
    SampleSize
        The samples that this rank takes, and those that the last does.

    References
    ----------
    Back and Wiles (2021).

    Examples
    --------
    >>> lab.sample_size(26).rank
    1
    """
    law = zml_law(size, eta)
    if not 1 <= rank <= size:
        raise LabError(f"There is no rank {rank} among {size} symbols. Give one from 1 to {size}.")
    if not 0 < confidence < 1:
        raise LabError(f"The confidence is {confidence:g}. Give a share between 0 and 1, such as 0.95.")

    def bound(r: int) -> float:
        share = law.probability(r)
        step = -share * math.expm1(-law.alpha * math.log1p(1 / (r + law.beta)))
        if share * step**2 < 1e-290:
            raise LabError("The bound is too large to work out. Give a larger eta or a smaller alphabet.")
        return 8 * math.log(2 / (1 - confidence)) / (share * step**2)

    return SampleSize(
        size, rank, confidence, math.ceil(bound(rank)), math.ceil(bound(size)), bound(size) / bound(1)
    )
