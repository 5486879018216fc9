"""Two conditions side by side, paired on the symbols and the subjects that they share."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from shannon_lab.analysis.conditions import Condition, Symbols, clusters_of
from shannon_lab.analysis.estimators.registry import estimators_for
from shannon_lab.analysis.findings import Comparison
from shannon_lab.analysis.plays import Plays, in_common_numbers
from shannon_lab.games.task import ContextRule, Direction
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Labels, clustered_mean, half_width, numbered

_FEWEST_SYMBOLS = 20
ALL_PAIRS_UP_TO = 4


def usual_pairs(kept: Mapping[int, Plays]) -> list[tuple[int, int]]:
    """The conditions worth comparing unasked.

    Among many, each meets its own reverse, and the next shorter context or else the first condition that suits.
    """
    few, pairs, latest = len(kept) <= ALL_PAIRS_UP_TO, [], dict[object, int]()
    for number, plays in () if few else kept.items():
        shorter = latest.get(family := context_family(plays.condition), number)
        if kept[shorter].condition.rules.context != plays.condition.rules.context:
            pairs.append((shorter, number))
        latest[family] = number
    for first, second in itertools.combinations(kept, 2):
        a, b = kept[first].condition, kept[second].condition
        if _mirrored(a, b):
            pairs.append((second, first) if a.rules.reverse else (first, second))
        elif (few or all(second != met for _, met in pairs)) and _related(a, b):
            pairs.append((first, second))
    return sorted(pairs, key=max)


def context_family(c: Condition) -> object:
    """Equal for conditions that differ only in their names and in the context that they show."""
    return c.study.hash, c.simulated, replace(c.rules, context=ContextRule(), label="")


def compare(kept: Mapping[int, Plays], first: int, second: int) -> Comparison:
    """The difference in `upper` or in the mean loss. Clusters span both conditions, so what they share cancels."""
    pair = (kept[first], kept[second])
    forward_first = _mirrored(*(plays.condition for plays in pair)) and pair[1].condition.rules.reverse
    parts = in_common_numbers(pair)
    symbols, side = np.concatenate(parts), np.repeat((0, 1), [len(part) for part in parts])
    place = numbered(symbols["passage"], symbols["position"])
    on_symbols, shared = _overlap(place, side)
    # Phrases of different lengths begin at different places, though they cover the same text.
    if on_symbols and pair[0].condition.rules.stride == pair[1].condition.rules.stride:
        symbols, side, place = symbols[shared], side[shared], place[shared]
    paired_on = ["symbols"] * on_symbols + ["subjects"] * _overlap(symbols["subject"], side)[0]
    figures = _figures(pair, symbols, side, place, on_symbols)
    return Comparison(first, second, "direction" if forward_first else "conditions", paired_on, *figures)


def _figures(
    pair: tuple[Plays, Plays], symbols: Symbols, side: Labels, place: Labels, on_symbols: bool
) -> tuple[Estimate, Estimate, Estimate]:
    own = [side == 0, side == 1]
    if min(len(np.unique(place[rows])) for rows in own) < _FEWEST_SYMBOLS:
        missing = Estimate.missing(
            f"Too little data: each condition needs {_FEWEST_SYMBOLS} distinct symbols."
        )
        return missing, missing, missing
    text = clusters_of(symbols, None if on_symbols else side)
    # Paired on symbols, each counts once on either side, or the sides would weigh the text differently.
    cell, subject = numbered(side, place), symbols["subject"]
    weights = 1 / np.bincount(cell)[cell] if on_symbols else np.ones(len(side))
    scorers = [(estimators_for(s.condition), symbols[rows]) for rows, s in zip(own, pair, strict=True)]
    weights *= np.concatenate([estimators.units_of(part) for estimators, part in scorers])
    weights /= np.bincount(side, weights)[side]
    terms = np.concatenate([estimators.losses(part) for estimators, part in scorers])
    a, b = (clustered_mean(terms[rows], text[rows], subject[rows], weights=weights[rows]) for rows in own)
    if a.bits is None or b.bits is None:
        return a, b, Estimate.missing(a.reason or b.reason)

    if a.low is None or b.low is None:
        return a, b, Estimate(b.bits - a.bits, reason=a.reason or b.reason)
    several = all(np.ptp(subject[rows]) for rows in own)
    residuals = weights * np.where(side, terms - b.bits, a.bits - terms)
    gap, half = b.bits - a.bits, half_width(residuals, weights, text, subject if several else None, side=side)
    difference = Estimate(
        gap, gap - half, gap + half, note="" if several else "Speaks for these subjects alone."
    )
    if not pair[0].condition.simulated and _overlap(numbered(place, subject), side)[1].any():
        difference = difference.noting(
            "Some subjects played the same symbols in both, and knew them the second time."
        )
    return a, b, difference


def _overlap(labels: Labels, side: Labels) -> tuple[bool, np.typing.NDArray[np.bool_]]:
    """Whether half or more of the smaller side's labels occur on both, and which entries have such a label."""
    on_each = [np.bincount(labels[side == number], minlength=labels.max() + 1) > 0 for number in (0, 1)]
    both = on_each[0] & on_each[1]
    return bool(2 * both.sum() >= min(seen.sum() for seen in on_each)), both[labels]


def _mirrored(a: Condition, b: Condition) -> bool:
    unturned = [replace(c.rules, direction=Direction.FORWARD, label="") for c in (a, b)]
    return a.rules.reverse != b.rules.reverse and unturned[0] == unturned[1] and _related(a, b)


def _related(a: Condition, b: Condition) -> bool:
    if a.simulated != b.simulated or a.rules.alphabet != b.rules.alphabet:
        return False
    return a.study.name == b.study.name or not {p.hash for p in a.passages}.isdisjoint(
        p.hash for p in b.passages
    )
