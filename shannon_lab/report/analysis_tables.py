"""An analysis as tables and paragraphs. `summary` orders them for a terminal, and the templates for the page."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shannon_lab.analysis.findings import Calibration, Comparison, ContextCurve
from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.report import wording
from shannon_lab.report.estimates import (
    ALONE,
    INTERVAL,
    TOGETHER,
    estimates_table,
    label_of,
    model_name,
    named,
    reasons,
    with_interval,
)
from shannon_lab.report.table import BITS, Block, Cell, Excerpt, Name, Paragraph, Table, number
from shannon_lab.text.display import counted, marked

_SYMBOLS = ("Symbols", ",")
_LONGEST_HEADING = 12


def summary(analysis: Analysis, *, all_subjects: bool) -> Iterator[Block]:
    """What `analyze` prints."""
    for place, c in enumerate(analysis.conditions, 1):
        numbered = f"[{place}] " if len(analysis.conditions) > 1 else ""
        title = "SIMULATED · " * c.simulated + wording.title(c).removesuffix(", simulated")
        yield Paragraph(numbered + title, "strong")
        yield Paragraph(f"{wording.setting(c)}\n{wording.sizes(c)}")
        yield from _headline(c)
        yield from whole_text(c)
        yield estimates_table(c)
        yield from omissions(c)
        yield from (Paragraph(note, "note") for note in c.notes)
        yield models_table(c)
        yield from (disagreements(c, name, most=3) for name in c.model_comparisons)
        if c.by_context:
            yield context_table(c.by_context, "Context")
        if c.calibration:
            yield calibration_table(c.calibration)
        if c.subjects > 1:
            yield subjects_table(c, None if all_subjects else 12, "--all-subjects")
    for pooled in analysis.across_contexts:
        yield context_table(pooled.curve, "Context in " + "".join(f"[{n + 1}]" for n in pooled.conditions))
    yield comparisons_table(analysis.comparisons)


def whole_text(c: ConditionResult) -> Iterator[Paragraph]:
    if (whole := c.whole_text) and whole.estimate.bits is not None:
        yield Paragraph(
            f"For the whole text the figure is {wording.quoted(whole.estimate)}, since “{whole.model}” needs "
            f"{whole.model_on_played:.2f} bits on the symbols played and {whole.model_on_text:.2f} on the whole "
            f"(slope {whole.slope:.2f}, r = {whole.correlation:.2f}). {whole.estimate.note}".strip()
        )


def omissions(c: ConditionResult) -> Iterator[Block]:
    """How many sessions were left out and why, and the estimates with them put back."""
    for (kind, reason), sessions in Counter((o.kind, o.reason) for o in c.omissions).items():
        symbols = counted(
            sum(o.symbols for o in c.omissions if (o.kind, o.reason) == (kind, reason)), "symbol"
        )
        yield Paragraph(f"Left out, {kind}: {counted(sessions, 'session')} ({symbols}): {reason}.")
    rows = []
    for each in named(c, ALONE, TOGETHER):
        restated = [e[each.name].bits if each.name in e else "" for e in (c.with_flagged, c.with_excluded)]
        if any(isinstance(bits, float) for bits in restated):
            rows.append((Name(each.name, each.label), each.estimate.bits, *restated))
    yield Table(
        ("Estimate", ("As reported", BITS), ("With the flagged", BITS), ("With the excluded", BITS)), rows
    )


def omitted_sessions(c: ConditionResult, most: int, remedy: str) -> Table:
    rows = [
        (o.subject, o.passage, o.symbols, f"{o.kind.capitalize()}: {o.reason}") for o in c.omissions[:most]
    ]
    return Table(("Subject", "Passage", _SYMBOLS, "Why"), rows, _more(len(c.omissions) - len(rows), remedy))


def models_table(c: ConditionResult) -> Table:
    """Each model's paired difference from the subjects, and what a reader must know of it."""
    scored = {name: found for name, found in c.model_comparisons.items() if found.loss.bits is not None}
    rows, remarks = [], []
    for name, found in scored.items():
        bounds = f"{number(found.guessing_lower.bits)} to {number(found.guessing_upper.bits)}"
        rows.append((model_name(c, name), *with_interval(found.difference, "+.2f"), bounds))
        for remark in filter(None, (*found.caveats, found.difference.reason, found.guessing_lower.reason)):
            remarks.append(remark if remark.startswith(f"{name} ") else f"{name}: {remark}")
    own = "upper bound" if c.histogram else "mean loss"
    notes = (
        f"Subjects − model: their {own} less its loss, symbol by symbol. Below 0, the subjects did better.",
        "As a guesser: Shannon's lower and upper bounds, had the model played the guessing game.",
    )
    columns = ("Model", ("Subjects − model", f"+{BITS}"), INTERVAL, ("As a guesser", ">"))
    return Table(columns, rows, (*notes, *remarks))


def disagreements(c: ConditionResult, name: str, most: int) -> Table:
    """The places where the subjects beat a model by most, then those where it beat them."""
    found, rows = c.model_comparisons[name], []
    for place in (*found.people_better[:most], *found.model_better[:most][::-1]):
        before, after = ("", place.context) if c.direction == "reverse" else (place.context, "")
        excerpt = Excerpt(before, marked(place.symbol), after)
        better = "subjects" if place.people_bits < place.model_bits else "model"
        rows.append((excerpt, place.passage, place.position, place.people_bits, place.model_bits, better))
    heading = f"Where subjects and {model_name(c, name).short} differ most"
    return Table((heading, "Passage", ("At", ","), ("Subjects", ".1f"), ("Model", ".1f"), "Better"), rows)


def subjects_table(c: ConditionResult, most: int | None, remedy: str) -> Table:
    """Each subject's first two estimates beside the first model, which is as much as fits a terminal."""
    if not (shown := c.by_subject[:most]):
        return Table((), [])
    first, *others = list(shown[0].estimates)[:2]
    scored = [name for name, loss in shown[0].models.items() if loss.bits is not None][:1]
    rows: list[list[Cell]] = []
    for s in shown:
        beside = [*(s.estimates[name].bits for name in others), *(s.models[name].bits for name in scored)]
        overconfidence = 100 * s.calibration.overconfidence if s.calibration else ""
        who = s.subject + " (flagged)" * bool(s.flagged)
        rows.append([who, s.symbols, *with_interval(s.estimates[first]), *beside, overconfidence])
    headings = [*map(label_of, others), *(n if len(n) <= _LONGEST_HEADING else "Model" for n in scored)]
    figures = [(label_of(first), BITS), INTERVAL, *((heading, BITS) for heading in headings)]
    notes = reasons((s.subject, s.estimates[first]) for s in shown) + _more(
        len(c.by_subject) - len(shown), remedy
    )
    return Table(("Subject", _SYMBOLS, *figures, ("Overconfidence", "+.1f")), rows, notes)


def context_table(curve: ContextCurve, heading: str) -> Table:
    rows = []
    for part in curve.bins:
        lengths = f"{part.shortest:,}" + f" to {part.longest:,}" * (part.longest > part.shortest)
        rows.append(
            (lengths, part.symbols, *with_interval(part.upper), part.lower.bits if part.lower else "")
        )
    note = curve.limit.reason
    if curve.limit.bits is not None:
        note = (
            f"Extrapolated to endless context: {wording.quoted(curve.limit, ' bits a symbol')}.\n"
            f"The fit is {curve.scale:.2f}·n^({curve.exponent:.2f} − 1) + {curve.limit.bits:.2f}. It is no bound."
        )
    first = label_of("upper" if curve.bins[0].lower else "gambler")
    return Table(((heading, ">"), _SYMBOLS, (first, BITS), INTERVAL, (label_of("lower"), BITS)), rows, [note])


def calibration_table(calibration: Calibration) -> Table:
    rows = [(part.stake, part.hit_rate, part.bets) for part in calibration.bins]
    note = f"Overconfidence, the mean stake less the share right: {100 * calibration.overconfidence:+.1f} points."
    return Table((("Staked", ".0%"), ("Right", ".0%"), ("Bets", ",")), rows, [note])


def comparisons_table(comparisons: Sequence[Comparison]) -> Table:
    rows = []
    notes = [
        "Each side is the upper bound for guesses, and the mean loss for bets.",
        "Pairing is on subjects, symbols or both. Paired on symbols, only the shared ones count.",
    ]
    for pair in comparisons:
        second, first = ("Reverse ", "forward ") if pair.kind == "direction" else ("", "")
        name = f"{second}[{pair.second + 1}] less {first}[{pair.first + 1}]"
        figures = (pair.second_bits.bits, pair.first_bits.bits, *with_interval(pair.difference, "+.2f"))
        rows.append(
            (name, "both" if len(pair.paired_on) > 1 else "".join(pair.paired_on) or "nothing", *figures)
        )
        notes += [f"{name}: {remark}" for remark in (pair.difference.reason, pair.difference.note) if remark]
    columns = (
        "Conditions",
        "Paired on",
        ("One", BITS),
        ("Other", BITS),
        ("Difference", f"+{BITS}"),
        INTERVAL,
    )
    return Table(columns, rows, notes)


def _headline(c: ConditionResult) -> Iterator[Paragraph]:
    estimate = c.estimates[c.headline]
    if estimate.bits is None:
        yield Paragraph(f"No figure to quote. {estimate.reason}", "strong")
    else:
        yield Paragraph(f"The entropy is at most {wording.quoted(estimate, ' bits a symbol')}.", "strong")
        yield Paragraph(
            c.caution or f"Quote this figure: {c.headline}, from {wording.players(c).lower()} alone."
        )


def _more(unlisted: int, remedy: str) -> list[str]:
    return [f"… and {unlisted:,} more: {remedy} lists them."] if unlisted else []
