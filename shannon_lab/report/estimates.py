"""What each estimate is called and means, and the tables of estimates."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from shannon_lab.analysis.results import Analysis, ConditionResult, Group
from shannon_lab.report import wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.report.table import BITS, Cell, Name, Row, Table, number, span
from shannon_lab.stats.estimate import Estimate

ALONE, TOGETHER, MODEL, CLASSIC, EXPONENT = "alone", "with_model", "model", "classic", "exponent"
GAIN = "gain"
"""The groups of estimates."""
INTERVAL = ("95% interval", ">")

_EXPONENT_PREFIX = "committee_lambda_"
_CONDITION_COLUMNS = (
    *("study", "version", "label", "game", "language", "alphabet", "direction", "context"),
    *("simulated", "subjects", "symbols"),
)
_FIGURE_COLUMNS = (
    *("group", "estimate", "headline", "bits", "low", "high", "remark", "unit", "quotable", "caution"),
    *("subjects_analysed", "symbols_analysed", "added", "added_low", "added_high"),
)
_KINDS = {
    "committee": (ALONE, "Committee", "All subjects' bets pooled"),
    "weighted_committee": (ALONE, "Weighted committee", "Pooled as Cover and King did"),
    "equal_committee": (ALONE, "Equal committee", "All bets pooled with equal weights"),
    "conditioned": (ALONE, "Conditioned", "A typical subject's guesses as bets"),
    "upper": (ALONE, "Upper bound", "At most this, by guess counts alone"),
    "lower": (ALONE, "Lower bound", "At least this, for ideal subjects"),
    "average_subject": (ALONE, "Average subject", "The mean of subjects' own estimates"),
    "average_capital": (ALONE, "Average capital", "From mean capital; rough interval"),
    "best_subject": (ALONE, "Best subject", "Picked afterwards; rough interval"),
    "gambler": (ALONE, "Mean loss", "The subject's own mean loss"),
    "assisted": (TOGETHER, "Assisted", "The committee, helped by the model"),
    "gain": (GAIN, "Gain", "A typical subject's, recalibrated"),
    "raw_gain": (GAIN, "Raw gain", "The same, as staked"),
    "committee_gain": (GAIN, "Committee's gain", "Bets on the same candidates pooled"),
    "classic_upper": (CLASSIC, "Classic upper bound", "Shannon's upper formula; runs low"),
    "classic_lower": (CLASSIC, "Classic lower bound", "Shannon's lower formula; runs low"),
}
"""Each estimate's group, label and meaning, in the order of the tables."""


class NamedEstimate(NamedTuple):
    group: str
    label: str
    meaning: str
    name: str
    """Its key in the JSON."""
    estimate: Estimate
    headline: bool = False


def label_of(c: ConditionResult, name: str) -> str:
    return _kind(c, name)[1]


def named(c: ConditionResult, *groups: str, of: Group | None = None) -> list[NamedEstimate]:
    """The estimates in the given groups, with the headline first: of a condition, or `of` some of its subjects."""
    own = of or c
    names = dict.fromkeys(name for name in (own.headline, *_KINDS, *own.estimates) if name in own.estimates)
    found = [NamedEstimate(*_kind(c, n), n, own.estimates[n], n == own.headline) for n in names]
    found += [NamedEstimate(MODEL, n, f"Its loss on the same {c.unit}s", n, e) for n, e in own.models.items()]
    return [each for group in groups for each in found if each.group == group]


def model_name(c: ConditionResult, name: str) -> Name:
    """The short form drops a model's folder or publisher, unless two models would then be alike."""
    short = {each: PurePath(each).name or each for each in c.models}
    return Name(short[name] if len(set(short.values())) == len(short) else name, name)


def with_interval(estimate: Estimate, form: str = ".2f") -> tuple[Cell, Cell]:
    return estimate.bits, span(estimate.low, estimate.high, form)


def reasons(estimates: Iterable[tuple[str, Estimate]]) -> list[str]:
    """Why figures or intervals are missing, each reason once with the names that it applies to."""
    return grouped_remarks((name, estimate.reason) for name, estimate in estimates)


def grouped_remarks(remarks: Iterable[tuple[str, str]], most: int = 12) -> list[str]:
    """Each remark once, after the names that it applies to."""
    names = defaultdict(list)
    for name, remark in dict.fromkeys(remarks):
        names[remark].append(name)
    return [
        f"{', '.join(own[:most])}{f' and {len(own) - most:,} more' * (len(own) > most)}: {remark}"
        for remark, own in names.items()
        if remark
    ]


def estimates_table(c: ConditionResult, *, brief: bool = False) -> Table:
    """The headline is in bold only where it may be quoted."""
    players = wording.players(c)
    headings: dict[str, str | Name] = {
        ALONE: Name("Simulated" if c.simulated else "People alone", f"{players} alone"),
        TOGETHER: Name("With the model" if c.simulated else "People and model", f"{players} and model"),
        MODEL: "Model alone",
        GAIN: "Won from the model",
        CLASSIC: "As in the papers",
    }
    shown, rows = named(c, *headings) if c.analysed.symbols else [], []
    if brief:
        wanted = (c.headline, *account_of(c).brief)
        shown = [e for e in shown if e.group == MODEL or (e.name in wanted and e.estimate.bits is not None)]
    for group, label, meaning, name, estimate, headline in shown:
        called = model_name(c, name) if group == MODEL else Name(name, label)
        rows.append(
            Row((called, *with_interval(estimate), meaning), headings[group], headline and not c.caution)
        )
    notes = reasons((each.label, each.estimate) for each in shown)
    if c.assisted_by and len(c.models) > 1:
        notes.append(f"The model that assists is {c.assisted_by}.")
    return Table(
        ("Estimate", ("Bits", BITS), INTERVAL, "Meaning"), rows, notes + ([] if brief else _asides(c))
    )


def tidy_table(analysis: Analysis) -> Table:
    """A row for every estimate of every condition. A model's row also has what the people add to it."""
    rows = [
        (number, *(getattr(c, key) for key in _CONDITION_COLUMNS), *figures)
        for number, c in enumerate(analysis.conditions, 1)
        for figures in _tidy_figures(c, None)
    ]
    return Table(("condition", *_CONDITION_COLUMNS, *_FIGURE_COLUMNS), rows)


def tidy_groups(analysis: Analysis) -> Table:
    """The same for each group of subjects."""
    rows = [
        (number, c.grouped_by, group.value, group.subjects, *figures)
        for number, c in enumerate(analysis.conditions, 1)
        for group in c.groups
        for figures in _tidy_figures(c, group)
    ]
    return Table(("condition", "key", "value", "subjects", *_FIGURE_COLUMNS), rows)


def _tidy_figures(c: ConditionResult, of: Group | None) -> list[tuple[Cell, ...]]:
    own, rows = of or c, list[tuple[Cell, ...]]()
    for group, _, _, name, e, headline in named(c, ALONE, TOGETHER, MODEL, GAIN, CLASSIC, EXPONENT, of=of):
        added = own.added.get(name, Estimate(None)) if group == MODEL else Estimate(None)
        figures = (group, name, headline, e.bits, e.low, e.high, f"{e.reason} {e.note}".strip(), c.unit)
        standing = (headline and not own.caution, own.caution, own.analysed.subjects, own.analysed.symbols)
        rows.append((*figures, *standing, added.bits, added.low, added.high))
    return rows


def _asides(c: ConditionResult) -> list[str]:
    """How the committee was made, and what must be allowed for in setting it beside the rest."""
    notes = [f"Committee: {c.guard.note}"] if c.guard and c.guard.note else []
    parts = [(each.label.removeprefix("Committee, "), each.estimate) for each in named(c, EXPONENT)]
    if parts and c.analysed.subjects > 1:
        notes.append(f"The weighted committee's parts weight subjects by capital^λ:\n{_listed(parts)}.")
    if parts and c.per_distinct_symbol and c.analysed.symbols != c.distinct_symbols * c.analysed.subjects:
        others = _listed((label_of(c, name), estimate) for name, estimate in c.per_distinct_symbol.items())
        notes.append(
            f"A committee counts each distinct {c.unit} once. So counted, the others are:\n{others}."
        )
    return notes


def _kind(c: ConditionResult, name: str) -> tuple[str, str, str]:
    if name.startswith(_EXPONENT_PREFIX):
        return EXPONENT, f"Committee, λ = {name.removeprefix(_EXPONENT_PREFIX).replace('inf', '∞')}", ""
    group, label, meaning = _KINDS.get(name, (ALONE, name, ""))
    account = account_of(c)
    return TOGETHER if name in account.with_model else group, *account.labels.get(name, (label, meaning))


def _listed(estimates: Iterable[tuple[str, Estimate]]) -> str:
    return ", ".join(f"{name} ({number(estimate.bits, '.3f')})" for name, estimate in estimates)
