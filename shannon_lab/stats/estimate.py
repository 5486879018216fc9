"""The result of every estimator."""

import math
from dataclasses import dataclass, replace

from shannon_lab.result import Result


@dataclass(frozen=True)
class Estimate(Result):
    """Bits a symbol with a 95% interval, or the reason why there is no number."""

    bits: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""
    """Why `bits`, or only its interval, is missing."""
    note: str = ""
    """What a reader must know before quoting the number."""

    @staticmethod
    def missing(reason: str) -> "Estimate":
        return Estimate(None, reason=reason)

    @property
    def half_width(self) -> float:
        """How far the interval reaches above the estimate, or NaN. Below, it may be cut off at 0."""
        return math.nan if self.bits is None or self.high is None else self.high - self.bits

    def noting(self, note: str) -> "Estimate":
        return replace(self, note=" ".join(filter(None, (self.note, note))))
