"""What each estimate is called and means, and the tables of estimates."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.report import wording
from shannon_lab.report.table import BITS, Cell, Name, Row, Table, number, span
from shannon_lab.stats.estimate import Estimate
from shannon_lab.text.display import counted

ALONE, TOGETHER, MODEL, CLASSIC, EXPONENT = "alone", "with_model", "model", "classic", "exponent"
"""The groups of estimates."""
INTERVAL = ("95% interval", ">")

_EXPONENT_PREFIX = "committee_lambda_"
_CONDITION_COLUMNS = (
    *("study", "version", "label", "game", "language", "alphabet", "direction", "context"),
    *("simulated", "subjects", "symbols"),
)
_KINDS = {
    "committee": (ALONE, "Committee", "All subjects' bets pooled"),
    "weighted_committee": (ALONE, "Weighted committee", "All bets weighted by capital"),
    "equal_committee": (ALONE, "Equal committee", "All bets pooled with equal weights"),
    "conditioned": (ALONE, "Conditioned", "A typical subject's guesses as bets"),
    "upper": (ALONE, "Upper bound", "At most this, by guess counts alone"),
    "lower": (ALONE, "Lower bound", "At least this, if subjects were ideal"),
    "average_subject": (ALONE, "Average subject", "The mean of subjects' own estimates"),
    "average_capital": (ALONE, "Average capital", "From the mean capital; rough interval"),
    "best_subject": (ALONE, "Best subject", "Picked after the fact; rough interval"),
    "gambler": (ALONE, "Mean loss", "The subject's own mean loss"),
    "assisted": (TOGETHER, "Assisted", "The committee, helped by the model"),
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


def label_of(name: str) -> str:
    return _kind(name)[1]


def named(c: ConditionResult, *groups: str) -> list[NamedEstimate]:
    """A condition's estimates in the given groups, with the headline first."""
    names = dict.fromkeys(name for name in (c.headline, *_KINDS, *c.estimates) if name in c.estimates)
    found = [NamedEstimate(*_kind(name), name, c.estimates[name], name == c.headline) for name in names]
    found += [NamedEstimate(MODEL, n, "Its loss on the same symbols", n, e) for n, e in c.models.items()]
    return [each for group in groups for each in found if each.group == group]


def model_name(c: ConditionResult, name: str) -> Name:
    """The short form drops a model's folder or publisher, unless two models would then be alike."""
    short = {each: PurePath(each).name or each for each in c.models}
    return Name(short[name] if len(set(short.values())) == len(short) else name, name)


def with_interval(estimate: Estimate, form: str = ".2f") -> tuple[Cell, Cell]:
    return estimate.bits, span(estimate.low, estimate.high, form)


def reasons(estimates: Iterable[tuple[str, Estimate]]) -> list[str]:
    """Why figures or intervals are missing, each reason once with the names that it applies to."""
    names = defaultdict(list)
    for name, estimate in estimates:
        names[estimate.reason].append(name)
    return [f"{', '.join(lacking)}: {reason}" for reason, lacking in names.items() if reason]


def estimates_table(c: ConditionResult) -> Table:
    players = wording.players(c)
    headings: dict[str, str | Name] = {
        ALONE: Name("Simulated" if c.simulated else "People alone", f"{players} alone"),
        TOGETHER: Name("With the model" if c.simulated else "People and model", f"{players} and model"),
        MODEL: "Model alone",
        CLASSIC: "As in the papers",
    }
    shown, rows = named(c, *headings), []
    for group, label, meaning, name, estimate, headline in shown:
        called = model_name(c, name) if group == MODEL else Name(name, label)
        rows.append(Row((called, *with_interval(estimate), meaning), headings[group], headline))
    notes = reasons((each.label, each.estimate) for each in shown)
    if c.assisted_by:
        notes.append(f"The model that assists is {c.assisted_by}.")
    parts = [(each.label.removeprefix("Committee, "), each.estimate) for each in named(c, EXPONENT)]
    if parts and c.subjects > 1:
        notes.append(f"The committee's parts weight subjects by capital^λ:\n{_listed(parts)}.")
    if parts and c.per_distinct_symbol and c.symbols != c.distinct_symbols * c.subjects:
        others = _listed((label_of(name), estimate) for name, estimate in c.per_distinct_symbol.items())
        notes.append(f"A committee counts each distinct symbol once. So counted, the others are:\n{others}.")
    return Table(("Estimate", ("Bits", BITS), INTERVAL, "Meaning"), rows, notes)


def paper_tables(analysis: Analysis) -> list[tuple[str, Table]]:
    """Each condition's caption and table, without the meanings or the estimates that have no figure."""
    tables = []
    for c in analysis.conditions:
        sizes = f"{counted(c.subjects, 'subject')}, {counted(c.symbols, 'symbol')} played"
        caption = f"Entropy in bits per symbol. {wording.title(c)} ({wording.setting(c)}; {sizes})."
        columns, rows = estimates_table(c).parts()
        figures = [row._replace(cells=row.cells[:3]) for row in rows if row.cells[1] is not None]
        tables.append((caption, Table(columns[:3], figures)))
    return tables


def tidy_table(analysis: Analysis) -> Table:
    """A row for every estimate of every condition."""
    rows = []
    for condition, c in enumerate(analysis.conditions, 1):
        for group, _, _, name, e, headline in named(c, ALONE, TOGETHER, MODEL, CLASSIC, EXPONENT):
            figures = (e.bits, e.low, e.high, f"{e.reason} {e.note}".strip())
            rows.append(
                (condition, *(getattr(c, key) for key in _CONDITION_COLUMNS), group, name, headline, *figures)
            )
    return Table(
        ("condition", *_CONDITION_COLUMNS, "group", "estimate", "headline", "bits", "low", "high", "remark"),
        rows,
    )


def _kind(name: str) -> tuple[str, str, str]:
    if name.startswith(_EXPONENT_PREFIX):
        return EXPONENT, f"Committee, λ = {name.removeprefix(_EXPONENT_PREFIX).replace('inf', '∞')}", ""
    return _KINDS.get(name, (ALONE, name, ""))


def _listed(estimates: Iterable[tuple[str, Estimate]]) -> str:
    return ", ".join(f"{name} ({number(estimate.bits, '.3f')})" for name, estimate in estimates)
