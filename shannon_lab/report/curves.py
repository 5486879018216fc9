"""Figures of bounds by context length, and of capital. Draw them inside `plots.styled`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, NullLocator, StrMethodFormatter

from shannon_lab.analysis.findings import CapitalCurve, ContextBin, ContextCurve, Traces
from shannon_lab.analysis.published import SHANNON_LOWER, SHANNON_N, SHANNON_UPPER
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.plots import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    PAGE_WIDTH_INCHES,
    PALE,
    SKY,
    VERMILION,
    new_figure,
    plain,
    two_panels,
)
from shannon_lab.report import wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.report.charts import MOST_SUBJECTS_DRAWN
from shannon_lab.report.estimates import label_of
from shannon_lab.stats.estimate import Estimate

_COMMITTEES = {"equal_committee": (ORANGE, ":"), "committee": (BLUE, "-"), "assisted": (GREEN, "--")}
_MOST_LENGTHS_NAMED = 8
_MOST_POINTS = 300
_LONGEST_LINEAR_AXIS = 400


def context_figure(c: ConditionResult, curve: ContextCurve, width: float) -> Figure:
    """`c` is the curve's condition, or one of them. The axis is log N, labelled with the context's length, N - 1."""
    figure = new_figure(3.2, width)
    axes = figure.subplots()
    at = [part.n for part in curve.bins]
    _points(axes, at, [part.upper for part in curve.bins], BLUE, "o", account_of(c).loss.capitalize())
    _points(axes, at, [part.lower for part in curve.bins], SKY, "v", "Lower bound")
    model = f"Model “{plain(wording.shortened(next(iter(c.models), ''), 14))}”"
    _points(axes, at, [part.model for part in curve.bins], VERMILION, "s:", model)
    along = np.geomspace(at[0], at[-1], 100)
    if (fitted := curve.fitted(along)) is not None:
        axes.plot(along, fitted, color=BLUE, linewidth=1, label="Fit")
    if beside_shannon(c):
        axes.fill_between(
            SHANNON_N, SHANNON_LOWER, SHANNON_UPPER, color=PALE, alpha=0.4, linewidth=0, label="Shannon"
        )
    axes.set(
        xscale="log", xlabel=f"{c.unit.capitalize()}s of context", ylabel=f"Bits per {c.unit}", ylim=(0, None)
    )
    named = [round(part.n - 1) for part in curve.bins if part.shortest == part.longest or len(at) == 1]
    lengths = _ticks(named, *axes.get_xlim(), width)
    axes.set_xticks(np.add(lengths, 1), [f"{length:,}" for length in lengths])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=2 if width < PAGE_WIDTH_INCHES else 5, columnspacing=1.2)
    return figure


def beside_shannon(c: ConditionResult) -> bool:
    return (c.alphabet, c.unit) == ("en", "symbol")


def single_point(c: ConditionResult) -> ContextCurve | None:
    """A condition without a curve of its own, as one bin at the length of context that it had."""
    typical = c.estimates.get(account_of(c).typical)
    if c.design is None or typical is None or typical.bits is None or not beside_shannon(c):
        return None
    lengths = c.design.shortest_context, c.design.longest_context, c.design.n
    figures = typical, c.estimates.get("lower"), next(iter(c.models.values()), None)
    return ContextCurve([ContextBin(*lengths, c.analysed.symbols, *figures)], Estimate(None))


def _ticks(played: Sequence[int], least_n: float, most_n: float, width: float) -> list[int]:
    """The lengths played where they are few, and then such round ones as find room."""
    room, chosen = 0.45 * math.log(most_n / least_n) / width, list[int]()
    rounded = [0, *(step * 10**power for step in (1, 3, 5, 2, 7, 4, 6, 8, 9) for power in range(9))]
    for length in (*(played if len(played) <= _MOST_LENGTHS_NAMED else ()), *rounded):
        apart = all(abs(math.log((length + 1) / (other + 1))) > room for other in chosen)
        if apart and least_n <= length + 1 <= most_n:
            chosen.append(length)
    return chosen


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


def capital_figure(c: ConditionResult, traces: Traces, width: float) -> Figure:
    """Each bettor's capital, and beside it the same as bits a symbol so far."""
    figure, capital, running = two_panels(3.1, width)
    fair_bits = math.log2(c.alphabet_size)
    longest = max(len(curve.steps) for curve in (*traces.subjects, *traces.committees))
    logarithmic = longest > _LONGEST_LINEAR_AXIS

    def draw(curve: CapitalCurve, colour: str, style: str, thickness: float, label: str) -> None:
        alive = int(np.isfinite(curve.log2_capital).sum())
        spaced = np.geomspace if logarithmic else np.linspace
        bets = np.unique(np.rint(spaced(1, max(alive, 1), _MOST_POINTS)).astype(int))[:alive]
        log2 = curve.log2_capital[bets - 1]
        look: dict[str, Any] = {"color": colour, "linestyle": style, "linewidth": thickness}
        capital.plot(np.r_[0, bets], np.r_[0, log2], label=label, **look)
        so_far = log2 / bets / c.house.phrase if c.house else fair_bits - log2 / bets
        running.plot(bets, so_far, marker="." if alive == 1 else "", **look)
        if alive < len(curve.steps):
            capital.plot(alive, log2[-1] if alive else 0, "x", color=INK, clip_on=False)

    several = len(traces.subjects) > 1
    for number, curve in enumerate(traces.subjects[:MOST_SUBJECTS_DRAWN]):
        draw(curve, PALE if several else BLUE, "-", 0.7 if several else 1.4, "" if number else "One subject")
    committees = {curve.name: curve for curve in traces.committees}
    for name, (colour, style) in _COMMITTEES.items():
        if name in committees and (several or name == "assisted"):
            label = "With the model" if name == "assisted" else label_of(c, name)
            draw(committees[name], colour, style, 1.4, label)
    asked = "Questions" if c.house else "Symbols bet on"
    capital.set(xlabel=asked, ylabel="Capital, in doublings")
    running.set(xlabel=asked, ylabel="Gain in bits per word so far" if c.house else "Bits per symbol so far")
    lowest, highest = (-c.house.ceiling, c.house.ceiling) if c.house else (0, 1.5 * fair_bits)
    running.set_ylim(lowest, min(running.get_ylim()[1], highest))
    for axes in (capital, running):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")
    if logarithmic:
        running.set(xscale="log", xlim=(1, None))
        running.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        running.xaxis.set_minor_formatter(NullFormatter())
    figure.legend(loc="outside upper center", ncols=2 if width < PAGE_WIDTH_INCHES else 4, columnspacing=1.2)
    return figure
