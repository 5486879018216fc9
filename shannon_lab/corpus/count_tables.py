"""Tables of two columns: each symbol's count, or the number of types with each count."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from shannon_lab.entropy.spectrum import MOST_TOKENS, Spectrum
from shannon_lab.errors import LabError
from shannon_lab.text.tables import Row, read_numbers

_TABLE_SUFFIXES = (".csv", ".tsv")
_TOTAL = re.compile(r"$|\s*(?:grand )?(?:total|sum)", re.IGNORECASE)


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _TABLE_SUFFIXES


def read_counts(path: Path | str, language: str = "en") -> dict[str, int]:
    """Rows of a symbol or word and its count, under any header or none. Rows of one symbol are added up."""
    counts: Counter[str] = Counter()
    for row, count in _numbered(path, ("symbol", "count"), language):
        if "" in counts and not row.cells["symbol"]:
            raise row.error("a second row has no symbol. Fill it in.")
        counts[unicodedata.normalize("NFC", row.cells["symbol"])] += (
            count  # A space may be part of an n-gram.
        )
    if not counts.total():
        raise LabError(f"Every count in {path} is 0. Give at least one above 0.")
    return dict(+counts)


def read_spectrum(path: Path | str, language: str = "en") -> Spectrum:
    """Rows of a count and the number of types seen that often, under any header or none."""
    types: dict[int, int] = {}
    for row, number in _numbered(path, ("count", "types"), language):
        count = row.integer("count")
        if count in types or not count:
            raise row.error(
                f"a spectrum has one row for each count from 1 up, and {count} does not fit. Remove the row."
            )
        types[count] = number
    if not 0 < sum(count * number for count, number in types.items()) <= MOST_TOKENS:
        raise LabError(f"{path} holds no tokens, or more than 10^18. Check its numbers.")
    if 1 not in types and sorted(types.values())[:3] == [1, 2, 3]:
        raise LabError(
            f"The columns of {path} seem to be swapped. Put the count first, then the number of types."
        )
    return Spectrum(*np.array(sorted(pair for pair in types.items() if pair[1])).T)


def _numbered(path: Path | str, columns: tuple[str, str], language: str) -> Iterator[tuple[Row, int]]:
    """Each row with its number, less any row of totals, which would count as the commonest symbol."""
    total = 0
    for place, row in enumerate(read_numbers(Path(path), columns, language)):
        number = row.integer(columns[1])
        if not (number == total and place > 1 and _TOTAL.match(row.cells[columns[0]])):
            total += number
            yield row, number
