"""Figures of estimates, guess counts and calibration. Draw them inside `plots.styled`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from shannon_lab.analysis.findings import Calibration, GuessHistogram
from shannon_lab.analysis.published import WITH_PEOPLE, Published
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.plots import BLUE, GREEN, GREY, INK, PALE, VERMILION, new_figure, plain
from shannon_lab.report import estimates, wording
from shannon_lab.stats.estimate import Estimate

MOST_BARS = 27
MOST_SUBJECTS_DRAWN = 60
_MARKS = {estimates.ALONE: (BLUE, "o"), estimates.TOGETHER: (GREEN, "D"), estimates.MODEL: (VERMILION, "s")}
_PUBLISHED_MARK = (GREY, "^")


class _Point(NamedTuple):
    label: str
    estimate: Estimate
    mark: tuple[str, str]
    bold: bool = False


def estimates_figure(c: ConditionResult) -> Figure | None:
    points = []
    for line in estimates.named(c, *_MARKS):
        name = wording.shortened(line.label, 30)
        prefix = {estimates.TOGETHER: f"{wording.players(c)} and model", estimates.MODEL: f"Model “{name}”"}
        points.append(_Point(prefix.get(line.group, name), line.estimate, _MARKS[line.group], line.headline))
    if not (points := [point for point in points if point.estimate.bits is not None]):
        return None
    for published in comparable(c):
        side = next((f", {side}" for side in ("upper", "lower") if side in published.method), "")
        points.append(_Point(published.source + side, Estimate(published.bits), _PUBLISHED_MARK))
    return _forest(points)


def comparable(c: ConditionResult) -> list[Published]:
    """The published figures for the language, if it was played in its usual alphabet."""
    return [published for published in WITH_PEOPLE if published.language == c.alphabet]


def overview_figure(conditions: Sequence[ConditionResult]) -> Figure | None:
    points = [
        _Point(
            f"{number}. {wording.shortened(c.label or c.study, 22)}, {c.game}"
            + ", reverse" * (c.direction == "reverse")
            + f", {c.context.split()[0]}" * (not c.label and not c.context.startswith("all"))
            + ", simulated" * c.simulated,
            c.estimates[c.headline],
            (GREY, "s") if c.simulated else (BLUE, "o"),
        )
        for number, c in enumerate(conditions, 1)
        if c.estimates[c.headline].bits is not None
    ]
    return _forest(points) if len(points) > 1 else None


def _forest(points: Sequence[_Point]) -> Figure:
    figure = new_figure(0.75 + 0.24 * len(points))
    axes = figure.subplots()
    for row, (_, estimate, (colour, marker), _) in enumerate(points):
        if estimate.low is not None:
            axes.plot(np.array([estimate.low, estimate.high]), [row, row], color=colour)
        axes.plot(np.array([estimate.bits]), [row], marker, color=colour, markersize=5, clip_on=False)
    axes.set_yticks(range(len(points)), [plain(point.label) for point in points])
    axes.set(xlabel="Bits per symbol", xlim=(0, None), ylim=(len(points) - 0.4, -0.6))
    axes.grid(axis="x")
    figures = axes.secondary_yaxis("right")
    figures.set_ticks(range(len(points)), [_with_interval(point.estimate) for point in points])
    for side in (axes, figures):
        side.tick_params(axis="y", length=0)
        side.spines[["left", "right"]].set_visible(False)
        for tick, point in zip(side.get_yticklabels(), points, strict=True):
            tick.set_fontweight("bold" if point.bold else "normal")
    return figure


def _with_interval(estimate: Estimate) -> str:
    within = (
        "" if estimate.low is None else f"  [{wording.number(estimate.low)}, {wording.number(estimate.high)}]"
    )
    return wording.number(estimate.bits) + within


def histogram_figure(histogram: GuessHistogram, *, single_guess: bool) -> Figure:
    counts = np.array([histogram.solved, histogram.unsolved])
    total = counts.sum()
    figure = new_figure(1.2 if single_guess else 2.6)
    axes = figure.subplots()
    if single_guess:
        bars = axes.barh(["Wrong", "Right"], counts.sum(axis=1)[::-1] / total, color=[VERMILION, BLUE])
        axes.bar_label(bars, [f"{count:,}" for count in counts.sum(axis=1)[::-1]], padding=3)
        axes.set(xlabel="Share of symbols", xlim=(0, 1))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        return figure
    grouped = counts.shape[1] > MOST_BARS
    solved, unsolved = np.add.reduceat(counts, range(min(counts.shape[1], MOST_BARS)), axis=1)
    guess = np.arange(1, len(solved) + 1)
    axes.bar(guess, solved / total, color=BLUE, label="Found at this guess")
    hatched: dict[str, Any] = {"color": "white", "edgecolor": VERMILION, "hatch": "//////", "linewidth": 0}
    tops = axes.bar(
        guess, unsolved / total, bottom=solved / total, label="Left after this many misses", **hatched
    )
    labels = [f"{count:,}" if count else "" for count in solved + unsolved]
    axes.bar_label(tops, labels, padding=2, fontsize=6.5, rotation=90 if total >= 10_000 else 0)
    axes.set_xticks(guess, [*map(str, guess[:-1]), f"{guess[-1]}{'+' * grouped}"], fontsize=7.5)
    axes.set(xlabel="Guess number", ylabel="Share of symbols", xlim=(0.1, max(len(guess), 8) + 0.7))
    axes.set_ylim(0, (solved + unsolved).max() / total * 1.2)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if unsolved.any():
        axes.legend(loc="upper right")
    return figure


def calibration_figure(pooled: Calibration, subjects: Sequence[Calibration]) -> Figure:
    figure = new_figure(3.1)
    curve, spread = figure.subplots(1, 2)
    curve.plot([0, 1], [0, 1], "--", color=INK, linewidth=0.8, label="Perfect")
    if len(subjects) > 1:
        for number, own in enumerate(subjects[:MOST_SUBJECTS_DRAWN]):
            _reliability(curve, own, PALE, 0.6, "" if number else "One subject")
    _reliability(curve, pooled, BLUE, 1.4, "All stakes")
    bets = np.array([part.bets for part in pooled.bins])
    stakes, rates = [part.stake for part in pooled.bins], [part.hit_rate for part in pooled.bins]
    curve.scatter(stakes, rates, 8 + 70 * bets / bets.max(), color=BLUE, zorder=3, clip_on=False)
    curve.set(xlabel="Share staked", ylabel="Share of those bets won", xlim=(0, 1), ylim=(0, 1.01))
    curve.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=1, handlelength=1.4)

    gaps = sorted(own.overconfidence for own in subjects)
    reach = max(0.1, 1.15 * max(map(abs, gaps), default=0))
    spread.axvline(0, linestyle="--", color=INK, linewidth=0.8)
    spread.plot(gaps, range(len(gaps)), "o", color=BLUE, markersize=4 if len(gaps) < 40 else 2)
    spread.set(
        xlabel="Mean stake less share won", ylabel="Subjects, in order", xlim=(-reach, reach), yticks=[]
    )
    spread.set_title("← too timid", loc="left", fontweight="normal", fontsize=8)
    spread.set_title("too bold →", loc="right", fontweight="normal", fontsize=8)
    return figure


def _reliability(axes: Axes, calibration: Calibration, colour: str, width: float, label: str) -> None:
    stakes, rates = zip(*((part.stake, part.hit_rate) for part in calibration.bins), strict=True)
    axes.plot(stakes, rates, color=colour, linewidth=width, label=label, zorder=width)
