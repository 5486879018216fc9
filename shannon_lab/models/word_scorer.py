"""What a model offers for whole words. Callers go through `WordPredictor`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from shannon_lab.progress import Track
from shannon_lab.text.units import Folded

Bits = NDArray[np.float64]
Phrase = tuple[str, ...]
"""One or more folded words. A space inside a word is where a hyphen was."""
LONGEST_DRAW = 120
"""In symbols or tokens a word. A model that never ends its word is cut off here."""
_OPENING = re.compile(r"""(?:(?:^|\s)["'“‘’„«‹(\[{¿¡_*]+|[^\s—–-](?:—|–|--))\Z""")


class TrueWords(NamedTuple):
    """Some of the words of a text. A table of scores finds them by `item` and `condition`."""

    words: Folded
    positions: Sequence[int]
    item: str = ""
    condition: str = ""


class WordScorer(Protocol):
    """Contexts are printed text. A word's probability includes its ending."""

    def bits(
        self, contexts: Sequence[str], candidates: Sequence[Sequence[Phrase]], track: Track
    ) -> list[Bits]:
        """For each context, the bits of its candidates. None is likelier than `draws` makes it."""
        ...

    def draws(
        self,
        contexts: Sequence[str],
        count: int,
        words: int,
        rngs: Sequence[np.random.Generator],
        track: Track,
    ) -> list[list[Phrase]]:
        """For each context, `count` independent phrases, drawn with that context's generator alone."""
        ...

    def true_bits(self, texts: Sequence[TrueWords], track: Track) -> list[Bits]:
        """The bits of each word asked, as it is printed, after all that is printed before it."""
        ...


def parted(values: Bits, lengths: list[int]) -> list[Bits]:
    return [values[start:stop] for start, stop in pairwise(np.cumsum([0, *lengths]).tolist())]


def space_follows(context: str) -> bool:
    """Whether a space parts a printed context from its next word. None does after an opening quote or a dash."""
    return bool(context) and not _OPENING.search(context[-12:] if len(context) <= 12 else "." + context[-12:])
