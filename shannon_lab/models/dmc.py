"""`dmc`: dynamic Markov coding (Cormack and Horspool 1987). It predicts a symbol's number one bit at a time."""

import math
import sys
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.blocks import blocks
from shannon_lab.models.contexts import Codes
from shannon_lab.models.protocol import Model, Probabilities
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import DERIVED, Alphabet

MOST_STATES = 1 << 24
"""Past this the machine goes on counting but grows no more."""
_FIRST_COUNT = 0.2
_SMOOTHING = 0.05
_MOST_COUNT = 1 << 20  # Single precision would soon stop counting.
_MOST_BRAIDED_BITS = 8
_BLOCK = 500_000
_SHORT = 25_000
_WORTH_COMPILING = 200_000
_WITHOUT_NUMBA = (
    "dmc is slow on long texts without numba. In the project's folder, run: pip install '.[fast-dmc]'"
)
STATE = np.dtype([("next", "i4", 2), ("counts", "f4", 2)])
States = NDArray[np.void]


class Machine(NamedTuple):
    states: States
    """For each state and each value of the next bit, the state that follows and how often it has."""
    bits: int

    @staticmethod
    def new(alphabet: Alphabet) -> "Machine":
        """A tree over a symbol's bits for each previous symbol or, in a large alphabet, one for all."""
        # A derived alphabet gets one more bit, as room for another text's letters.
        bits = (len(alphabet) - 1).bit_length() + (alphabet.name == DERIVED)
        leaves = 1 << bits
        trees = leaves if bits <= _MOST_BRAIDED_BITS else 1
        tree, node = np.divmod(np.arange(trees * leaves), leaves)
        child = 2 * node[:, None] + np.arange(2)
        states = np.empty(trees * leaves, STATE)
        states["next"] = np.where(child < leaves, tree[:, None] * leaves + child, child % trees * leaves + 1)
        states["counts"] = _FIRST_COUNT
        return Machine(states, bits)


class DmcModel(Model):
    """Starts each call from `machine`, and learns from the context and the text as it reads."""

    def __init__(self, alphabet: Alphabet, machine: Machine | None = None) -> None:
        self.alphabet = alphabet
        self.machine = machine or Machine.new(alphabet)
        self._steps = 0
        self._spares: list[States] = []

    def predict(self, context: str, text: str) -> Probabilities:
        return self._read(context, text, len(self.alphabet), untracked)[1]

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        return self._read(context, text, 1, track)[1][:, 0]

    def machine_after(self, text: str, track: Track = untracked) -> Machine:
        return self._read(text, "", 1, track)[0]

    def _read(self, context: str, text: str, columns: int, track: Track) -> tuple[Machine, Probabilities]:
        """The machine after reading, and the predictions for `text`. The machine is valid only if `text` is empty."""
        (known, bits), whole = self.machine, context + text
        # After a short text, undoing its changes is quicker than copying a large machine for the next.
        short = len(whole) <= _SHORT
        room = max(len(known), min(MOST_STATES, len(known) + max(len(whole), _SHORT) * bits))
        states = self._spares.pop() if short and self._spares else _grown(known, room)
        # One line of the processor's cache holds all of a state.
        successors, counts = states.view(np.int32).reshape(-1, 4), states.view(np.float32).reshape(-1, 4)
        found, changed = np.empty((len(text), columns)), np.zeros((len(whole) * short, bits, 2), np.int32)
        self._steps += len(whole) * bits + found.size
        run = _compiled() if self._steps > _WORTH_COMPILING else _run
        state, used = 1, len(known)
        parts = [*blocks(0, len(context), _BLOCK), *blocks(len(context), len(whole), _BLOCK)]
        for start, stop in track(parts, "Reading"):
            wanted = found[max(0, start - len(context)) : max(0, stop - len(context))]
            codes, log = self.alphabet.encode(whole[start:stop]), changed[start:stop]
            state, used = run(successors, counts, state, used, codes, bits, len(self.alphabet), wanted, log)
        if short and text:
            old = changed[changed < len(known)]
            states[old] = known[old]
            self._spares.append(states)
        return Machine(states[:used], bits), found


def _grown(known: States, room: int) -> States:
    states = np.empty(room, STATE)
    states.view(np.uint8)[: known.nbytes] = known.view(np.uint8)
    return states


def _run(
    successors: NDArray[np.int32],
    counts: NDArray[np.float32],
    state: int,
    used: int,
    codes: Codes,
    bits: int,
    size: int,
    found: Probabilities,
    changed: NDArray[np.int32],
) -> tuple[int, int]:
    """Predict each symbol into its row of `found`, if there are rows, and then learn it.

    Both arrays view the same states: columns 0 and 1 are successors, and 2 and 3 their counts. If `changed`
    has rows, they get the states that may have changed.
    """
    columns = found.shape[1]
    reached = np.empty(columns, np.int64)
    for at in range(len(codes)):
        code = int(codes[at])
        if len(found):
            row = found[at]
            row[0], reached[0] = 1.0, state
            for shift in range(bits - 1, -1, -1):
                half = 1 << shift
                for slot in range(0, columns, 2 * half):
                    here = reached[slot]
                    zeros, ones = (
                        np.float64(counts[here, 2]) + _SMOOTHING,
                        np.float64(counts[here, 3]) + _SMOOTHING,
                    )
                    # A 1 is impossible where it would lead past the alphabet's end.
                    lowest = slot if columns > 1 else code & -2 * half
                    ones *= lowest + half < size
                    bit = 0 if columns > 1 else code >> shift & 1
                    if slot + half < columns:
                        row[slot + half] = row[slot] * ones / (zeros + ones)
                        reached[slot + half] = successors[here, 1]
                    row[slot] *= (ones if bit else zeros) / (zeros + ones)
                    reached[slot] = successors[here, bit]
        # A fixed threshold would clone for ever, and never settle on a source's true probabilities.
        enough = math.sqrt(math.sqrt(math.sqrt(used)))
        for shift in range(bits - 1, -1, -1):
            bit = code >> shift & 1
            following, taken = int(successors[state, bit]), np.float64(counts[state, 2 + bit])
            if len(changed):
                changed[at, shift, 0], changed[at, shift, 1] = state, following
            entered = np.float64(counts[following, 2]) + np.float64(counts[following, 3])
            if taken >= enough and entered - taken >= enough and used < len(counts):
                # The state is often entered both from here and from elsewhere: give this way in its own copy.
                for side in range(2):
                    moved = np.float64(counts[following, 2 + side]) * taken / entered
                    counts[following, 2 + side] = np.float64(counts[following, 2 + side]) - moved
                    successors[used, side], counts[used, 2 + side] = successors[following, side], moved
                successors[state, bit] = following = used
                used += 1
            counts[state, 2 + bit] = taken + 1
            if taken > _MOST_COUNT:
                counts[state, 2] /= 2
                counts[state, 3] /= 2
            state = following
    return state, used


@cache
def _compiled() -> Callable[..., tuple[int, int]]:
    try:
        import numba
    except ImportError:
        print(_WITHOUT_NUMBA, file=sys.stderr)
        return _run
    compiled: Callable[..., tuple[int, int]] = numba.njit(nogil=True, error_model="numpy")(_run)
    return compiled
