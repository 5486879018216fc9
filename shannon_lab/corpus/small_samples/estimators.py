"""Estimators of a distribution's entropy from a sample of it, by name."""

import math
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shannon_lab.corpus.rank_laws.zml import AUTHORS_ETA, check_eta
from shannon_lab.corpus.small_samples import coincidences
from shannon_lab.corpus.small_samples.sample import ENDLESS, Sample
from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.stats.estimate import Estimate

KNOWN_ALPHABET = "zml-known"
DEFAULT_ESTIMATOR = "nsb"
"""It has the least error over letters, n-grams and words: see docs/corpus.md."""


@dataclass(frozen=True)
class ZmlOptions:
    """The choices within Back and Wiles's estimators."""

    rank: int = 1
    """The symbol whose repeats are measured."""
    eta: float = AUTHORS_ETA
    """For `czml2`."""
    power_law: bool = False
    """Take M from the paper's fitted curve, and not from the law itself."""

    def __post_init__(self) -> None:
        check_eta(self.eta)
        if self.rank < 1:
            raise LabError(f"There is no rank {self.rank}. The commonest symbol has rank 1.")
        if self.power_law and self.rank != 1:
            raise LabError("The paper's power law is for rank 1 alone. Leave out the rank or the power law.")


def plug_in(sample: Sample) -> Estimate:
    """The entropy of the shares as counted. It runs low."""
    return Estimate(sample.spectrum.bits())


def miller_madow(sample: Sample) -> Estimate:
    """The plug-in entropy plus its first-order bias, (types − 1)/2N nats."""
    spectrum = sample.spectrum
    return Estimate(spectrum.bits() + (spectrum.total_types - 1) / (2 * spectrum.total_tokens * math.log(2)))


def james_stein(sample: Sample) -> Estimate:
    """The entropy of the shares shrunk towards equal ones (Hausser and Strimmer 2009)."""
    spectrum = sample.spectrum
    size = float(min(sample.alphabet_size or spectrum.total_types, ENDLESS))
    types = np.append(size - spectrum.total_types, spectrum.types)
    shares = np.append(0, spectrum.counts) / spectrum.total_tokens
    noise = float(types @ (shares * (1 - shares))) / (spectrum.total_tokens - 1)
    distance = float(types @ (shares - 1 / size) ** 2)
    shrinkage = noise / distance if noise < distance else 1.0
    shrunk = shrinkage / size + (1 - shrinkage) * shares
    return Estimate(float(types @ (shrunk * -np.log2(shrunk))))


def chao_shen(sample: Sample) -> Estimate:
    """Shares scaled by Good and Turing's coverage, each term divided by its chance of being seen (2003)."""
    spectrum, tokens = sample.spectrum, sample.spectrum.total_tokens
    if spectrum.seen(1) == tokens:
        return Estimate.missing("No symbol repeats. Give a longer text.")
    shares = (1 - spectrum.seen(1) / tokens) * spectrum.counts / tokens
    seen = -np.expm1(tokens * np.log1p(-shares))
    return Estimate(float(spectrum.types @ (shares * -np.log2(shares) / seen)))


def _nsb(sample: Sample) -> Estimate:
    from shannon_lab.corpus.small_samples.nsb import nsb  # Only this one needs scipy.

    return nsb(sample)


_PLAIN: dict[str, Callable[[Sample], Estimate]] = {
    "plug-in": plug_in,
    "miller-madow": miller_madow,
    "james-stein": james_stein,
    "chao-shen": chao_shen,
    "nsb": _nsb,
    "montalvao": coincidences.montalvao,
}
ESTIMATORS = (*_PLAIN, "zml", "czml1", "czml2")
"""The estimators that `all` compares. `KNOWN_ALPHABET` runs only when it is named."""


def estimator_named(given: str) -> str:
    """An estimator's own name, whatever the capitals, accents and hyphens."""

    def bare(name: str) -> str:
        return "".join(c for c in unicodedata.normalize("NFD", name.lower()) if c.isalnum())

    known = (*ESTIMATORS, KNOWN_ALPHABET)
    if found := next((name for name in known if bare(name) == bare(given)), None):
        return found
    raise LabError(
        f"There is no estimator {given!r}.{did_you_mean(given, known)} Choose from {', '.join(known)}."
    )


def estimate_entropy(
    sample: Sample, estimator: str = DEFAULT_ESTIMATOR, options: ZmlOptions | None = None
) -> Estimate:
    """Bits a symbol, taking the symbols as independent draws.

    Parameters
    ----------
    sample
        Counted symbols, as from `Sample.of`.
    estimator, options
        One of `ESTIMATORS`, and the choices within Back and Wiles's.

    Returns
    -------
    Estimate
        With a `reason` where the sample is too small for this estimator.

    Examples
    --------
    >>> lab.estimate_entropy(lab.Sample.of("aabc"), "plug-in").bits
    1.5
    """
    name = estimator_named(estimator)
    if name == KNOWN_ALPHABET:
        return coincidences.zml_known_alphabet(sample)
    if sample.spectrum.total_types == 1:
        cause = "Only one symbol occurs, which says nothing of the others. Give a text with two or more."
        return Estimate(0.0, note=cause) if name == "plug-in" else Estimate.missing(cause)
    if name in _PLAIN:
        return _PLAIN[name](sample)
    options = options or ZmlOptions()
    eta = {"zml": None, "czml1": 1.0, "czml2": options.eta}[name]
    return coincidences.zml(sample, rank=options.rank, eta=eta, power_law=options.power_law)


def perplexity(bits: float) -> float:
    """The number of equally likely symbols that would be as hard to predict.

    Returns
    -------
    float
        2 to the power `bits`.

    Examples
    --------
    >>> lab.perplexity(3)
    8.0
    """
    return float(2.0**bits)
