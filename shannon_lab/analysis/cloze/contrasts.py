"""The conditions of an item sheet, and their differences by item."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from shannon_lab.analysis.cloze.answers import Place
from shannon_lab.analysis.cloze.findings import ItemCondition, ItemDifference, Mean
from shannon_lab.analysis.comparisons import ALL_PAIRS_UP_TO
from shannon_lab.stats.intervals import Floats, Labels, half_width

_MOST_CONDITIONS = 50
_ByItem = dict[str, Floats]
_TOPS = (1.0, 1.0, math.inf)


def mean_of(values: Floats, text: Labels, limits: tuple[float, float] = (0, 1)) -> Mean:
    """Of the values that are not NaN."""
    known = np.isfinite(values)
    if not known.any():
        return Mean(None)
    weights, mean = np.full(known.sum(), 1 / known.sum()), float(values[known].mean())
    return _within(mean, half_width(weights * (values[known] - mean), weights, text[known]), limits)


def contrasts(
    places: Sequence[Place], figures: Floats, text: Labels
) -> tuple[list[ItemCondition], list[ItemDifference]]:
    """`figures` has a row for each place: its cloze, constraint and human bits."""
    rows: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, place in enumerate(places):
        if place.condition:
            rows[place.condition][place.item].append(number)
    if not 1 < len(rows) <= _MOST_CONDITIONS:
        return [], []
    text_of = {place.item: int(label) for place, label in zip(places, text, strict=True)}
    known = np.ma.masked_invalid(figures)
    by_item = {
        condition: {item: known[own].mean(axis=0).filled(np.nan) for item, own in rows[condition].items()}
        for condition in sorted(rows)
    }
    conditions = [ItemCondition(name, len(own), *_means(own, text_of)) for name, own in by_item.items()]
    pairs = list(itertools.combinations(conditions, 2))[
        : None if len(rows) <= ALL_PAIRS_UP_TO else len(rows) - 1
    ]
    return conditions, [_difference(a, b, by_item, text_of) for a, b in pairs]


def _means(by_item: _ByItem, text_of: Mapping[str, int], *, signed: bool = False) -> tuple[Mean, Mean, Mean]:
    text = np.array([text_of[item] for item in by_item])
    columns = zip(np.array(list(by_item.values())).T, _TOPS, strict=True)
    cloze, constraint, bits = (mean_of(values, text, (-top if signed else 0, top)) for values, top in columns)
    return cloze, constraint, bits


def _difference(
    first: ItemCondition, second: ItemCondition, by_item: Mapping[str, _ByItem], text_of: Mapping[str, int]
) -> ItemDifference:
    ours, theirs = by_item[first.condition], by_item[second.condition]
    gaps = {item: theirs[item] - ours[item] for item in ours if item in theirs}
    if len(gaps) > 1:
        cloze, constraint, bits = _means(gaps, text_of, signed=True)
    else:
        names = ("cloze", "constraint", "human_bits")
        cloze, constraint, bits = (_unpaired(getattr(first, name), getattr(second, name)) for name in names)
    each = {item: float(gap[0]) for item, gap in gaps.items() if np.isfinite(gap[0])}
    return ItemDifference(first.condition, second.condition, len(gaps), cloze, constraint, bits, each)


def _unpaired(first: Mean, second: Mean) -> Mean:
    if first.value is None or second.value is None:
        return Mean(None)
    return _within(second.value - first.value, math.hypot(_half(first), _half(second)), (-math.inf, math.inf))


def _half(mean: Mean) -> float:
    """The wider side, since the other may have been cut off."""
    if mean.value is None or mean.low is None or mean.high is None:
        return math.nan
    return max(mean.value - mean.low, mean.high - mean.value)


def _within(mean: float, half: float, limits: tuple[float, float]) -> Mean:
    return (
        Mean(mean)
        if math.isnan(half)
        else Mean(mean, max(limits[0], mean - half), min(limits[1], mean + half))
    )
