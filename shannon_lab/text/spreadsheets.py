"""Writing CSV that a spreadsheet and pandas read as it was meant."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:[eE][-+]?\d\d?)?", re.ASCII)
_MISREAD = re.compile(
    r"""'*(?:
        [\s=+\-@＝＋－＠]                                                  # a formula
      | [.,(\#$€£]*\d[\d\s.,:/%()$€£et+-]*(?:[ap]m)?$                      # a number, date or time
      | \d{0,4}[ /-]?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[ /-]?\d[\d ,/-]*$
      | \d{1,2}[ /-]?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}$
      | (?:n/?a|<na>|nan|null|none|true|false|inf|infinity|(?:1\.)?\#[\w/!?\# ]+)$  # missing, or a truth value
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_FORMULA = re.compile(r"'*(?![+-][\d.,]*(?:[eE][+-]?\d+)?\Z)[\s=+\-@＝＋－＠]")


@lru_cache(maxsize=4096)
def guarded(text: str) -> str:
    """Text as a cell: with a leading apostrophe if it would be read as a formula, number, date or gap."""
    return f"'{text}" if _MISREAD.match(text) else text


def joining_cell(value: object) -> object:
    """A plain value as a cell. Text is guarded only against being run as a formula."""
    if isinstance(value, str):
        return guarded(value) if _FORMULA.match(value) else value
    if isinstance(value, float):
        return f"{value + 0.0:.6f}"
    return int(value) if isinstance(value, bool) else value


def column_name(heading: str) -> str:
    """What our readers know a column by."""
    return re.sub(r"[\s-]+", "_", heading.strip().strip('\ufeff"').lower())


def carried_headings(own: Sequence[str], ours: Sequence[str]) -> list[str]:
    """The headings of a sheet's own columns, with `sheet_` before any that the table has already."""
    headings, taken = [], {*map(column_name, own), *ours}
    for heading in own:
        if column_name(heading) in ours:
            while column_name(heading) in taken:
                heading = f"sheet_{heading}"
        headings.append(heading)
    return headings


def unguarded(cell: str) -> str:
    """The inverse of `guarded`. An apostrophe that guards nothing stays."""
    return cell[1:] if cell.startswith("'") and _MISREAD.match(cell, 1) else cell


def write_table(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]], *, for_excel: bool = True
) -> int:
    """Write rows whose text the caller has guarded, and return their number."""
    written = 0
    # Without the byte order mark, Excel would not read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig" if for_excel else "utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        for row in rows:
            writer.writerow(row)
            written += 1
    return written


def write_for_joining(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write plain values so that their ids, numbers and words still match those of the user's own tables."""
    write_table(path, [str(joining_cell(c)) for c in columns], (list(map(joining_cell, row)) for row in rows))
