"""Finding text that a model has read before, from hashes of some of the runs of symbols in it."""

from typing import NamedTuple

import numpy as np

from shannon_lab.models.blocks import blocks
from shannon_lab.models.contexts import Keys, Reach, Stretch, has_characters, sort_keys
from shannon_lab.models.tally import TRAINING_EDGE
from shannon_lab.text.alphabet import Alphabet

_BLOCK = 1 << 18
_BY_CHANCE = 0.01
"""Stock phrases make up less than this share of a long text."""


class Overlap(NamedTuple):
    share: float
    """The share of the text's symbols that lie in a long run that was read before."""
    example: str

    def caveats(self, source: str) -> list[str]:
        if self.share < _BY_CHANCE:
            return []
        extent = "Most or all" if self.share > 0.5 else "Part"
        return [f"{extent} of this text is also in {source}, so the score is too good: it shows memory."]


def fingerprints(text: str, alphabet: Alphabet) -> Keys:
    run, stride = _run_and_stride(alphabet)
    parts = [
        Stretch.of(alphabet, text, start, stop, TRAINING_EDGE).keys(
            Reach(run - 1), slice(stride - 1, None, stride)
        )
        for start, stop in blocks(0, len(text), _BLOCK)
    ]
    return np.sort(np.concatenate([np.empty(0, np.uint64), *parts]))


def find_overlap(text: str, known: Keys, alphabet: Alphabet) -> Overlap:
    """Finds every shared run of 55 letters or 23 Chinese characters, and some shorter ones."""
    run, _ = _run_and_stride(alphabet)
    found = [np.empty(0, np.intp)]
    for start, stop in blocks(0, len(text) if len(known) else 0, _BLOCK):
        stretch = Stretch.of(alphabet, text, start, stop)
        keys, places = sort_keys(stretch.keys(Reach(run - 1)), np.uint64(0))
        found.append(start + np.sort(places[known.take(known.searchsorted(keys), mode="clip") == keys]))
    ends = np.concatenate(found) + 1
    if not len(ends):
        return Overlap(0.0, "")
    covered = np.minimum(np.diff(ends, prepend=0), run).sum()
    return Overlap(float(covered / len(text)), text[ends[0] - run : ends[0]])


def _run_and_stride(alphabet: Alphabet) -> tuple[int, int]:
    return (16, 8) if has_characters(alphabet) else (40, 16)
