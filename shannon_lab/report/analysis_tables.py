"""The tables of conditions, models and contexts. `summary` and the templates put them in order."""

from collections.abc import Iterator, Sequence

from shannon_lab.analysis.findings import Calibration, Comparison, ContextCurve
from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.report import wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.report.estimates import INTERVAL, grouped_remarks, label_of, model_name, with_interval
from shannon_lab.report.table import BITS, Excerpt, Name, Paragraph, Row, Table, number
from shannon_lab.text.display import counted, marked

_LONGEST_HEADING = 12


def units_column(c: ConditionResult) -> tuple[str, str]:
    return f"{c.unit.capitalize()}s", ","


def model_heading(name: str) -> str:
    return name if len(name) <= _LONGEST_HEADING else "Model"


def scope(analysis: Analysis) -> Iterator[Paragraph]:
    """What the analysis as a whole keeps or leaves out."""
    if analysis.keep_excluded:
        kept = counted(sum(c.kept_excluded for c in analysis.conditions), "session")
        yield Paragraph(
            f"Excluded sessions and pilots are kept in these figures (--keep-excluded): {kept}.", "caution"
        )
    if analysis.pilot_sessions:
        pilots = counted(analysis.pilot_sessions, "pilot session")
        yield Paragraph(
            f"Left out: {pilots}. --keep-excluded shows them, as conditions of their own.", "note"
        )


def overview_table(analysis: Analysis) -> Table:
    """Each condition's headline beside the first model, with the caution that goes with it."""
    conditions, rows = analysis.conditions, []
    mixed, model = len({c.unit for c in conditions}) > 1, next(iter(conditions[0].models), "")
    for place, (c, name) in enumerate(zip(conditions, wording.short_names(conditions), strict=True), 1):
        estimate = Name(c.headline, label_of(c, c.headline))
        figures = (*with_interval(c.estimates[c.headline]), c.models[model].bits if model in c.models else "")
        called = f"[{place}] {name}" + f" (bits a {c.unit})" * mixed
        cells = (called, c.analysed.subjects, estimate, *figures, "no" if c.caution else "yes")
        rows.append(Row(cells, link=f"condition-{place}"))
    notes = grouped_remarks((f"[{place}]", c.caution) for place, c in enumerate(conditions, 1))
    if len({c.caution for c in conditions}) == 1:
        notes = [conditions[0].caution]
    bits = (("Bits", BITS), INTERVAL, (model_heading(model), BITS))
    return Table(("Condition", ("Subjects", ","), "Estimate", *bits, ("Quote", ">")), rows, notes)


def added(c: ConditionResult) -> Iterator[Paragraph]:
    """What the people add to each model."""
    for name, estimate in c.added.items():
        if estimate.bits is not None:
            yield Paragraph(account_of(c).added(name))


def added_in_each(analysis: Analysis) -> Iterator[Paragraph]:
    """What the people add to each model. Of more than two conditions, one sentence covers all."""
    if len(analysis.conditions) <= 2:
        for place, c in enumerate(analysis.conditions, 1):
            yield from (Paragraph(f"[{place}] {each.text}") for each in added(c))
        return
    for model in dict.fromkeys(name for c in analysis.conditions for name in c.added):
        found = [(f"[{n}]", c.added[model]) for n, c in enumerate(analysis.conditions, 1) if model in c.added]
        figures = [
            f"{wording.number(e.bits)} in {name}" + f" ({wording.interval(e)})" * (e.low is not None)
            for name, e in found
            if e.bits is not None
        ]
        clear = [name for name, e in found if e.low is not None and e.low > 0]
        verdict = f"more than chance in {wording.listed(clear)}" if clear else "nowhere more than chance"
        if figures:
            yield Paragraph(
                f"The bits that the subjects add to “{model}” are {wording.listed(figures)}: {verdict}."
            )


def model_caveats(c: ConditionResult) -> list[str]:
    return [
        remark if remark.startswith(f"{name} ") else f"{name}: {remark}"
        for name, loss in c.models.items()
        for remark in (c.model_comparisons[name].caveats if name in c.model_comparisons else [loss.note])
        if remark
    ]


def whole_text(c: ConditionResult) -> Iterator[Paragraph]:
    if (whole := c.whole_text) and whole.estimate.bits is not None:
        yield Paragraph(
            f"For the whole text the figure is {wording.quoted(whole.estimate)}, since “{whole.model}” needs "
            f"{number(whole.model_on_played)} bits on the {c.unit}s played and {number(whole.model_on_text)} on the "
            f"whole (slope {wording.number(whole.slope)}, r = {wording.number(whole.correlation)}). "
            f"{whole.estimate.reason} {whole.estimate.note}".strip()
        )


def models_table(c: ConditionResult) -> Table:
    """Each model's paired difference from one subject alone."""
    scored = {name: found for name, found in c.model_comparisons.items() if found.loss.bits is not None}
    rows, remarks = [], []
    for name, found in scored.items():
        bounds = f"{number(found.guessing_lower.bits)} to {number(found.guessing_upper.bits)}"
        as_guesser = bounds * (found.guessing_upper.bits is not None)
        rows.append((model_name(c, name), *with_interval(found.difference, "+.2f"), as_guesser))
        remarks += [
            f"{name}: {remark}" for remark in (found.difference.reason, found.guessing_lower.reason) if remark
        ]
    notes = (
        f"One subject − model: a typical subject's {account_of(c).loss} less the model's loss. Above 0, the model "
        "beats one subject alone, though the subjects together may still add to it.",
        "As a guesser: Shannon's lower and upper bounds, had the model played the guessing game."
        * any(row[-1] for row in rows),
    )
    columns = ("Model", ("One subject − model", f"+{BITS}"), INTERVAL, ("As a guesser", ">"))
    return Table(columns, rows, (*notes, *remarks))


def disagreements(c: ConditionResult, name: str, most: int) -> Table:
    """The places where the subjects beat a model by most, then those where it beat them."""
    found, rows = c.model_comparisons[name], []
    for better, places in (("The subjects", found.people_better), ("The model", found.model_better)):
        for place in places[:most]:
            before, after = ("", place.context) if c.direction == "reverse" else (place.context, "")
            excerpt = Excerpt(before, marked(place.symbol), after)
            cells = (excerpt, place.passage, place.position, place.people_bits, place.model_bits)
            rows.append(Row(cells, f"{better} did better"))
    heading = f"Where subjects and {model_name(c, name).short} differ most"
    return Table((heading, "Passage", ("At", ","), (pooled_as(c), ".1f"), ("Model", ".1f")), rows)


def pooled_as(c: ConditionResult) -> str:
    """Whose the people's loss on one place is."""
    return "Committee" if c.headline == "committee" else "Subjects"


def context_table(c: ConditionResult, curve: ContextCurve, *, fit: bool = True) -> Table:
    """`c` is the curve's condition, or one of them."""
    rows = []
    for part in curve.bins:
        lengths = f"{part.shortest:,}" + f" to {part.longest:,}" * (part.longest > part.shortest)
        beside = [estimate.bits if estimate else "" for estimate in (part.lower, part.model)]
        rows.append((lengths, part.symbols, *with_interval(part.upper), *beside))
    model = model_heading(next(iter(c.models), ""))
    figures = ((account_of(c).loss.capitalize(), BITS), INTERVAL, (label_of(c, "lower"), BITS), (model, BITS))
    return Table((("Context", ">"), units_column(c), *figures), rows, [context_limit(c, curve)] * fit)


def context_limit(c: ConditionResult, curve: ContextCurve) -> str:
    if curve.limit.bits is None:
        return curve.limit.reason
    fit = f"{number(curve.scale)}·N^({wording.number(curve.exponent)} − 1) + {number(curve.limit.bits)}"
    limit = wording.quoted(curve.limit, f" bits a {c.unit}")
    return f"Extrapolated to endless context: {limit}, by the fit {fit}. {curve.limit.note}"


def calibration_table(calibration: Calibration) -> Table:
    rows = [(part.stake, part.hit_rate, part.bets) for part in calibration.bins]
    points = wording.number(100 * calibration.overconfidence, "+.1f")
    note = f"Overconfidence, the mean stake less the share right: {points} points."
    return Table((("Staked", ".0%"), ("Right", ".0%"), ("Bets", ",")), rows, [note])


def comparisons_table(analysis: Analysis) -> Table:
    conditions = analysis.conditions
    names = [Name(f"[{n}]", f"[{n}] {name}") for n, name in enumerate(wording.short_names(conditions), 1)]
    compared = [conditions[number] for pair in analysis.comparisons for number in (pair.first, pair.second)]
    return differences_table("Conditions", analysis.comparisons, names, compared)


def differences_table(
    heading: str, pairs: Sequence[Comparison], names: Sequence[Name], conditions: Sequence[ConditionResult]
) -> Table:
    """`names` has one for each index that the pairs use, and `conditions` are those that take part."""
    rows, remarks = [], []
    for pair in pairs:
        name = Name(*(f"{b} less {a}" for a, b in zip(names[pair.first], names[pair.second], strict=True)))
        if pair.kind == "direction":
            name = name._replace(
                short=f"Reverse {names[pair.second].short} less forward {names[pair.first].short}"
            )
        shared = [f"{conditions[0].unit}s" if what == "symbols" else what for what in pair.paired_on]
        figures = (pair.second_bits.bits, pair.first_bits.bits, *with_interval(pair.difference, "+.2f"))
        rows.append((name, *figures, "both" if len(shared) > 1 else "".join(shared) or "nothing"))
        remarks += [(name.short, remark) for remark in (pair.difference.reason, pair.difference.note)]
    losses = wording.listed(list(dict.fromkeys(account_of(c).loss for c in conditions)), "or")
    note = f"Each side: a typical subject's {losses}, on shared text where paired."
    columns = (heading, ("One", BITS), ("Other", BITS), ("Difference", f"+{BITS}"), INTERVAL, "Paired on")
    return Table(columns, rows, [note, *grouped_remarks(remarks)])
