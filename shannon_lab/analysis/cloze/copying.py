"""Typed words that are implausibly good, as they are when the subject has the text."""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.flags import Mask
from shannon_lab.stats.copying import copying_evidence
from shannon_lab.stats.intervals import Floats, Labels, label_of_each, numbered
from shannon_lab.stats.logistic import one_thread

_FEWEST_WORDS, _FLAWLESS, _EASY = 20, 0.9, 0.6
_AHEAD, _AHEAD_SDS, _AIMLESS = 1.6, 2.5, 0.3


def evidence_in_words(subject: Labels, session: Labels, place: Labels, hit: Mask, excluded: Mask) -> Floats:
    """In nats, for each answer. All the sessions of one word that a subject played are judged as one."""
    session = numbered(session)
    sitting = numbered(subject, np.where(np.bincount(session)[session] == 1, 0, session + 1))
    # Nearly all right is too good, unless the others show that these words are easy.
    others = np.bincount(place)[place] - 1
    ease = (np.bincount(place, hit)[place] - hit) / np.maximum(others, 1)
    played, hits, expected = (np.bincount(sitting, each) for each in (None, hit, ease))
    flawless = (played >= _FEWEST_WORDS) & (hits >= _FLAWLESS * played)
    flawless &= expected < _EASY * played
    order = np.lexsort((place, sitting))
    suspect = flawless | _far_ahead(hits, expected) | (label_of_each(sitting, excluded.astype(np.intp)) > 0)
    with one_thread():
        nats = copying_evidence(subject[order], sitting[order], place[order], [hit[order]], suspect=suspect)
    evidence: Floats = np.where(flawless, np.inf, nats)[sitting]
    return evidence


def _far_ahead(hits: NDArray[np.number], expected: NDArray[np.number]) -> Mask:
    """Those with far more hits than the usual subject, who are left out of the standard that others are held to.

    Hits are rare in cloze, so beside a few cheats the honest would otherwise seem to answer at random.
    """
    usual = float(np.median(hits / np.maximum(expected, 1e-9)))
    ahead: Mask = hits > np.maximum(
        _AHEAD * usual * expected, usual * expected + _AHEAD_SDS * np.sqrt(usual * expected)
    )
    return ahead & (usual > _AIMLESS)
