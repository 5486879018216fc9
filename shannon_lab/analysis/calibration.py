"""Whether gamblers win as often as their stakes claim. The best stake on a symbol is its chance of being right."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.findings import Calibration, CalibrationBin
from shannon_lab.stats.intervals import Labels

_BINS = 11  # Stakes go to the nearest tenth.


def calibrations(condition: Condition, *groupings: Labels) -> Iterator[list[Calibration | None]]:
    """One for each group. A grouping has a number for each of the condition's symbols, or -1 to leave it out."""
    row, stake, hit = _stakes(condition)
    for group in groupings:
        cell = (group[row] + 1) * _BINS + np.rint(stake * (_BINS - 1)).astype(np.intp)
        cells = (max(int(group.max()), 0) + 2) * _BINS
        tables = (
            np.bincount(cell, part, cells).reshape(-1, _BINS)[1:].tolist() for part in (None, stake, hit)
        )
        yield [_calibration(*rows) for rows in zip(*tables, strict=True)]


def _stakes(condition: Condition) -> tuple[Labels, NDArray[np.floating], NDArray[np.bool_]]:
    """Each wager, or share that a spread names: which of the symbols it was for, its size, and whether it won."""
    symbols, responses = condition.symbols, condition.responses
    wagers = np.flatnonzero((responses["symbol"] != 0) & ~np.isnan(responses["amount"]))
    if len(wagers) or condition.spreads is None:
        row = np.searchsorted(symbols["last_response"], wagers)
        return row, responses["amount"][wagers], responses["hit"][wagers]
    ids = np.array([session.id for session in condition.sessions], np.int64)
    spreads = condition.spreads.compress(np.isin(condition.spreads["session"], ids))
    keys = ids[symbols["session"]] << 32 | symbols["position"]
    order = np.argsort(keys)
    row = order[np.searchsorted(keys[order], spreads["session"].astype(np.int64) << 32 | spreads["position"])]
    truth = condition.at_symbols([text.codes for text in condition.texts])
    return row, spreads["share"], spreads["symbol"] == truth[row]


def _calibration(bets: list[int], staked: list[float], hits: list[float]) -> Calibration | None:
    bins = [CalibrationBin(s / n, h / n, n) for n, s, h in zip(bets, staked, hits, strict=True) if n]
    return Calibration(bins, (sum(staked) - sum(hits)) / sum(bets)) if bins else None
