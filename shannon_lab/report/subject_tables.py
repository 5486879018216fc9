"""The tables of people: who was left out, each subject, and groups of subjects."""

from collections import Counter
from collections.abc import Iterator

from shannon_lab.analysis.results import ConditionResult, SubjectResult
from shannon_lab.report import wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.report.analysis_tables import differences_table, model_heading, units_column
from shannon_lab.report.estimates import (
    ALONE,
    GAIN,
    INTERVAL,
    TOGETHER,
    grouped_remarks,
    label_of,
    named,
    reasons,
    with_interval,
)
from shannon_lab.report.procedure import ground
from shannon_lab.report.table import BITS, Cell, Name, Paragraph, Row, Table
from shannon_lab.text.display import counted

_NO_ANSWER = "(not given)"
_MOST_NAMED = 4


def left_out(*conditions: ConditionResult) -> Iterator[Paragraph]:
    """Who was left out and why, in a line for each reason."""
    omissions = [(o, (o.kind, ground(c, o.reason))) for c in conditions for o in c.omissions]
    for (kind, reason), sessions in Counter(why for _, why in omissions).items():
        names = list(dict.fromkeys(o.subject for o, why in omissions if why == (kind, reason)))
        yield Paragraph(
            f"Left out, {kind}: {wording.sessions(conditions[0], sessions)} of {_named(names)}: {reason}."
        )
    if not omissions:
        flagged = list(dict.fromkeys(s.subject for c in conditions for s in c.by_subject if s.flagged))
        yield Paragraph("Nobody was left out." + f" Flagged, but kept: {_named(flagged)}." * bool(flagged))


def restated_headline(c: ConditionResult) -> Iterator[Paragraph]:
    for kind, estimates in (("flagged", c.with_flagged), ("excluded", c.with_excluded)):
        if (restated := estimates.get(c.headline)) and restated.bits is not None:
            yield Paragraph(f"With the {kind} sessions, the figure would be {wording.quoted(restated)}.")


def restated_table(c: ConditionResult) -> Table:
    """The estimates with the sessions that were left out put back."""
    rows = []
    for each in named(c, ALONE, TOGETHER, GAIN):
        restated = [e[each.name].bits if each.name in e else "" for e in (c.with_flagged, c.with_excluded)]
        if any(isinstance(bits, float) for bits in restated):
            rows.append((Name(each.name, each.label), each.estimate.bits, *restated))
    return Table(
        ("Estimate", ("As reported", BITS), ("With the flagged", BITS), ("With the excluded", BITS)), rows
    )


def omitted_sessions(c: ConditionResult, most: int, remedy: str) -> Table:
    """A row for each subject and reason, since a subject may have hundreds of short sessions."""
    passages: dict[tuple[str, str], list[str]] = {}
    symbols: Counter[tuple[str, str]] = Counter()
    for o in c.omissions:
        key = o.subject, f"{o.kind.capitalize()}: {ground(c, o.reason)}"
        passages.setdefault(key, []).append(o.passage)
        symbols[key] += o.symbols
    rows = [
        (
            who,
            symbols[who, why],
            ", ".join(own) if len(own) <= _MOST_NAMED else wording.passages(c, len(own)),
            why,
        )
        for (who, why), own in list(passages.items())[:most]
    ]
    return Table(
        ("Subject", units_column(c), "Passages", "Why"), rows, _more(len(passages) - len(rows), remedy)
    )


def subjects_table(c: ConditionResult, most: int | None = None, remedy: str = "") -> Table:
    """Each subject's own estimate and adjusted score beside the first model, which is as much as fits a terminal."""
    if not (shown := c.by_subject[:most]):
        return Table((), [])
    first = next(iter(shown[0].estimates))
    model = next((name for name, loss in shown[0].models.items() if loss.bits is not None), "")
    group_of = {
        name: f"{c.grouped_by}: {group.value or _NO_ANSWER}" for group in c.groups for name in group.members
    }
    # A subject may be in two groups, as when they played in two rounds.
    if sum(len(group.members) for group in c.groups) > len(group_of):
        group_of = {}
    rows, order = [], {heading: place for place, heading in enumerate(group_of.values())}
    for s in sorted(shown, key=lambda s: order.get(group_of.get(s.subject, ""), 0)):
        adjusted: tuple[Cell, Cell] = (s.adjusted.bits, s.adjusted.standard_error) if s.adjusted else ("", "")
        overconfidence = 100 * s.calibration.overconfidence if s.calibration else ""
        beside = s.models[model].bits if model else ""
        cells = (
            _marked(c, s),
            s.symbols,
            *with_interval(s.estimates[first]),
            *adjusted,
            beside,
            overconfidence,
        )
        rows.append(Row(cells, group_of.get(s.subject, "")))
    notes = [
        *reliability(c),
        "Too bold: the mean stake less the share won, in points." * any(bool(s.calibration) for s in shown),
        *reasons((s.subject, e) for s in shown for e in (s.estimates[first], s.adjusted) if e),
        *_more(len(c.by_subject) - len(shown), remedy),
    ]
    figures = (
        (label_of(c, first), ".2f"),
        INTERVAL,
        ("Adjusted", ".2f"),
        ("SE", ".2f"),
        (model_heading(model), ".2f"),
    )
    return Table(("Subject", units_column(c), *figures, ("Too bold", "+.1f")), rows, notes)


def reliability(c: ConditionResult) -> Iterator[str]:
    if (found := c.reliability) is None:
        return
    if not any(s.adjusted for s in c.by_subject):
        yield f"No adjusted scores. {found.reason}"
        return
    yield (
        "Adjusted: the subject's mean loss, had everyone played the same text. Lower is better. "
        "SE is the standard error of its distance from the mean."
    )
    if found.value is None:
        yield f"No reliability. {found.reason}"
    else:
        within = f"95% CI {wording.number(found.low)} to {wording.number(found.high)}"
        yield f"Reliability {found.value:.2f} ({within}): that share of the scores' variance is not chance."
    yield found.note


def groups_table(c: ConditionResult) -> Table:
    """Each group by one estimator throughout, so that the rows can be compared."""
    names = [name for name in dict.fromkeys((account_of(c).typical, c.headline)) if name in c.estimates]
    rows = []
    for group in c.groups:
        found = [group.estimates.get(name) for name in names]
        figures = [
            cell for estimate in found for cell in (with_interval(estimate) if estimate else (None, ""))
        ]
        rows.append((group.value or _NO_ANSWER, group.analysed.subjects, *figures))
    columns = [column for name in names for column in ((label_of(c, name), BITS), INTERVAL)]
    remarks = [(g.value or _NO_ANSWER, g.caution) for g in c.groups if g.caution != c.caution]
    remarks += [
        (g.value or _NO_ANSWER, g.estimates[n].reason) for g in c.groups for n in names if n in g.estimates
    ]
    larger = "A larger committee does better, so compare groups by their difference." * ("committee" in names)
    return Table((c.grouped_by or "", ("Subjects", ","), *columns), rows, [*grouped_remarks(remarks), larger])


def group_differences(c: ConditionResult) -> Table:
    names = [Name(group.value, group.value) for group in c.groups]
    return differences_table("Groups", c.group_differences, names, [c])


def _named(names: list[str]) -> str:
    return wording.listed(names) if len(names) <= _MOST_NAMED else counted(len(names), "subject")


def _marked(c: ConditionResult, s: SubjectResult) -> str:
    excluded = ("excluded, but kept" if c.kept_excluded else "excluded") * bool(s.excluded)
    if excluded and s.adjusted and not c.kept_excluded:
        excluded = "partly excluded"
    marks = ", ".join(filter(None, ("flagged" * bool(s.flagged), excluded)))
    return s.subject + f" ({marks})" * bool(marks)


def _more(unlisted: int, remedy: str) -> list[str]:
    return [f"… and {unlisted:,} more: {remedy} lists them."] if unlisted else []
