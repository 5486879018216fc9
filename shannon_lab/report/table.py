"""Tables and paragraphs as values. `terminal`, `page` and `latex` render them, and so does `Table.write_csv`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from shannon_lab.text.spreadsheets import guarded, write_table

BITS = ".{decimals}f"
"""The format of bits. The renderer chooses the decimals: a terminal shows more than a paper does."""


class Name(NamedTuple):
    """A name in two forms: the short one for a terminal, and the full one for a paper."""

    short: str
    full: str


class Excerpt(NamedTuple):
    """A place in a text, with the text on either side of it."""

    before: str
    marked: str
    after: str


Cell = str | int | float | Name | Excerpt | None
"""`None` is a missing number. Text may stand in a column of numbers."""


class Column(NamedTuple):
    heading: str
    form: str = ""
    """The format of its numbers, such as `,` or `.2f`. A column without one holds text."""


class Row(NamedTuple):
    cells: Sequence[Cell]
    group: str | Name = ""
    """The heading over this row and its neighbours."""
    strong: bool = False
    link: str = ""
    """The part of the page that its first cell leads to."""


@dataclass(frozen=True)
class Table:
    """A plain heading stands for a column of text, and a plain sequence of cells for a row."""

    columns: Sequence[tuple[str, str] | str]
    rows: Sequence[Row | Sequence[Cell]]
    notes: Sequence[str] = ()

    def formatted(self, decimals: int) -> tuple[list[Column], list[Row], list[str]]:
        """What a renderer shows: numbers as text, no column that is blank throughout, and each note once."""
        columns, rows = self.parts()
        kept = [n for n in range(len(columns)) if not rows or any(row.cells[n] != "" for row in rows)]
        forms = {n: columns[n].form.format(decimals=decimals) for n in kept}
        rows = [row._replace(cells=[_formatted(row.cells[n], forms[n]) for n in kept]) for row in rows]
        return [columns[n] for n in kept], rows, [note for note in dict.fromkeys(self.notes) if note]

    def write_csv(self, path: Path) -> None:
        """Numbers are written in full, and text so that a spreadsheet reads it as text."""
        columns, rows = self.parts()
        headings = [guarded(column.heading) for column in columns]
        write_table(path, headings, ([_csv_cell(cell) for cell in row.cells] for row in rows))

    def parts(self) -> tuple[list[Column], list[Row]]:
        columns = [Column(each) if isinstance(each, str) else Column(*each) for each in self.columns]
        return columns, [row if isinstance(row, Row) else Row(row) for row in self.rows]


class Paragraph(NamedTuple):
    text: str
    style: Literal["", "strong", "note", "caution"] = ""


Block = Table | Paragraph


def number(value: float | None, form: str = ".2f") -> str:
    """What rounds to 0 has no sign."""
    if value is None:
        return "–"
    text = format(value, form)
    return text.lstrip("+-") if set(text) <= set("+-0.%") else text


def span(low: float | None, high: float | None, form: str = ".2f") -> str:
    if low is None:
        return ""
    return f"at least {number(low, form)}" if high is None else f"{number(low, form)} to {number(high, form)}"


def full_text(cell: Cell) -> str:
    return cell.full if isinstance(cell, Name) else "".join(cell) if isinstance(cell, Excerpt) else str(cell)


def _formatted(cell: Cell, form: str) -> Cell:
    return cell if isinstance(cell, str | tuple) else number(cell, form)


def _csv_cell(cell: Cell) -> object:
    if isinstance(cell, bool):
        return str(cell).lower()
    return guarded(full_text(cell)) if isinstance(cell, str | tuple) else cell
