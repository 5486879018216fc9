"""The dashboard's text, as lines of a given width. Users' text is only ever a cell."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content

from shannon_lab.admin.monitor.overview import Overview, RunningEstimate, SessionStatus, State, SubjectStatus
from shannon_lab.text.display import visible
from shannon_lab.tui.pieces import padded, plain

_MARKS = {
    State.PLAYING: ("▶", "$success"),
    State.IDLE: ("‖", "bold $warning"),
    State.LEFT: ("×", "$secondary"),
    State.DONE: ("✓", "$secondary"),
}
_BAR = 6
_WIDE = 118
Cell = str | tuple[str, str]
"""Text, perhaps with a style."""


class Column(NamedTuple):
    title: str
    width: int
    right: bool = False


def subject_columns(width: int) -> list[Column]:
    """The id and the study have columns where there is room, and the notes take what is left."""
    wide = width >= _WIDE
    air = 2 * wide
    columns = [
        Column("Subject", 20 if wide else 13),
        Column("Id", 8 if wide else 0),
        Column("Study", 18 if wide else 0),
        Column("State", 9 + air),
        Column("Part", 12),
        Column("Progress", _BAR + 5),
        Column("Pace", 4 + air, right=True),
        Column("Bits", 4 + air, right=True),
        Column("Quiet", 5 + air, right=True),
    ]
    return [*columns, Column("Notes", _room(columns, width))]


def heading(columns: Sequence[Column]) -> Content:
    return _line(columns, [(column.title, "bold") for column in columns])


def subject_line(subject: SubjectStatus, columns: Sequence[Column]) -> Content:
    part, (mark, style) = subject.parts[subject.at], _MARKS[subject.state]
    scored = next((p for p in reversed(subject.parts) if p.bits is not None), part)
    place = f"{subject.at + 1}/{len(subject.parts)} " if len(subject.parts) > 1 else ""
    filled = int(_BAR * subject.progress)
    return _line(
        columns,
        [
            subject.name,
            (subject.short_id, "$secondary"),
            subject.study,
            (f"{mark} {subject.state}", style),
            place + ("practice" if part.practice else part.game),
            f"{'━' * filled}{'·' * (_BAR - filled)} {int(100 * subject.progress):3}%",
            _number(scored.pace if part.pace is None else part.pace, ".0f"),
            _number(scored.bits, ".2f"),
            "" if subject.state is State.DONE or subject.quiet_s is None else _duration(subject.quiet_s),
            _notes(subject),
        ],
    )


def about(subject: SubjectStatus) -> str:
    facts = [
        subject.study,
        f"id {subject.short_id}",
        f"list {subject.list_number}" if subject.list_number else "",
    ]
    return _flat(
        " · ".join(filter(None, [subject.name, *(["simulated"] if subject.simulated else []), *facts]))
    )


def part_lines(subject: SubjectStatus, width: int, rows: int) -> list[Content]:
    """As many of the subject's sessions as fit, around the one in play."""
    columns = [
        Column("", 4, True),
        Column("", 32 if width >= _WIDE else 24),
        Column("", 9, True),
        Column("", 10, True),
    ]
    columns.append(Column("", _room(columns, width)))
    first = max(0, min(subject.at - rows // 2, len(subject.parts) - rows))
    return [
        _line(columns, _part_cells(number + 1, part, present=number == subject.at and not part.finished))
        for number, part in list(enumerate(subject.parts))[first : first + rows]
    ]


def estimate_lines(estimates: Sequence[RunningEstimate], width: int, rows: int) -> list[Content]:
    figures = [
        Column("Subjects", 8, True),
        Column("Played", 9, True),
        Column("Bits", 15, True),
        Column("95% interval", 13, True),
    ]
    columns = [Column("Condition", min(_room(figures, width), 60)), *figures]
    shown = estimates if len(estimates) <= rows else estimates[: rows - 1]
    lines = [heading(columns), *(_line(columns, _estimate_cells(running)) for running in shown)]
    if hidden := len(estimates) - len(shown):
        lines.append(Content.styled(f"and {hidden} more in a taller window", "$secondary"))
    return lines


def totals(overview: Overview) -> str:
    states = Counter(subject.state for subject in overview.seats)
    counts = [f"{states[state]:,} {state}" for state in State if states[state] or state is State.PLAYING]
    if suspicious := sum(bool(subject.warnings) for subject in overview.seats):
        counts.append(f"{suspicious:,} suspicious")
    return " · ".join([*counts, f"responses: {overview.responses:,}"])


def _notes(subject: SubjectStatus) -> Cell:
    grounds = {ground for part in subject.parts for ground in part.exclusions}
    labels = ["simulated"] * subject.simulated + ["pilot"] * ("pilot" in grounds)
    notes = ", ".join([*labels, *subject.warnings, *["excluded"] * bool(grounds - {"pilot"})])
    return (f"! {notes}", "bold $error") if subject.warnings else (notes, "$secondary")


def _part_cells(number: int, part: SessionStatus, *, present: bool) -> list[Cell]:
    exclusions = (ground if ground == "pilot" else f"excluded {ground}" for ground in part.exclusions)
    notes = ", ".join([*["practice"] * part.practice, *part.warnings, *exclusions])
    return [
        f"{'▶ ' * present}{number}",
        f"{part.game} on {part.passage}",
        f"{part.played}/{part.length}",
        "" if part.bits is None else f"{part.bits:.2f} bits",
        (notes, "$error" if part.warnings else ""),
    ]


def _estimate_cells(running: RunningEstimate) -> list[Cell]:
    estimate = running.estimate
    return [
        f"{'simulated ' * running.simulated}{running.condition}",
        f"{running.subjects:,}",
        f"{running.symbols:,}",
        (f"{running.name} {_number(estimate.bits, '.2f') or '–'}", "bold"),
        "" if estimate.low is None else f"{estimate.low:.2f} to {estimate.high:.2f}",
    ]


def _line(columns: Sequence[Column], cells: Sequence[Cell]) -> Content:
    pieces = []
    for column, cell in zip(columns, cells, strict=True):
        text, style = (cell, "") if isinstance(cell, str) else cell
        if column.width > 0:
            text = text.rjust(column.width) if column.right else _flat(text)
            pieces.append(padded(plain(text, style), column.width))
    return Content(" ").join(pieces)


def _flat(text: str) -> str:
    return visible(" ".join(text.splitlines()).replace("\t", " "))


def _room(columns: Sequence[Column], width: int) -> int:
    return width - sum(column.width + 1 for column in columns if column.width)


def _number(value: float | None, form: str) -> str:
    return "" if value is None else f"{value:{form}}"


def _duration(seconds: float) -> str:
    for unit, size in (("d", 86_400), ("h", 3600), ("m", 60)):
        if seconds >= size:
            return f"{seconds // size:.0f} {unit}"
    return f"{seconds:.0f} s"
