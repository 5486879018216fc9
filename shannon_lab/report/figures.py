"""Which figures an analysis gets, and their captions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from matplotlib.figure import Figure

from shannon_lab.analysis.findings import ContextCurve
from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.games.game import Bets
from shannon_lab.games.registry import game_named
from shannon_lab.plots import PAGE_WIDTH_INCHES, VERMILION, styled
from shannon_lab.report import charts, curves, forests, wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.report.analysis_tables import context_limit
from shannon_lab.report.estimates import label_of


class Drawing(NamedTuple):
    name: str
    heading: str
    draw: Callable[[float], Figure]
    """Takes the width in inches."""
    caption: str
    of: tuple[ConditionResult, ...] = ()

    @styled()
    def figure(self, width: float = PAGE_WIDTH_INCHES) -> Figure:
        """Cautions stand in the figure itself, because a saved figure has no caption."""
        figure = self.draw(width)
        stamps = (
            "Simulated subjects" * any(c.simulated for c in self.of),
            "Not for quoting" * any(bool(c.caution) for c in self.of),
            "Excluded kept" * any(bool(c.kept_excluded) for c in self.of),
        )
        if stamp := " · ".join(filter(None, stamps)):
            figure.supxlabel(stamp, x=0.995, ha="right", fontsize=8, color=VERMILION)
        return figure


def drawings(analysis: Analysis) -> dict[str, Drawing]:
    """By the names of their files: those of several conditions, then each condition's after its number."""
    found = {drawing.name: drawing for drawing in (*_pooled_curves(analysis), *_overviews(analysis))}
    pooled = {number for curve in analysis.across_contexts for number in curve.conditions}
    for number, c in enumerate(analysis.conditions):
        for drawing in condition_drawings(c):
            if drawing.name != "context" or c.by_context or number not in pooled:
                found[f"{number + 1}-{drawing.name}"] = drawing._replace(of=(c,))
    return found


def condition_drawings(c: ConditionResult) -> Iterator[Drawing]:
    if points := forests.estimate_points(c):
        caption = (
            "Estimates with 95% intervals. Lower is better prediction. "
            + (c.caution or "The one in bold is for quoting.")
            + " Triangles are published figures, for other texts and subjects." * bool(forests.comparable(c))
        )
        heading = wording.players(c) + " against models" * bool(c.models)
        yield Drawing("estimates", heading, partial(forests.forest, points, f"Bits per {c.unit}"), caption)
    yield from _of_people(c)
    if c.histogram:
        single = game_named(c.game).bets is Bets.SINGLE_GUESS
        caption = (
            "How often the one guess was right."
            if single
            else "How many symbols took each number of guesses."
        )
        draw = charts.single_guess_figure if single else charts.histogram_figure
        yield Drawing("guesses", "Guesses", partial(draw, c.histogram), caption)
    if curve := c.by_context or curves.single_point(c):
        yield _context("context", "Bits by length of context", c, curve)
    if c.traces and c.traces.subjects:
        yield Drawing("capital", "Capital", partial(curves.capital_figure, c, c.traces), _capital_caption(c))
    if c.calibration:
        subjects = {subject.subject: subject.calibration for subject in c.by_subject if subject.calibration}
        extremes = f" The {charts.MOST_NAMED // 2} boldest and most timid are named." * (
            len(subjects) > charts.MOST_NAMED
        )
        caption = (
            "How often a stake of each size won; a dot's area grows with the number of bets. Then each subject's "
            f"mean stake less the share won, which is {wording.number(c.calibration.overconfidence, '+.2f')} over "
            f"all bets.{extremes}{_first_only(len(subjects))}"
        )
        yield Drawing(
            "calibration", "Calibration", partial(charts.calibration_figure, c.calibration, subjects), caption
        )


def _of_people(c: ConditionResult) -> Iterator[Drawing]:
    name = account_of(c).typical or c.headline
    points = [
        forests.Point(group.value, group.estimates[name], hollow=bool(group.caution))
        for group in c.groups
        if group.value and name in group.estimates and group.estimates[name].bits is not None
    ]
    if len(points) > 1:
        draw = partial(forests.forest, points, f"{label_of(c, name)}, bits per {c.unit}", from_zero=False)
        caption = "Each group, with its 95% interval." + _hollow(points)
        yield Drawing("groups", f"Groups, by {c.grouped_by}", draw, caption)
    if 1 < len(points := forests.score_points(c)) <= forests.MOST_SCORES_DRAWN:
        draw = partial(forests.forest, points, f"Adjusted score, bits per {c.unit}", from_zero=False)
        caption = (
            "Each subject's mean loss, had everyone played the same text, with its 95% interval. Best first."
        )
        yield Drawing("scores", "Adjusted scores", draw, caption)


def _overviews(analysis: Analysis) -> Iterator[Drawing]:
    """A figure for each estimator that the differences between conditions use, so that no figure mixes two."""
    by_axis: defaultdict[str, list[tuple[ConditionResult, forests.Point]]] = defaultdict(list)
    names = wording.short_names(analysis.conditions)
    for number, (c, name) in enumerate(zip(analysis.conditions, names, strict=True), 1):
        estimator = account_of(c).typical or c.headline
        if (estimate := c.estimates.get(estimator)) and estimate.bits is not None:
            point = forests.Point(f"[{number}] {name}", estimate, hollow=bool(c.caution))
            by_axis[f"{label_of(c, estimator)}, bits per {c.unit}"].append((c, point))
    for place, (axis, found) in enumerate(((a, f) for a, f in by_axis.items() if len(f) > 1), 1):
        conditions, points = zip(*found, strict=True)
        caption = (
            f"{axis}, with 95% intervals: the one estimator by which these conditions are compared."
            + _hollow(points)
        )
        name, draw = "overview" + f"-{place}" * (place > 1), partial(forests.forest, points, axis)
        yield Drawing(name, "The conditions side by side", draw, caption, conditions)


def _pooled_curves(analysis: Analysis) -> Iterator[Drawing]:
    for number, pooled in enumerate(analysis.across_contexts, 1):
        conditions = tuple(analysis.conditions[n] for n in pooled.conditions)
        numbers = wording.listed([str(n + 1) for n in pooled.conditions])
        heading = f"Bits by length of context, over conditions {numbers}"
        yield _context(f"contexts-{number}", heading, conditions[0], pooled.curve)._replace(of=conditions)


def _context(name: str, heading: str, c: ConditionResult, curve: ContextCurve) -> Drawing:
    first, *others = curve.bins
    lengths = f"{first.shortest:,}" + f" to {first.longest:,}" * (first.longest > first.shortest)
    sentences = (
        f"The subjects had {lengths} {c.unit}s of context, which gives one point." * (not others),
        f"A typical subject's {account_of(c).loss}, with 95% intervals.",
        "The grey band lies between Shannon's (1951) smoothed bounds." * curves.beside_shannon(c),
        context_limit(c, curve),
        "N is the length plus one." * (curve.limit.bits is not None),
    )
    return Drawing(name, heading, partial(curves.context_figure, c, curve), " ".join(filter(None, sentences)))


def _capital_caption(c: ConditionResult) -> str:
    assert c.traces is not None
    odds = "the house's odds" if c.house else f"fair odds of {c.alphabet_size:,} for one"
    ruined = any(curve.log2_capital[-1] == float("-inf") for curve in c.traces.subjects)
    return (
        f"log₂ of the capital, from a start of 1, at {odds}. "
        f"Then the {'gain' if c.house else 'estimate'} that it gives so far."
        + " Subjects' bets are as staked, and the committee's recalibrated."
        * bool(c.house and c.traces.committees)
        + " Guesses are read as bets." * (c.histogram is not None)
        + " A cross marks ruin." * ruined
        + _first_only(len(c.traces.subjects))
    )


def _hollow(points: Iterable[forests.Point]) -> str:
    return " A hollow point is not for quoting." * any(point.hollow for point in points)


def _first_only(subjects: int) -> str:
    most = charts.MOST_SUBJECTS_DRAWN
    return f" Grey lines show the first {most} of {subjects:,} subjects." if subjects > most else ""
