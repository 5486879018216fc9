"""Figures of guess counts and calibration. Draw them inside `plots.styled`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from shannon_lab.analysis.findings import Calibration, GuessHistogram
from shannon_lab.plots import BLUE, INK, PAGE_WIDTH_INCHES, PALE, VERMILION, new_figure, plain, two_panels
from shannon_lab.report import wording

MOST_SUBJECTS_DRAWN = 60
MOST_NAMED = 16
_MOST_BARS, _MOST_NARROW_BARS = 24, 10


def single_guess_figure(histogram: GuessHistogram, width: float) -> Figure:
    counts = np.array([sum(histogram.unsolved), sum(histogram.solved)])
    figure = new_figure(1.3, width)
    axes = figure.subplots()
    labels = [f"{name} ({count:,})" for name, count in zip(("Wrong", "Right"), counts, strict=True)]
    axes.barh(labels, counts / counts.sum(), color=[VERMILION, BLUE])
    axes.set(xlabel="Share of symbols", xlim=(0, 1))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def histogram_figure(histogram: GuessHistogram, width: float) -> Figure:
    counts = np.array([histogram.solved, histogram.unsolved])
    total, most = counts.sum(), _MOST_NARROW_BARS if width < PAGE_WIDTH_INCHES else _MOST_BARS
    figure = new_figure(2.6, width)
    axes = figure.subplots()
    solved, unsolved = np.add.reduceat(counts, range(min(counts.shape[1], most)), axis=1)
    guess = np.arange(1, len(solved) + 1)
    axes.bar(guess, solved / total, color=BLUE, label="Found at this guess")
    hatched: dict[str, Any] = {"color": "white", "edgecolor": VERMILION, "hatch": "//////", "linewidth": 0}
    tops = axes.bar(
        guess, unsolved / total, bottom=solved / total, label="Left after this many misses", **hatched
    )
    labels = [f"{count:,}" if count else "" for count in solved + unsolved]
    axes.bar_label(tops, labels, padding=2, fontsize=8, rotation=90 if total >= 1000 else 0)
    axes.set_xticks(
        guess, [*map(str, guess[:-1]), f"{guess[-1]}{'+' * (counts.shape[1] > most)}"], fontsize=8
    )
    axes.set(xlabel="Guess number", ylabel="Share of symbols", xlim=(0.1, max(len(guess), 8) + 0.7))
    top = (solved + unsolved).max() / total * 1.3  # Room for the counts.
    axes.set(yticks=[tick for tick in axes.get_yticks() if 0 <= tick <= min(top, 1) + 1e-9], ylim=(0, top))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if unsolved.any():
        figure.legend(loc="outside upper center", ncols=1 if width < PAGE_WIDTH_INCHES else 2)
    return figure


def calibration_figure(pooled: Calibration, subjects: Mapping[str, Calibration], width: float) -> Figure:
    figure, curve, spread = two_panels(3.2, width)
    curve.plot([0, 1], [0, 1], "--", color=INK, linewidth=0.8, label="Perfect")
    if len(subjects) > 1:
        for number, own in enumerate(list(subjects.values())[:MOST_SUBJECTS_DRAWN]):
            _hit_rates(curve, own, PALE, 0.6, "" if number else "One subject")
    _hit_rates(curve, pooled, BLUE, 1.4, "All stakes")
    bets = np.array([part.bets for part in pooled.bins])
    stakes, rates = [part.stake for part in pooled.bins], [part.hit_rate for part in pooled.bins]
    curve.scatter(stakes, rates, 8 + 70 * bets / bets.max(), color=BLUE, zorder=3, clip_on=False)
    curve.set(xlabel="Share staked", ylabel="Share of those bets won", xlim=(0, 1), ylim=(0, 1.01))
    curve.legend(loc="lower center", bbox_to_anchor=(0.45, 1), ncols=3, columnspacing=0.8, handlelength=1.2)

    ranked = sorted((own.overconfidence, name) for name, own in subjects.items())
    if len(ranked) > MOST_NAMED:
        ranked = ranked[: MOST_NAMED // 2] + ranked[-MOST_NAMED // 2 :]
    gaps = [gap for gap, _ in ranked]
    reach = max(0.1, 1.15 * max(map(abs, gaps), default=0))
    spread.axvline(0, linestyle="--", color=INK, linewidth=0.8)
    spread.plot(gaps, range(len(gaps)), "o", color=BLUE)
    spread.set_yticks(
        range(len(gaps)), [plain(wording.shortened(name, 14)) for _, name in ranked], fontsize=8
    )
    spread.set(xlabel="Mean stake less share won", xlim=(-reach, reach))
    spread.grid(axis="y")
    spread.set_title("← too timid", loc="left", fontweight="normal", fontsize=8)
    spread.set_title("too bold →", loc="right", fontweight="normal", fontsize=8)
    return figure


def _hit_rates(axes: Axes, calibration: Calibration, colour: str, width: float, label: str) -> None:
    stakes, rates = zip(*((part.stake, part.hit_rate) for part in calibration.bins), strict=True)
    axes.plot(stakes, rates, color=colour, linewidth=width, label=label, zorder=width)
