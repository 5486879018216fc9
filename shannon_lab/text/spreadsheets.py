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


def guarded_for_joining(text: str) -> str:
    """Guarded only against being run as a formula, so that ids, numbers and words still match another table's."""
    return guarded(text) if _FORMULA.match(text) else text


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
