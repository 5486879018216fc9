"""The one reader of tables, as people and spreadsheets save them: CSV, xlsx, xls and ods."""

import csv
import io
import itertools
import math
import re
import statistics
import unicodedata
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.progress import Track, untracked
from shannon_lab.text.files import MEGABYTE, decoded, read_bytes
from shannon_lab.text.spreadsheets import column_name, unguarded
from shannon_lab.text.workbooks import is_workbook, sheet_lines

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_LIMIT_MB = 1000
TABLE_LIMIT_LINES = 10_000_000  # Memory goes by the row, and 1,000 MB of short ones would take 15 GB.
NUMBERS_LIMIT_MB = 50
_DELIMITERS = ",;\t|"
_NUMBER = re.compile(r"[-+]?\.?\d[\d.,'’ \xa0\u202f]*(?:e[-+]?\d+)?%?", re.IGNORECASE)
# Word lists with tabs are often written with no quoting, so that a quotation mark is part of a word.
_UNCLOSED_QUOTE = re.compile(r'^"[^"\t\n]*\t\d|\d\t"[^"\t\n]*(?:\t|$)', re.MULTILINE)
_MOST_TITLE_LINES = 20
_BLOCK = 1 << 18  # Characters split into lines at once.


@dataclass(slots=True)
class Row:
    """One record, which knows where it stood so that every complaint can say."""

    path: Path
    line: int
    cells: dict[str, str]
    delimiter: str = ","

    def error(self, problem: str) -> LabError:
        return LabError(f"{self.path}, line {self.line}: {problem}")

    def text(self, column: str, default: str = "") -> str:
        return self.cells.get(column, "").strip() or default

    def name(self, column: str, default: str | None = None) -> str:
        """A user's own word for something, composed and without a spreadsheet guard. No default: required."""
        written = self.required(column) if default is None else self.text(column, default)
        return unicodedata.normalize("NFC", unguarded(written))

    def required(self, column: str) -> str:
        if value := self.text(column):
            return value
        raise self.error(f"{column} is empty. Fill it in, or delete the row.")

    def number(self, column: str) -> float:
        """A number with a decimal point or comma, or a percentage."""
        written = self.required(column)
        # A semicolon between cells shows that the comma is a decimal mark.
        if "," in written and self.delimiter != ";" and re.fullmatch(r"[1-9]\d{0,2},\d{3}", written):
            raise self.error(
                f"{column} is {written!r}, which can be read in two ways. Write it with no separators."
            )
        try:
            value = float(written.removesuffix("%").replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(
                f"{column} is {written!r}, which is not a plain number. Write it like 1200 or 0.25."
            )
        return value / 100 if written.endswith("%") else value

    def integer(self, column: str) -> int:
        written = self.required(column)
        if written.isascii() and written.isdigit() and len(written) < 19:
            return int(written)
        # Spreadsheets write 12.0 and 1.2E+1. Three digits after the mark may be thousands.
        with suppress(LabError):
            value = self.number(column)
            if value.is_integer() and 0 <= value < 1e18 and not re.fullmatch(r"\d{1,3}[.,]\d{3}", written):
                return int(value)
        raise self.error(f"{column} is {written!r}. Give a whole number from 0 up, with no separators.")


@dataclass(frozen=True)
class Sheet:
    columns: list[str]
    """Lower case, with `_` for spaces and hyphens."""
    rows: Iterator[Row]
    headings: dict[str, str] = field(default_factory=dict)
    """Each column's name as it was written."""


def read_table(
    path: Path, required: Sequence[str], language: str = "en", *, track: Track = untracked
) -> Sheet:
    """Read the table under the first line that names the `required` columns, whatever its separator."""
    csv.field_size_limit(TABLE_LIMIT_MB * MEGABYTE)  # A whole novel may stand in one cell.
    text = _contents(path, language, TABLE_LIMIT_MB)
    if not text or (isinstance(text, str) and text.isspace()):
        raise LabError(f"{path} is empty. Give a table whose header names {', '.join(required)}.")
    if isinstance(text, dict):
        return _only_sheet(path, text, lambda lines: _under_header(path, lines, required))
    if text.count("\n") > TABLE_LIMIT_LINES:
        raise LabError(f"{path} has more than the limit of {TABLE_LIMIT_LINES:,} lines. Split it by subject.")
    return _under_header(path, _lines(path, text, track), required)


def read_grid(path: Path, marks: Sequence[str], language: str = "en") -> list[tuple[int, list[str]]]:
    """The cells of each row after its line number, from a header that names one of `marks`. Names may repeat.

    There are no rows where there is no such header.
    """
    text = _contents(path, language, TABLE_LIMIT_MB)
    for lines in text.values() if isinstance(text, dict) else [list(io.StringIO(text))]:
        for (start, line), delimiter in itertools.product(enumerate(lines[:_MOST_TITLE_LINES]), _DELIMITERS):
            if len(header := _headings(line, delimiter)) > 1 and set(marks) & set(map(column_name, header)):
                reader = csv.reader(lines[start:], delimiter=delimiter, strict=True)
                try:
                    return [(start + reader.line_num, cells) for cells in reader if "".join(cells).strip()]
                except csv.Error as error:
                    raise LabError(
                        f"{path}, line {start + reader.line_num}: {error}. Check the quotation marks in this row."
                    ) from None
    return []


def _contents(path: Path, language: str, limit_mb: int) -> str | dict[str, list[str]]:
    """A text file's text, or the lines of each sheet of a workbook."""
    data = read_bytes(path, limit_mb)
    return sheet_lines(data, path) if is_workbook(data) else decoded(data, path, language)


def _only_sheet(path: Path, sheets: dict[str, list[str]], read: Callable[[Iterator[str]], Sheet]) -> Sheet:
    """The one sheet that holds the table. To take the first of several would lose the others unnoticed."""
    tables, errors = {}, []
    for name, lines in sheets.items():
        try:
            tables[name] = read(iter(lines))
        except LabError as error:
            errors.append(error)
    if len(tables) > 1:
        raise LabError(
            f"{path} has such a table on several sheets: {', '.join(map(repr, tables))}. "
            "Put the rows on one sheet, or save each sheet as a file."
        )
    if not tables:
        raise errors[0]
    return tables.popitem()[1]


def _under_header(path: Path, lines: Iterator[str], required: Sequence[str]) -> Sheet:
    closest: tuple[int, list[str]] = (1, [])
    for number, line in enumerate(itertools.islice(lines, _MOST_TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            headings = _headings(line, delimiter)
            columns = list(map(column_name, headings))
            if set(required) <= set(columns):
                if twice := next((c for c in columns if c and columns.count(c) > 1), None):
                    raise LabError(f"{path}, line {number}: there are two columns {twice!r}. Remove one.")
                rows = _rows(path, lines, delimiter, columns, number)
                return Sheet(columns, rows, dict(zip(columns, headings, strict=True)))
            closest = max(
                closest, (number, columns), key=lambda c: (len(set(required) & set(c[1])), len(c[1]))
            )
    number, columns = closest
    missing = next(column for column in required if column not in columns)
    near = next((c for c in columns if c not in required and did_you_mean(c, [missing])), None)
    raise LabError(
        f"{path}, line {number}: there is no column {missing!r}"
        + (f" (rename {near!r}?)" if near else "")
        + f". The header must name {', '.join(required)}."
    )


def _lines(path: Path, text: str, track: Track) -> Iterator[str]:
    return itertools.chain.from_iterable(_blocks(text, track, f"Reading {path.name}"))


def _blocks(text: str, track: Track, description: str) -> Iterator[io.StringIO]:
    """Whole lines, a block at a time: one `StringIO` of all would take four bytes a character."""
    start = 0
    for at_least in track(range(_BLOCK, len(text) + _BLOCK, _BLOCK), description):
        if at_least > start:
            stop = text.find("\n", at_least) + 1 or len(text)
            yield io.StringIO(text[start:stop])
            start = stop


def _headings(line: str, delimiter: str) -> list[str]:
    """A workbook's line may hold line breaks, which the wrong delimiter would leave unquoted."""
    cells = next(csv.reader([line.replace("\n", " ")], delimiter=delimiter), [])
    return [cell.strip().strip('\ufeff"') for cell in cells]


def _rows(path: Path, lines: Iterator[str], delimiter: str, columns: list[str], header: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    named = max(i for i, column in enumerate(columns, 1) if column)
    line = header + 1
    try:
        for cells in reader:
            row = Row(path, line, dict(zip(columns, cells, strict=False)), delimiter)
            line = header + reader.line_num + 1
            if len(cells) > named and "".join(cells[named:]).strip():
                raise row.error(
                    f"there are more cells than columns. Quote any cell that holds {delimiter!r}."
                )
            if any(map(str.strip, cells)) and not (
                # Files that were joined end to end repeat the header.
                cells[-1].lower() == columns[-1] and list(map(column_name, cells)) == columns
            ):
                yield row
    except csv.Error as error:
        raise LabError(f"{path}, line {line}: {error}. Check the quotation marks in this row.") from None


def read_numbers(
    path: Path, headings: Container[str], language: str = "en", *, track: Track = untracked
) -> Sheet:
    """Read a table that holds numbers, under any header or none. A column with no name is `column N`.

    A line with one of `headings` is the header. Failing that, it is any line of words just above the first number.
    """
    text = _contents(path, language, NUMBERS_LIMIT_MB) or ""
    if isinstance(text, dict):
        return _only_sheet(path, text, lambda lines: _numbers(path, lines, headings))
    if '"' in text and _UNCLOSED_QUOTE.search(text):
        text = re.sub(r'(?<![^\t\n])"[^\t\n]*', lambda cell: '"' + cell[0].replace('"', '""') + '"', text)
    return _numbers(path, _lines(path, text, track), headings)


def _numbers(path: Path, lines: Iterator[str], headings: Container[str]) -> Sheet:
    head = list(itertools.islice(lines, 2 * _MOST_TITLE_LINES))
    splits = {d: [next(csv.reader([line[:10_000]], delimiter=d), []) for line in head] for d in "\t;|,"}

    def numbered(rows: list[list[str]], width: int) -> list[int]:
        return [n for n, cells in enumerate(rows) if _width(cells) >= width and any(map(is_number, cells))]

    delimiter = max(splits, key=lambda d: (len(numbered(splits[d], 2)), any(row[1:] for row in splits[d])))
    rows = splits[delimiter]
    width = 2 if numbered(rows, 2) else 1
    if not (data := numbered(rows, width)):
        raise LabError(
            f"{path} is not a table of numbers. Give one with a comma, semicolon or tab between its columns."
        )
    worded = [n for n in range(data[-1]) if n not in data and _width(rows[n]) >= width]
    header = next((n for n in worded if any(column_name(cell) in headings for cell in rows[n])), None)
    if header is None or header > data[min(1, len(data) - 1)]:
        # A line between the header and the first number is a faulty row, to be named and not skipped.
        above = [n for n in range(data[0]) if _width(rows[n])][-2:]
        is_parted = len(above) == 2 and above[1] - above[0] > 1
        header = next((n for n in above[is_parted:] if n in worded), None)
    start = data[0] if header is None else header + 1
    names = [] if header is None else [column_name(cell) for cell in rows[header][: _width(rows[header])]]
    usual = statistics.mode(_width(rows[n]) for n in data if n >= start)
    names += [""] * (usual - len(names))
    columns = [name if name and names.count(name) == 1 else f"column {n}" for n, name in enumerate(names, 1)]
    return Sheet(columns, _rows(path, itertools.chain(head[start:], lines), delimiter, columns, start))


def is_number(cell: str) -> bool:
    """Whether a cell is written as a number, even one that `Row.number` would refuse."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def _width(cells: list[str]) -> int:
    return max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)
