"""Figures of bounds by context length, and of capital. Draw them inside `plots.styled`."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from shannon_lab.analysis.findings import CapitalCurve, ContextCurve, Traces
from shannon_lab.analysis.published import SHANNON_LOWER, SHANNON_N, SHANNON_UPPER
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.plots import BLUE, GREEN, GREY, INK, ORANGE, PALE, VERMILION, new_figure
from shannon_lab.report import wording
from shannon_lab.report.charts import MOST_SUBJECTS_DRAWN
from shannon_lab.report.estimates import label_of
from shannon_lab.stats.estimate import Estimate

_COMMITTEES = {"equal_committee": (ORANGE, ":"), "committee": (BLUE, "-"), "assisted": (GREEN, "--")}
_MOST_POINTS = 300
_LONGEST_LINEAR_AXIS = 400


def context_figure(c: ConditionResult, curve: ContextCurve | None) -> Figure:
    """Without a curve, the condition's bounds are drawn level, as they hold for all its lengths together."""
    figure = new_figure(3.2)
    axes = figure.subplots()
    n, lower, upper = SHANNON_N, SHANNON_LOWER, SHANNON_UPPER
    axes.fill_between(n, lower, upper, color=PALE, alpha=0.35, linewidth=0)
    axes.plot(n, upper, ".-", color=GREY, linewidth=0.7, label="Shannon's bounds, English")
    axes.plot(n, lower, ".-", color=GREY, linewidth=0.7)
    guessed = "upper" in c.estimates
    first = "Upper bound" if guessed else "Mean loss"
    if curve is None:
        _level(axes, typical_subject(c), BLUE, "-", first)
        if guessed:
            _level(axes, c.estimates["lower"], VERMILION, "--", "Lower bound")
    else:
        at = [part.n for part in curve.bins]
        _points(axes, at, [part.upper for part in curve.bins], BLUE, "o", first)
        _points(axes, at, [part.lower for part in curve.bins], VERMILION, "v", "Lower bound")
        along = np.geomspace(at[0], at[-1], 100)
        if (fitted := curve.fitted(along)) is not None:
            axes.plot(
                along, fitted, color=BLUE, linewidth=1, label=f"Fit, limit {wording.number(curve.limit.bits)}"
            )
    axes.set(xscale="log", xlabel="N: symbols of context, plus one", ylabel="Bits per symbol", ylim=(0, None))
    _plain_numbers(axes)
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=4, columnspacing=1.2)
    return figure


def typical_subject(c: ConditionResult) -> Estimate:
    """The estimate that the context curve splits by length of context."""
    return c.estimates["upper" if "upper" in c.estimates else "average_subject"]


def _level(axes: Axes, estimate: Estimate, colour: str, style: str, label: str) -> None:
    if estimate.bits is not None:
        axes.axhline(estimate.bits, color=colour, linestyle=style, label=f"{label}, pooled")
    if estimate.low is not None and estimate.high is not None:
        axes.axhspan(estimate.low, estimate.high, color=colour, alpha=0.1, linewidth=0)


def _points(
    axes: Axes,
    at: Sequence[float],
    estimates: Sequence[Estimate | None],
    colour: str,
    marker: str,
    label: str,
) -> None:
    known = [
        (n, e.bits, e.low, e.high) for n, e in zip(at, estimates, strict=True) if e and e.bits is not None
    ]
    if known:
        n, bits, low, high = np.array(known, float).T
        errors = np.maximum([bits - low, high - bits], 0)
        axes.errorbar(n, bits, errors, fmt=marker, color=colour, elinewidth=0.8, label=label)


def capital_figure(c: ConditionResult, traces: Traces) -> Figure:
    """Each bettor's capital, and beside it the same as bits a symbol so far."""
    figure = new_figure(3.1)
    capital, running = figure.subplots(1, 2)
    fair_bits = math.log2(c.alphabet_size)
    longest = max(len(curve.steps) for curve in (*traces.subjects, *traces.committees))
    logarithmic = longest > _LONGEST_LINEAR_AXIS

    def draw(curve: CapitalCurve, colour: str, style: str, width: float, label: str) -> None:
        alive = int(np.isfinite(curve.log2_capital).sum())
        spaced = np.geomspace if logarithmic else np.linspace
        bets = np.unique(np.rint(spaced(1, max(alive, 1), _MOST_POINTS)).astype(int))[:alive]
        log2 = curve.log2_capital[bets - 1]
        look = {"color": colour, "linestyle": style, "linewidth": width}
        capital.plot(np.r_[0, bets], np.r_[0, log2], label=label, **look)
        running.plot(bets, fair_bits - log2 / bets, marker="." if alive == 1 else "", **look)
        if alive < len(curve.steps):
            capital.plot(alive, log2[-1] if alive else 0, "x", color=INK, clip_on=False)

    several = len(traces.subjects) > 1
    for number, curve in enumerate(traces.subjects[:MOST_SUBJECTS_DRAWN]):
        draw(curve, PALE if several else BLUE, "-", 0.7 if several else 1.4, "" if number else "One subject")
    committees = {curve.name: curve for curve in traces.committees}
    for name, (colour, style) in _COMMITTEES.items():
        if name in committees and (several or name == "assisted"):
            label = f"{wording.players(c)} and model" if name == "assisted" else label_of(name)
            draw(committees[name], colour, style, 1.4, label)
    capital.set(xlabel="Symbols bet on", ylabel="Capital, in doublings")
    running.set(xlabel="Symbols bet on", ylabel="Bits per symbol so far")
    running.set_ylim(0, min(running.get_ylim()[1], 1.5 * fair_bits))
    for axes in (capital, running):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")
    if logarithmic:
        running.set(xscale="log", xlim=(1, None))
        _plain_numbers(running)
    figure.legend(loc="outside upper center", ncols=4, columnspacing=1.2)
    return figure


def _plain_numbers(axes: Axes) -> None:
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
