"""The self-entropy of a finite-state model (Witten and Bell)."""

import numpy as np
from numpy.typing import ArrayLike

from shannon_lab.corpus.rank_laws.ranks import entropy_bits
from shannon_lab.errors import LabError
from shannon_lab.stats.intervals import Floats


def state_occupancy(transitions: ArrayLike) -> Floats:
    """The share of time spent in each state in the long run: the row vector S with S = ST.

    Parameters
    ----------
    transitions
        As for `self_entropy`.

    Returns
    -------
    ndarray
        One share for each state.

    Examples
    --------
    >>> lab.state_occupancy([[0.9, 0.1], [0.4, 0.6]]).round(2).tolist()
    [0.8, 0.2]
    """
    arcs = _arcs(transitions).sum(axis=1)
    states = len(arcs)
    equations = np.vstack((arcs.T - np.eye(states), np.ones(states)))
    occupancy, _, rank, _ = np.linalg.lstsq(equations, np.append(np.zeros(states), 1), rcond=1e-12)
    if rank < states:
        raise LabError(
            "The model is not ergodic: where it settles depends on where it starts, so it has no one self-entropy. "
            "Give each closed set of states on its own."
        )
    return np.asarray(np.maximum(occupancy, 0))


def self_entropy(transitions: ArrayLike) -> float:
    """Bits a symbol of what the model writes: each state's entropy, weighted by its occupancy.

    `transitions[state][next]` is a probability, where every arc writes a symbol of its own. Where several symbols
    lead to one state, give `transitions[state][symbol][next]`.

    Returns
    -------
    float
        In bits a symbol.

    References
    ----------
    Witten and Bell, Source models for natural language text.

    Examples
    --------
    >>> round(lab.self_entropy([[0.9, 0.1], [0.5, 0.5]]), 3)
    0.557
    """
    return float(
        state_occupancy(transitions) @ [entropy_bits(leaving.ravel()) for leaving in _arcs(transitions)]
    )


def _arcs(transitions: ArrayLike) -> Floats:
    arcs = np.asarray(transitions, np.float64)
    if arcs.ndim not in (2, 3) or not arcs.size or arcs.shape[0] != arcs.shape[-1]:
        raise LabError("Give the transitions as [state][next state], or as [state][symbol][next state].")
    if arcs.ndim == 3 and (np.count_nonzero(arcs, axis=2) > 1).any():
        raise LabError(
            "One symbol leads from a state to two others. Give each symbol one arc from each state."
        )
    arcs = arcs.reshape(len(arcs), -1, len(arcs))
    totals = arcs.sum(axis=(1, 2), keepdims=True)
    if not ((arcs >= 0).all() and np.allclose(totals, 1, atol=1e-6)):
        raise LabError(
            "The probabilities of leaving each state must be from 0 up and add up to 1. Check each row."
        )
    return np.asarray(arcs / totals)
