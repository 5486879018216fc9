"""Frequency spectra: how many types were seen once, twice, and so on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shannon_lab.errors import LabError
from shannon_lab.result import Result

MOST_TOKENS = 10**18


@dataclass(frozen=True, eq=False)
class Spectrum(Result):
    """`types[i]` types were each seen `counts[i]` times. Counts rise, and neither array holds a zero."""

    counts: NDArray[np.int64]
    types: NDArray[np.int64]

    @staticmethod
    def of(counts: ArrayLike) -> "Spectrum":
        """The spectrum of an array that holds each type's count."""
        return Spectrum(*np.unique(seen_counts(counts), return_counts=True))

    @property
    def total_types(self) -> int:
        return int(self.types.sum())

    @property
    def total_tokens(self) -> int:
        return int(self.counts @ self.types)

    @property
    def seems_cut_short(self) -> bool:
        """Whether the commonest types seem to be left off: in a whole spectrum, few types share the top count."""
        return bool(self.types[-1] > 2)

    def seen(self, times: int) -> int:
        """The number of types seen exactly so many times."""
        return int(self.types[self.counts == times].sum())

    def bits(self) -> float:
        """The plug-in entropy, −Σ p log p with each p a count's share."""
        shares = self.counts / self.total_tokens
        return float(self.types @ (shares * np.log2(1 / shares)))

    def json_fields(self) -> dict[str, object]:
        return {"tokens": self.total_tokens, "types": self.total_types, "bits": self.bits()}


def seen_counts(counts: ArrayLike) -> NDArray[np.int64]:
    """The counts above zero. Raises `LabError` unless all are whole numbers from zero up."""
    given = np.asarray(counts).ravel()
    is_whole = given.dtype.kind in "iu" or (
        given.dtype.kind == "f" and bool((given == np.floor(given)).all())
    )
    if not is_whole or (given < 0).any() or given.sum(dtype=np.float64) > MOST_TOKENS:
        raise LabError(
            "Counts must be whole numbers from 0 up, adding up to 10^18 at most. Give counts, not shares."
        )
    if not given.any():
        raise LabError("There is nothing to count. Give at least one count above 0.")
    return given[given > 0].astype(np.int64, copy=False)
