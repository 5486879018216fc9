"""Whether gamblers win as often as their stakes claim. The best stake on a symbol is its chance of being right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.findings import Calibration, CalibrationBin
from shannon_lab.stats.intervals import Labels

_BINS = 11  # Stakes go to the nearest tenth.


@dataclass(frozen=True, eq=False)
class Stakes:
    """Every stake on a named symbol."""

    row: Labels
    """Which of the condition's symbols it was for."""
    stake: NDArray[np.floating]
    hit: NDArray[np.bool_]

    def calibrations(self, group: Labels) -> list[Calibration | None]:
        """One for each group. `group` has a number for each of the condition's symbols, or -1 to leave it out."""
        cell = (group[self.row] + 1) * _BINS + np.rint(self.stake * (_BINS - 1)).astype(np.intp)
        cells = (max(int(group.max()), 0) + 2) * _BINS
        tables = (
            np.bincount(cell, part, cells).reshape(-1, _BINS)[1:] for part in (None, self.stake, self.hit)
        )
        return [_calibration(*rows) for rows in zip(*(table.tolist() for table in tables), strict=True)]


def stakes_of(condition: Condition) -> Stakes:
    """Wagers and the shares that spreads name. A log of probabilities has neither."""
    symbols, responses = condition.symbols, condition.responses
    wagers = np.flatnonzero((responses["symbol"] != 0) & ~np.isnan(responses["amount"]))
    if len(wagers) or condition.spreads is None:
        row = np.searchsorted(symbols["last_response"], wagers)
        return Stakes(row, responses["amount"][wagers], responses["hit"][wagers])
    ids = np.array([session.id for session in condition.sessions], np.int64)
    spreads = condition.spreads.compress(np.isin(condition.spreads["session"], ids))
    keys = ids[symbols["session"]] << 32 | symbols["position"]
    order = np.argsort(keys)
    row = order[np.searchsorted(keys[order], spreads["session"].astype(np.int64) << 32 | spreads["position"])]
    truth = condition.at_symbols([text.codes for text in condition.texts])
    return Stakes(row, spreads["share"], spreads["symbol"] == truth[row])


def _calibration(bets: list[int], staked: list[float], hits: list[float]) -> Calibration | None:
    bins = [CalibrationBin(s / n, h / n, n) for n, s, h in zip(bets, staked, hits, strict=True) if n]
    return Calibration(bins, (sum(staked) - sum(hits)) / sum(bets)) if bins else None
