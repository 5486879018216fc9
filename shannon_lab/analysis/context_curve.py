"""Bounds by the length of the context, and their limit."""

from collections.abc import Sequence

import numpy as np

from shannon_lab.analysis.conditions import clusters_of, context_lengths
from shannon_lab.analysis.estimators.registry import estimators_for
from shannon_lab.analysis.findings import ContextBin, ContextCurve
from shannon_lab.analysis.plays import Plays, in_common_numbers
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.extrapolation import fit_power_law
from shannon_lab.stats.intervals import (
    FEWEST_PASSAGES,
    Floats,
    Labels,
    clustered_mean,
    label_of_each,
    numbered,
)

# Each length that Shannon tried, and then ever wider steps.
_EDGES = np.concatenate((np.arange(16), np.rint(16 * 2 ** (np.arange(48) / 2))))
_FEWEST_PLACES = 20
_FEWEST_BINS = 4
_NARROWEST_RANGE = 4
_DRAWS = 1000
_AT_BOUND = "The fit stopped at the edge of its range, so these data do not place the limit: do not quote it."


def context_curve(kept: Sequence[Plays], model_bits: Sequence[Floats | None] = ()) -> ContextCurve | None:
    """Over conditions whose rules differ in the context at most. `None` where all symbols fall in one bin.

    `model_bits` has, for each condition, a model's loss on each of its symbols.
    """
    estimators, symbols = estimators_for(kept[0].condition), np.concatenate(in_common_numbers(kept))
    lengths = np.concatenate([context_lengths(plays.condition)[plays.rows] for plays in kept])
    place = numbered(symbols["passage"], symbols["position"])
    number = _bin_numbers(lengths, place)
    if not number.max():
        return None
    known = [bits[plays.rows] for plays, bits in zip(kept, model_bits, strict=False) if bits is not None]
    model = np.concatenate(known) if len(known) == len(kept) else None
    members = [np.flatnonzero(number == n) for n in range(number.max() + 1)]
    bins, losses = [], np.concatenate([plays.losses for plays in kept])
    for rows in members:
        own = symbols.take(rows)
        if estimators.rescores_parts:
            losses[rows] = estimators.losses(own)
        text = clusters_of(own)
        found = estimators.lower_bound(own, clustered_mean(losses[rows], text, own["subject"]))
        bounds = (
            found["upper"],
            found.get("lower"),
            None if model is None else clustered_mean(model[rows], text),
        )
        shown, middle = lengths[rows], float(np.exp(np.log1p(lengths[rows]).mean()))
        bins.append(ContextBin(int(shown.min()), int(shown.max()), middle, len(own), *bounds))
    if len(bins) < _FEWEST_BINS or bins[-1].n < _NARROWEST_RANGE * bins[0].n:
        need = f"{_FEWEST_BINS} bins of context length, the longest {_NARROWEST_RANGE} times the shortest or more"
        return ContextCurve(bins, Estimate.missing(f"Too little data: a limit takes {need}."))
    if any(part.upper.bits is None for part in bins):
        return ContextCurve(bins, Estimate.missing("A capital was lost, so the losses have no limit."))

    bits, n = np.array([part.upper.bits for part in bins]), np.array([part.n for part in bins])
    residuals = (losses - bits[number]) / np.bincount(number)[number]
    # Blocks of one passage would coincide with the bins, and hide how much the text varies.
    text = numbered(symbols["item"])
    clusterings = (text if text.max() + 1 >= FEWEST_PASSAGES else place, numbered(symbols["subject"]))
    rng = np.random.default_rng(0)
    errors = sum(_drawn_errors(residuals, number, cluster, rng) for cluster in clusterings)
    fits = fit_power_law(
        n, np.vstack((bits, bits + errors)), _places_in_each(number, place).astype(np.float64)
    )
    limit, (low, high) = float(fits.limit[0]), np.quantile(fits.limit[1:], (0.025, 0.975)).tolist()
    estimate = Estimate(limit, min(low, limit), max(high, limit), note="An extrapolation, and no bound.")
    if fits.at_bound[0]:
        estimate = estimate.noting(_AT_BOUND)
    return ContextCurve(bins, estimate, float(fits.scale[0]), float(fits.exponent[0]))


def _places_in_each(number: Labels, place: Labels) -> Labels:
    return np.bincount(label_of_each(numbered(number, place), number))


def _bin_numbers(lengths: Labels, place: Labels) -> Labels:
    """Neighbouring lengths are merged until a bin has enough distinct symbols."""
    step = np.searchsorted(_EDGES, lengths, side="right") - 1
    merged, full, held = [], 0, 0
    for places in _places_in_each(step, place).tolist():
        merged.append(full)
        held += places
        if held >= _FEWEST_PLACES:
            full, held = full + 1, 0
    numbers: Labels = np.minimum(merged, max(full - 1, 0))[step]
    return numbers


def _drawn_errors(residuals: Floats, number: Labels, cluster: Labels, rng: np.random.Generator) -> Floats:
    """Errors of the bins' means, drawn from a t distribution with their clustered covariance."""
    clusters, bins = int(cluster.max()) + 1, int(number.max()) + 1
    if clusters == 1:
        return np.zeros((_DRAWS, bins))
    totals = np.bincount(cluster * bins + number, residuals, clusters * bins).reshape(clusters, bins)
    root = np.linalg.qr(totals, mode="r")
    errors: Floats = rng.standard_normal((_DRAWS, len(root))) @ root
    return errors * np.sqrt(clusters / rng.chisquare(clusters - 1, (_DRAWS, 1)))
