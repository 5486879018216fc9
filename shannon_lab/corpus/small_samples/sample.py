"""What the small-sample estimators work on."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shannon_lab.corpus.spectrum import Spectrum, seen_counts
from shannon_lab.errors import LabError

ENDLESS = 1e40
"""An alphabet so large that a larger one changes no estimate."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Counted symbols of any kind: letters, n-grams or words."""

    counts: NDArray[np.int64]
    """By symbol number. It may hold zeros."""
    sequence: NDArray[np.integer] | None = None
    """The symbols' numbers in order, where that is known."""
    alphabet_size: int | None = None
    """How many different symbols there could be. `None` where there is no known end to them, as with words."""

    def __post_init__(self) -> None:
        seen = self.spectrum.total_types
        if self.alphabet_size is not None and self.alphabet_size < seen:
            raise LabError(
                f"{seen:,} different symbols occur, so the alphabet cannot have {self.alphabet_size:,}. "
                "Give a larger size, or none."
            )

    @staticmethod
    def of(symbols: Iterable[Hashable], alphabet_size: int | None = None) -> "Sample":
        """From symbols in order, such as a string or a list of words."""
        numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
        sequence = np.fromiter(map(numbers.__getitem__, symbols), np.int32)
        return Sample(np.bincount(sequence), sequence, alphabet_size)

    @staticmethod
    def of_counts(counts: ArrayLike, alphabet_size: int | None = None) -> "Sample":
        return Sample(seen_counts(counts), None, alphabet_size)

    @cached_property
    def spectrum(self) -> Spectrum:
        return Spectrum.of(self.counts)

    @property
    def ranked(self) -> NDArray[np.int64]:
        """The counts above zero, commonest first."""
        return np.repeat(self.spectrum.counts[::-1], self.spectrum.types[::-1])
