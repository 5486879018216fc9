"""A guard for what screening misses: quote the highest of the committees that leave out one member.

If one member is dishonest, one of those committees is honest, so the figure is a bound whatever that member did.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.intervals import Floats, Labels

FEWEST_MEMBERS = 3
DOUBTED = -1
"""Stands for all the doubted plays, as if they were one member's."""
_FEWEST_TRIED, _MANY_PLAYS = 4, 400_000
_PLAYS_TRIED = 100_000


class Guarded(NamedTuple):
    losses: Floats
    """One for each place. Their mean is the figure to quote."""
    absent: int | None
    """The member left out, or `None` where there is no guard."""
    indispensable: tuple[int, ...] = ()
    """Members who could not be left out: the rest would be ruined, or have played under half of the places."""


def guarded(
    losses_without: Callable[[int | None], Floats],
    member: Labels,
    place: Labels,
    bits: Floats,
    yardstick: Floats | None = None,
    doubted: NDArray[np.bool_] | None = None,
) -> Guarded:
    """`member`, `place` and `bits` describe one play each, and number the members and places from 0.

    `losses_without` gives the committee's loss on every place without a member, or for `None` with all. What it
    gives where nobody is left is ignored. `yardstick` is a model's loss on every place, if one takes part.
    If several members have `doubted` plays, the committee is also tried without all of those.
    """
    # Leaving out a member must not hide a ruin on a place that only they played.
    ruined = np.isinf(bits).any() and np.isinf(losses_without(None)).any()
    if ruined or member.max() + 1 < FEWEST_MEMBERS:
        return Guarded(losses_without(None), None)
    present = np.bincount(place)
    found, indispensable = {}, []
    together = [DOUBTED] if doubted is not None and len(np.unique(member[doubted])) > 1 else []
    for absent in _most_influential(member, place, bits) + together:
        covered = present > np.bincount(place[plays_of(absent, member, doubted)], minlength=len(present))
        if (
            2 * covered.sum() >= len(covered)
            and np.isfinite((losses := losses_without(absent))[covered]).all()
        ):
            found[absent] = _extended(losses, covered, yardstick)
        elif absent != DOUBTED:
            indispensable.append(absent)
    if not found:
        return Guarded(losses_without(None), None, tuple(indispensable))
    highest = max(found, key=lambda absent: found[absent].mean())
    return Guarded(found[highest], highest, tuple(indispensable))


def plays_of(absent: int | None, member: Labels, doubted: NDArray[np.bool_] | None) -> NDArray[np.bool_]:
    if absent is None:
        return np.zeros(len(member), np.bool_)
    return doubted if absent == DOUBTED and doubted is not None else np.asarray(member == absent)


def _most_influential(member: Labels, place: Labels, bits: Floats) -> list[int]:
    """All members of a small study. In a large one, those most missed from an average and those who lead, in turn."""
    members, tried = int(member.max()) + 1, max(_PLAYS_TRIED // len(member), _FEWEST_TRIED)
    tried = tried if len(member) < _MANY_PLAYS else 2
    if members <= tried:
        return list(range(members))
    bits = np.minimum(bits, 40)
    shares, others = 2.0**-bits, np.bincount(place)[place] - 1
    total = np.bincount(place, shares)[place]
    rest = np.maximum(total - shares, 2.0**-40) / np.maximum(others, 1)
    missed = np.where(others, np.log2(total / (others + 1) / rest), bits.mean() - bits)
    ahead = np.bincount(place, bits)[place] / (others + 1) - bits
    orders = [np.argsort(-np.bincount(member, credit), kind="stable") for credit in (missed, ahead)]
    return list(dict.fromkeys(np.column_stack(orders).ravel().tolist()))[:tried]


def _extended(losses: Floats, covered: NDArray[np.bool_], yardstick: Floats | None) -> Floats:
    """Terms for all places from the losses on some: the usual regression estimate, with its error in the terms."""
    if covered.all():
        return losses
    known = losses[covered]
    terms = np.full(len(losses), known.mean())
    if yardstick is not None and np.ptp(yardstick[covered]) > 1e-9:
        deviation = yardstick - yardstick[covered].mean()
        terms += deviation * np.clip(deviation[covered] @ known / np.square(deviation[covered]).sum(), 0, 1)
    terms[covered] += (known - terms[covered]) / covered.mean()
    return terms
