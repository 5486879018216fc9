"""Figures of estimates with their intervals, one to a row. Draw them inside `plots.styled`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import blended_transform_factory

from shannon_lab.analysis.published import WITH_PEOPLE, Published
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.plots import BLUE, GREEN, GREY, PAGE_WIDTH_INCHES, VERMILION, new_figure, plain
from shannon_lab.report import estimates, wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.stats.estimate import Estimate

MOST_SCORES_DRAWN = 40
_MARKS = {estimates.ALONE: (BLUE, "o"), estimates.TOGETHER: (GREEN, "D"), estimates.MODEL: (VERMILION, "s")}


class Point(NamedTuple):
    label: str
    estimate: Estimate
    mark: tuple[str, str] = (BLUE, "o")
    bold: bool = False
    hollow: bool = False


def estimate_points(c: ConditionResult) -> list[Point]:
    points = []
    for line in estimates.named(c, *_MARKS):
        prefix = {
            estimates.TOGETHER: f"{line.label}, with the house"
            if account_of(c).with_model
            else f"{wording.players(c)} and model",
            estimates.MODEL: f"Model “{line.label}”",
        }
        label, quotable = prefix.get(line.group, line.label), line.headline and not c.caution
        if line.estimate.bits is not None:
            points.append(Point(label, line.estimate, _MARKS[line.group], quotable))
    for published in comparable(c) if points else ():
        label = ", ".join(filter(None, (published.source, published.bound)))
        points.append(Point(label, Estimate(published.bits), (GREY, "^")))
    return points


def comparable(c: ConditionResult) -> list[Published]:
    """The published figures for the language, if it was played in its usual alphabet."""
    return [published for published in WITH_PEOPLE if published.language == c.alphabet and c.unit == "symbol"]


def score_points(c: ConditionResult) -> list[Point]:
    """The adjusted scores, best first."""
    points = [
        Point(s.subject, s.adjusted) for s in c.by_subject if s.adjusted and s.adjusted.bits is not None
    ]
    return sorted(points, key=lambda point: point.estimate.bits or 0)


def forest(points: Sequence[Point], axis: str, width: float, *, from_zero: bool = True) -> Figure:
    """Names stand to the left and figures to the right or, in a narrow figure, both above the interval."""
    narrow = width < PAGE_WIDTH_INCHES
    figure = new_figure(0.75 + (0.36 if narrow else 0.24) * len(points), width)
    axes = figure.subplots()
    beside = blended_transform_factory(axes.transAxes, axes.transData)
    for row, (label, estimate, (colour, marker), bold, hollow) in enumerate(points):
        if estimate.low is not None:
            axes.plot(np.array([estimate.low, estimate.high]), [row, row], color=colour)
        face = "white" if hollow else colour
        axes.plot(
            np.array([estimate.bits]), [row], marker, color=colour, mfc=face, markersize=5, clip_on=False
        )
        name, figures = plain(wording.shortened(label, 29 if narrow else 36)), _with_interval(estimate)
        places = ((0, "left"), (1, "right")) if narrow else ((-0.02, "right"), (1.02, "left"))
        for text, (x, align) in zip((name, figures), places, strict=True):
            weight, y = "bold" if bold else "normal", row - 0.42 * narrow
            axes.text(
                x, y, text, transform=beside, ha=align, va="center", weight=weight, size=9 - 0.5 * narrow
            )
    axes.set(xlabel=axis, ylim=(len(points) - 0.4, -0.8 if narrow else -0.6), yticks=[])
    axes.set_xlim(left=0 if from_zero else None)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return figure


def _with_interval(estimate: Estimate) -> str:
    within = (
        "" if estimate.low is None else f"  [{wording.number(estimate.low)}, {wording.number(estimate.high)}]"
    )
    return wording.number(estimate.bits) + within
