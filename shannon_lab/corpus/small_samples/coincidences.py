"""Entropy from how soon symbols come again: Montalvão's estimator, and Back and Wiles's."""

import math
from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from shannon_lab.corpus.rank_laws.ranks import MOST_RANKS
from shannon_lab.corpus.rank_laws.zml import MandelbrotLaw, smallest_size, zml_law, zml_parameters
from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.stats.estimate import Estimate

_POWER_LAW = (0.0073, 4.2432, 4.2013)
_CHUNK = 1 << 16
_SERIES_SIZE = 10_000  # Past this, Ramanujan's expansion of the expected run is right to 1 in 10^8.


def repeat_distance(sample: Sample, rank: int = 1) -> float | None:
    """D = (last − first)/(count − 1) + 1 for the symbol of that rank, or `None` if it does not repeat.

    Of symbols with equal counts, the first to appear ranks first. Counts alone give D's expectation, N/count + 1.
    """
    spectrum = sample.spectrum
    if rank > spectrum.total_types:
        return None
    count = int(spectrum.counts[::-1][np.searchsorted(np.cumsum(spectrum.types[::-1]), rank)])
    if count < 2:
        return None
    if sample.sequence is None:
        return spectrum.total_tokens / count + 1
    tied = sample.sequence[(sample.counts == count)[sample.sequence]]
    symbols, firsts = np.unique(tied, return_index=True)
    symbol = symbols[np.argsort(firsts)[rank - 1 - np.count_nonzero(sample.counts > count)]]
    places = np.flatnonzero(sample.sequence == symbol)
    return float(places[-1] - places[0]) / (count - 1) + 1


def size_from_distance(distance: float, rank: int = 1, eta: float | None = None) -> float | None:
    """The M at which D(M) = 1 + 1/p_r(M), interpolated between whole M, or `None` if there is none."""
    return _inverse(
        lambda size: 1 + 1 / zml_law(size, eta).probability(rank), distance, max(rank, smallest_size(eta))
    )


def power_law_size(distance: float) -> float:
    """The paper's fit for rank 1, M = aD^b + c."""
    a, b, c = _POWER_LAW
    return float(a * distance**b + c)


def zml(sample: Sample, *, rank: int = 1, eta: float | None = None, power_law: bool = False) -> Estimate:
    """Equation 19: the entropy of the law in which the symbol of that rank comes as often as it does here."""
    distance = repeat_distance(sample, rank)
    if distance is None:
        return _no_repeat(rank)
    size = power_law_size(distance) if power_law else size_from_distance(distance, rank, eta)
    if size is None or not smallest_size(eta) <= size <= MOST_RANKS:
        return Estimate.missing(
            "The mean distance between repeats is out of the law's range: no alphabet of up to "
            "10^12 symbols gives it. Use another estimator."
        )
    below, above = (zml_law(whole, eta).bits() for whole in (math.floor(size), math.ceil(size)))
    return Estimate(below + size % 1 * (above - below), note=f"D = {distance:,.3f}, M = {size:,.3f}.")


def zml_known_alphabet(sample: Sample) -> Estimate:
    """What the authors' program does: α and β from the power law's M, summed over the alphabet as it is known."""
    distance = repeat_distance(sample)
    if distance is None:
        return _no_repeat(1)
    known = min(sample.alphabet_size or sample.spectrum.total_types, MOST_RANKS)
    if known < 2:
        return Estimate.missing("The alphabet has one symbol. Give its real size.")
    law = MandelbrotLaw(*zml_parameters(min(power_law_size(distance), MOST_RANKS)), known)
    return Estimate(
        law.bits(),
        note=f"This hardly depends on the data: with none, {known:,} symbols give {zml_law(known).bits():.3f}.",
    )


def expected_run(size: int) -> float:
    """The mean number of draws from `size` equally likely symbols up to the first repeat, that one included."""
    if size > _SERIES_SIZE:
        return math.sqrt(math.pi * size / 2) + 2 / 3 + math.sqrt(math.pi / (2 * size)) / 12 - 4 / (135 * size)
    return 1 + float(np.cumprod(1 - np.arange(min(size, 10 * math.isqrt(size))) / size).sum())


def montalvao(sample: Sample) -> Estimate:
    """log M for the number M of equally likely symbols that would first repeat as soon as these do."""
    if sample.sequence is None:
        return Estimate.missing("This needs the symbols in order, which counts do not give. Give the text.")
    last_run, runs, length = [-1] * len(sample.counts), 0, 0
    for start in range(0, len(sample.sequence), _CHUNK):
        for place, symbol in enumerate(sample.sequence[start : start + _CHUNK].tolist(), start + 1):
            if last_run[symbol] == runs:
                runs, length = runs + 1, place
            else:
                last_run[symbol] = runs
    size = _inverse(expected_run, length / runs, 1) if runs else None
    if size is None:
        return Estimate.missing("Too few symbols repeat. Give a longer text.")
    return Estimate(math.log2(size), note=f"D = {length / runs:,.3f}, M = {size:,.3f}.")


def _no_repeat(rank: int) -> Estimate:
    if rank == 1:
        return Estimate.missing("No symbol repeats. Give a longer text.")
    return Estimate.missing(f"Fewer than {rank} symbols repeat. Give a longer text, or a lower rank.")


def _inverse(rising: Callable[[int], float], value: float, least: int) -> float | None:
    """Where a rising function of whole numbers, joined by straight lines, takes a value."""
    if least > MOST_RANKS or rising(least) > value:
        return None
    low, high = least, least
    while rising(high) <= value:
        if high == MOST_RANKS:
            return None
        low, high = high, min(4 * high, MOST_RANKS)
    above = bisect_left(range(high), True, low, key=lambda size: rising(size) > value)
    before, after = rising(above - 1), rising(above)
    return above - 1 + (value - before) / (after - before)
