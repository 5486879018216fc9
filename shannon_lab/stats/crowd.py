"""How easy each play was, judged from what everyone else did."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.intervals import Floats, Labels, label_of_each
from shannon_lab.stats.logistic import fit

Counts = NDArray[np.number]
Mask = NDArray[np.bool_]
_MOST_FITTED = 20_000
_PRIOR_SD = 1.0


def ease_of_plays(
    place: Labels, hits: Sequence[Mask], crowd: Mask, kinds: Sequence[Labels], hints: Sequence[Floats]
) -> list[NDArray[np.float32]]:
    """For each of `hits`, every play's log-odds of one, fitted to the plays of the `crowd`.

    The inputs are the crowd's rates at the place without the play itself, its rates at other places of each of
    `kinds`, and the `hints`.
    """
    present = np.bincount(place, crowd)
    others = (present[place] - crowd).astype(np.float32)
    known = others / (others + 2)
    fitted = np.flatnonzero(crowd)[:: int(crowd.sum()) // _MOST_FITTED + 1]
    kinds = [label_of_each(place, kind) for kind in kinds]
    usual = [(hit[crowd].sum() + 0.5) / (crowd.sum() + 1) for hit in hits]
    counts = [np.bincount(place, hit & crowd) for hit in hits]
    here = [
        _against(rate, count.astype(np.float32)[place] - (hit & crowd), others)
        for hit, count, rate in zip(hits, counts, usual, strict=True)
    ]
    found = []
    for hit, count, rate, own in zip(hits, counts, usual, here, strict=True):
        elsewhere = [_at_other_places(kind, count, present, rate)[place] for kind in kinds]
        text = [*elsewhere, *(hint - hint.mean() for hint in hints)]
        inputs = np.array(
            [np.ones_like(known), known, *here, own * known, *text, *(each * known for each in text)],
            np.float32,
        )
        start = np.float32(np.log(rate / (1 - rate)))
        offset, prior_sd = np.full(len(fitted), start), np.full(len(inputs), _PRIOR_SD)
        coefficients = fit(inputs.take(fitted, axis=1), offset, hit[fitted], prior_sd)
        found.append(start + coefficients.astype(np.float32) @ inputs)
    return found


def _at_other_places(kind: Labels, hits: Counts, present: Counts, usual: float) -> NDArray[np.float32]:
    """Each place counts once, however many played it."""
    rate, played = hits / np.maximum(present, 1), present > 0
    return _against(usual, np.bincount(kind, rate)[kind] - rate, np.bincount(kind, played)[kind] - played)


def _against(usual: float, hits: Counts, tries: Counts) -> NDArray[np.float32]:
    """The log-odds of a hit less the `usual` ones, drawn towards 0 by one more try."""
    odds = (hits / np.float32(usual) + 1) / (np.maximum(tries - hits, 0) / np.float32(1 - usual) + 1)
    gain: NDArray[np.float32] = np.log(odds, dtype=np.float32)
    return gain
