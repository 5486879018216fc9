"""Sums over ranks, in a time that hardly grows with their number."""

from dataclasses import dataclass

import numpy as np

from shannon_lab.stats.intervals import Floats

NORMAL_95 = 1.959964
MOST_RANKS = 10**12
_SINGLE_RANKS = 1000
_GROWTH = 1.01
_EDGES = np.concatenate((np.arange(_SINGLE_RANKS), np.ceil(_SINGLE_RANKS * _GROWTH ** np.arange(2100))))


@dataclass(frozen=True, eq=False)
class RankBins:
    """Ranks 1 to 1,000 singly, then in bins 1% wide: a power law's sum over them is right to about 1 in 10^5."""

    edges: Floats
    """The number of ranks before each bin, and then in all."""
    centres: Floats
    widths: Floats

    @staticmethod
    def up_to(size: int) -> "RankBins":
        edges = np.append(_EDGES[: np.searchsorted(_EDGES, size)], size)
        return RankBins(edges, (edges[:-1] + edges[1:] + 1) / 2, np.diff(edges))

    def normalised(self, log_weights: Floats) -> Floats:
        """The natural log of one rank's probability in each bin, given its log weight."""
        shifted: Floats = log_weights - log_weights.max()
        return shifted - float(np.log(self.widths @ np.exp(shifted)))


def entropy_bits(probabilities: Floats) -> float:
    """−Σ p log p."""
    positive = probabilities[probabilities > 0]
    return float(positive @ np.log2(1 / positive))
