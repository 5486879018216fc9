"""Whether gamblers win as often as their stakes claim. The best stake on a symbol is its chance of being right."""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.findings import Calibration, CalibrationBin
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.intervals import Labels

_BINS = 11  # Stakes go to the nearest tenth.
Stakes = tuple[Labels, NDArray[np.floating], NDArray[np.bool_]]
"""For each stake: which of the condition's symbols it was for, its size, and whether it won."""


def calibrations_of(
    condition: Condition, plays: Plays | None, stakes: Stakes
) -> tuple[Calibration | None, list[Calibration | None]]:
    """Of the plays as a whole, and of each of the condition's subjects."""
    subject = condition.symbols["subject"]
    counted = np.full(len(subject), -1)
    counted[plays.rows if plays else []] = 0
    return _by_group(stakes, counted)[0], _by_group(stakes, subject)


def _by_group(stakes: Stakes, group: Labels) -> list[Calibration | None]:
    """`group` has a number for each of the condition's symbols, or -1 to leave it out."""
    row, stake, hit = stakes
    cell = (group[row] + 1) * _BINS + np.rint(stake * (_BINS - 1)).astype(np.intp)
    cells = (max(int(group.max()), 0) + 2) * _BINS
    tables = (np.bincount(cell, part, cells).reshape(-1, _BINS)[1:].tolist() for part in (None, stake, hit))
    return [_calibration(*rows) for rows in zip(*tables, strict=True)]


def stakes_of(condition: Condition) -> Stakes:
    """Each wager, or share that a spread names."""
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
