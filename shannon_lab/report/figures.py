"""Which figures an analysis gets, and their captions."""

from collections.abc import Iterator
from typing import NamedTuple

from matplotlib.figure import Figure

from shannon_lab.analysis.findings import ContextCurve
from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.games.game import Bets
from shannon_lab.games.registry import game_named
from shannon_lab.plots import VERMILION
from shannon_lab.report import charts, curves, wording


class Drawing(NamedTuple):
    name: str
    heading: str
    figure: Figure
    caption: str


def condition_drawings(c: ConditionResult) -> Iterator[Drawing]:
    for drawing in _of_condition(c):
        yield _labelled(drawing, c.simulated)


def joint_drawings(analysis: Analysis) -> Iterator[Drawing]:
    """The figures that show several conditions."""
    if overview := charts.overview_figure(analysis.conditions):
        caption = "The estimate to quote for each condition, with its 95% interval."
        yield Drawing("overview", "The conditions side by side", overview, caption)
    for number, pooled in enumerate(analysis.across_contexts, 1):
        first = analysis.conditions[pooled.conditions[0]]
        heading = f"Context length, over conditions {', '.join(str(n + 1) for n in pooled.conditions)}"
        figure = curves.context_figure(first, pooled.curve)
        drawing = Drawing(f"contexts-{number}", heading, figure, _context_caption(pooled.curve))
        yield _labelled(drawing, first.simulated)


def _of_condition(c: ConditionResult) -> Iterator[Drawing]:
    if figure := charts.estimates_figure(c):
        caption = "Estimates with 95% intervals. Lower is better prediction; the one to quote is in bold."
        caption += " Triangles are published figures, for other texts and subjects." * bool(
            charts.comparable(c)
        )
        yield Drawing(
            "estimates", f"{wording.players(c)}{' against models' * bool(c.models)}", figure, caption
        )
    if c.histogram:
        caption = "How many guesses each symbol took, with the number of symbols at each bar."
        figure = charts.histogram_figure(
            c.histogram, single_guess=game_named(c.game).bets is Bets.SINGLE_GUESS
        )
        yield Drawing("guesses", "Guesses", figure, caption)
    if c.by_context or curves.typical_subject(c).bits is not None:
        figure = curves.context_figure(c, c.by_context)
        yield Drawing("context", "Bounds by context length", figure, _context_caption(c.by_context))
    if c.traces and c.traces.subjects:
        yield Drawing("capital", "Capital", curves.capital_figure(c, c.traces), _capital_caption(c))
    if c.calibration:
        subjects = [subject.calibration for subject in c.by_subject if subject.calibration]
        caption = (
            "Left: how often a stake of each size won; a dot's area grows with the number of bets. Right: each "
            f"subject's mean stake less the share won, which is {wording.number(c.calibration.overconfidence, '+.2f')} "
            f"over all bets.{_first_only(len(subjects))}"
        )
        yield Drawing(
            "calibration", "Calibration", charts.calibration_figure(c.calibration, subjects), caption
        )


def _context_caption(curve: ContextCurve | None) -> str:
    shannon = "The grey band lies between Shannon's (1951) smoothed bounds for 27-symbol English."
    if curve is None:
        return (
            "Too few symbols were played at different lengths of context to give a curve, so the figures pooled over "
            f"the lengths played are drawn level, with 95% intervals. {shannon}"
        )
    limit = curve.limit
    if limit.bits is None:
        return f"Bars are 95% intervals. {shannon} {limit.reason}"
    return (
        f"Bars are 95% intervals. {shannon} The line is A·N^(β−1) + h, with β = {wording.number(curve.exponent)} "
        f"and the limit h = {wording.number(limit.bits)} ({wording.interval(limit)}). {limit.note}"
    )


def _capital_caption(c: ConditionResult) -> str:
    assert c.traces is not None
    ruined = any(curve.log2_capital[-1] == float("-inf") for curve in c.traces.subjects)
    return (
        f"Left: log₂ of the capital, from a start of 1, at fair odds of {c.alphabet_size:,} for one. "
        "Right: the estimate that it gives so far."
        + " Guesses are read as bets." * (c.histogram is not None)
        + " A cross marks ruin." * ruined
        + _first_only(len(c.traces.subjects))
    )


def _first_only(subjects: int) -> str:
    most = charts.MOST_SUBJECTS_DRAWN
    return f" Grey lines show the first {most} of {subjects:,} subjects." if subjects > most else ""


def _labelled(drawing: Drawing, simulated: bool) -> Drawing:
    """Mark simulated data in the figure itself, because a saved figure has no caption."""
    if simulated:
        drawing.figure.supxlabel("Simulated subjects", x=0.995, ha="right", fontsize=7.5, color=VERMILION)
    return drawing
