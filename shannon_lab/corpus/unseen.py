"""The types that more text would bring (Good and Toulmin 1956; Efron and Thisted 1976).

θ is the size of the further text over that of the text in hand, and t_r the number of types seen r times.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from shannon_lab.corpus.rank_laws.ranks import NORMAL_95
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.errors import LabError
from shannon_lab.result import Result
from shannon_lab.stats.intervals import Floats

EULER_TERMS = 9
MOST_THETA = 1000
_UNBIASED_THETA = 3  # On English words the transform is 10% low at θ = 5, and 20 to 30% low at 10.
_MOST_TERMS = 40
_FITTED_COUNTS = 40


@dataclass(frozen=True)
class NewTypes(Result):
    """A predicted number of new types, or the reason why there is none."""

    method: str
    types: float | None
    sd: float | None = None
    """The estimate's standard deviation."""
    parameters: dict[str, float] = field(default_factory=dict)
    reason: str = ""
    """Why `types`, or only the interval's upper end, is missing."""

    @property
    def interval(self) -> tuple[float, float | None] | None:
        """95% for the number that will turn up: the estimate's variance, plus the outcome's own Poisson variance."""
        if self.types is None or self.sd is None:
            return None
        margin = NORMAL_95 * math.sqrt(self.sd**2 + self.types)
        return max(self.types - margin, 0.0), None if self.reason else self.types + margin

    def json_fields(self) -> dict[str, object]:
        low, high = self.interval or (None, None)
        fields = {"method": self.method, "predicted": self.types, "sd": self.sd, "low": low, "high": high}
        return fields | self.parameters | ({"reason": self.reason} if self.reason else {})


def good_toulmin(spectrum: Spectrum, theta: float, *, commoner: int = 0) -> NewTypes:
    """t_1 θ − t_2 θ² + t_3 θ³ − …, with variance Σ t_r θ^2r.

    `commoner` types lie past the end of a spectrum that was cut short. They add to the variance alone.
    """
    _check(theta)
    if theta > 1:
        return _missing("good-toulmin", "The series diverges past θ = 1. Use the Euler transform.")
    signs = np.where(spectrum.counts % 2, 1.0, -1.0)
    beyond = commoner * theta ** (2 * int(spectrum.counts[-1]) + 2)
    return _weighted("good-toulmin", spectrum, signs * theta**spectrum.counts, beyond)


def euler_transform(spectrum: Spectrum, theta: float, terms: int = EULER_TERMS) -> NewTypes:
    """The same series with term r damped by the chance that Binomial(terms, 1/(1+θ)) reaches r."""
    _check(theta)
    if not 1 <= terms <= _MOST_TERMS:
        raise LabError(f"Cannot take {terms} terms. Give from 1 to {_MOST_TERMS}.")
    chances = [math.comb(terms, k) * theta ** (terms - k) / (1 + theta) ** terms for k in range(terms + 1)]
    weights = [-((-theta) ** r) * sum(chances[r:]) if r <= terms else 0.0 for r in spectrum.counts.tolist()]
    found = _weighted("euler", spectrum, np.array(weights))
    if theta <= _UNBIASED_THETA or found.reason:
        return found
    return replace(found, reason=f"Past θ = {_UNBIASED_THETA} this runs low, so it has a lower limit alone.")


def negative_binomial(spectrum: Spectrum, theta: float) -> NewTypes:
    """Fisher's model, t_r ∝ Γ(r+α) γ^r / r!, fitted by maximum likelihood to the counts up to 40.

    It predicts t_1 (1 − (1 + γθ)^−α) / (αγ).
    """
    from scipy.optimize import minimize
    from scipy.special import exprel, gammaln, log_softmax

    _check(theta)
    method, counts = "negative-binomial", np.arange(1, min(_FITTED_COUNTS, spectrum.counts[-1]) + 1)
    types = np.array([spectrum.seen(count) for count in counts.tolist()], np.float64)
    if not types[0] or np.count_nonzero(types) < 3:
        return _missing(method, "Too few words are rare, or too few repeat. Give a longer text.")

    def loss(point: Floats) -> float:
        logs = gammaln(counts + point[0]) - gammaln(counts + 1) + counts * math.log(point[1])
        return float(-types @ log_softmax(logs) / types.sum())

    bounds = ((-0.999, 100), (1e-3, 1))
    fit = minimize(
        loss, (-0.3, 0.9), method="Nelder-Mead", bounds=bounds, options={"xatol": 1e-7, "fatol": 1e-12}
    )
    alpha, gamma = map(float, fit.x)
    if not fit.success or alpha in bounds[0] or gamma == bounds[1][0]:
        return _missing(method, "The fit does not converge: the model does not suit these counts.")
    growth = math.log1p(gamma * theta)
    predicted = float(types[0] * growth * exprel(-alpha * growth) / gamma)
    return NewTypes(method, predicted, parameters={"alpha": alpha, "gamma": gamma})


def expected_types(spectrum: Spectrum, theta: float, seen: int) -> float:
    """How many of the further text's types were seen exactly `seen` times before.

    Σ_k (−1)^(k+1) C(seen+k, k) t_(seen+k) θ^k, which is steady while θ × seen is small.
    """
    _check(theta)
    if theta >= 1 or seen < 0:
        raise LabError(
            "Expected counts need a further text shorter than the known one, and a count from 0 up."
        )
    near = (spectrum.counts > seen) & (spectrum.counts <= seen + _MOST_TERMS)
    pairs = zip((spectrum.counts[near] - seen).tolist(), spectrum.types[near].tolist(), strict=True)
    return math.fsum(-math.comb(seen + k, k) * types * (-theta) ** k for k, types in pairs)


def _missing(method: str, reason: str) -> NewTypes:
    return NewTypes(method, None, reason=reason)


def _check(theta: float) -> None:
    if not 0 < theta <= MOST_THETA:
        raise LabError(
            f"The further text would be {theta:g} times the known one. Give above 0 and up to {MOST_THETA:,}."
        )


def _weighted(method: str, spectrum: Spectrum, weights: Floats, more_variance: float = 0) -> NewTypes:
    if not spectrum.seen(1):
        return _missing(method, "No word occurs just once, so there is no rate of new words to go on.")
    if spectrum.seen(1) == spectrum.total_types:
        return _missing(method, "No word repeats, so nothing shows the rate slowing. Give a longer text.")
    predicted, sd = float(spectrum.types @ weights), math.sqrt(spectrum.types @ weights**2 + more_variance)
    if predicted < 0:
        reason = "The series comes out below zero: too few words repeat. Give a longer text, or a smaller θ."
        return NewTypes(method, None, reason=reason)
    return NewTypes(method, predicted, sd)
