"""Tables of each symbol's count, and spectra, which give the number of types with each count."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.corpus.spectrum import MOST_TOKENS, Spectrum
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.text.tables import TABLE_SUFFIXES, Row, is_number, read_numbers

_TOTAL = re.compile(r"$|\s*(?:grand )?(?:total|sum)", re.IGNORECASE)
_TABLE_LINE = re.compile(r"(?=.{0,200}$)(?:.*[\t;,|] ?\d[\d.,%]*[\t;,|]*|\s*\d+[\t;,| ]\S+\s*)")
_FRACTION = re.compile(r"%|^0[.,]0*[1-9]|[.,](?!\d{3}$|0+$)\d+$")  # Three digits may be thousands.
_ROWS_LOOKED_AT = 200
_MOST_TYPES = 10**8
# Column headings of each kind, the most telling first.
_COUNT = ("count", "counts", "frequency", "freq", "occurrences", "times_seen", "times", "tokens", "n", "f")
_SPECTRUM_COUNT = (*_COUNT[:-3], "r", "j", "m", "k", "f")
_TYPES = ("types", "number_of_types", "n_j", "n_r", "t_r", "nr", "vm")
_SYMBOL = ("symbol", "word", "letter", "character", "ngram", "n_gram", "bigram", "trigram")
_PLACE = ("rank", "id", "index", "no", "no.", "#")


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES


def looks_like_table(text: str) -> bool:
    """Whether nearly every line at the start of a text is a row with a count."""
    lines = [line for line in text[:5000].splitlines() if line.strip()][2:-1]
    return len(lines) >= 5 and sum(bool(_TABLE_LINE.fullmatch(line)) for line in lines) > 0.9 * len(lines)


class CountTable:
    """A table of counts or a spectrum, whose columns are told apart by their headings and by what they hold.

    The rows are read once, by one of `counts`, `spectrum` and `sample`.
    """

    def __init__(self, path: Path | str, language: str = "en", track: Track = untracked) -> None:
        self.path = Path(path)
        table = read_numbers(self.path, {*_COUNT, *_TYPES}, language, track=track)
        self._head = list(islice(table.rows, _ROWS_LOOKED_AT))
        self._rows = chain(self._head, table.rows)
        cells = {c: [row.text(c) for row in self._head if row.text(c)] for c in table.columns}
        self._filled = [c for c in table.columns if cells[c]]
        self._numeric = [c for c in self._filled if 2 * sum(map(is_number, cells[c])) >= len(cells[c])]
        self._cells = cells
        self.reading = ""
        """Which columns were used, where there was a choice."""

    @property
    def is_spectrum(self) -> bool | None:
        """`None` for a table of numbers alone whose headings do not say."""
        if self._named(_SYMBOL, self._filled):
            return False
        if (types := self._named(_TYPES, list(self._cells))) and (
            types not in self._filled or (types in self._numeric and len(self._numeric) > 1)
        ):
            return True
        if len(self._numeric) < max(len(self._filled), 2):
            return False
        if len([c for c in self._numeric if c in _SPECTRUM_COUNT]) > 1:
            return True
        return False if self._named(_PLACE, self._filled) else None

    def counts(self, *, of_words: bool = False) -> dict[str, int]:
        """Rows of one symbol are added up. A symbol is all of a row's text, or with `of_words` one column."""
        labels, column = self._count_columns()
        if of_words and (len(labels) != 1 or labels[0] in self._numeric):
            labels = [self._named(_SYMBOL, labels) or self._only([], "the words", "word")]
        if len(self._filled) > 2:
            self.reading = f"symbols in {' and '.join(map(repr, labels))}, with their counts in {column!r}"
        counts: Counter[str] = Counter()
        for row, count in self._numbered(labels, column):
            # A space may be part of an n-gram, so none is trimmed.
            symbol = " ".join([row.cells.get(c, "") for c in labels]) if labels else str(row.line)
            if "\n" in symbol and row.delimiter in symbol:
                raise row.error('a quotation mark runs on into the next rows. Write a lone one as """".')
            if not symbol and "" in counts:
                raise row.error("a second row has no symbol. Fill it in.")
            counts[unicodedata.normalize("NFC", symbol)] += count
        if not counts.total():
            raise LabError(f"Every count in {self.path} is 0. Give at least one above 0.")
        return dict(+counts)

    def spectrum(self) -> Spectrum:
        """The table taken as rows of a count and the number of types seen that often."""
        times, number = self._spectrum_columns()
        self.reading = f"a spectrum, with the times seen in {times!r} and the numbers of types in {number!r}"
        types: dict[int, int] = {}
        for row, many in self._numbered([times], number):
            count = row.integer(times)
            if count in types or not count:
                raise row.error(
                    f"a spectrum has one row for each count from 1 up, and {count} does not fit. Remove the row."
                )
            types[count] = many
        if not 0 < sum(count * many for count, many in types.items()) <= MOST_TOKENS:
            raise LabError(f"{self.path} holds no tokens, or more than 10^18. Check its numbers.")
        return Spectrum(*np.array(sorted(pair for pair in types.items() if pair[1])).T)

    def sample(self, is_spectrum: bool | None = None) -> Sample:
        """The count of every type, from either kind of table."""
        is_told = is_spectrum is not None
        is_spectrum = is_spectrum if is_told else self.is_spectrum
        if is_spectrum is None and any(map(self._counts_up, self._numeric)):
            raise LabError(
                f"{self.path} may hold each symbol's count, or a spectrum: the number of types with each count. "
                "Give --unit counts or --unit spectrum."
            )
        if not is_spectrum:
            return Sample.of_counts(list(self.counts().values()))
        spectrum = self.spectrum()
        if spectrum.seems_cut_short and not is_told:
            raise LabError(
                f"{self.path} is a spectrum that seems to leave off the commonest types, and this needs them all. "
                "Add them, or give --unit spectrum if it is whole."
            )
        if spectrum.total_types > _MOST_TYPES:
            raise LabError(
                f"{self.path} has more than the limit of {_MOST_TYPES:,} types. Check its numbers."
            )
        return Sample(np.repeat(spectrum.counts, spectrum.types))

    def _count_columns(self) -> tuple[list[str], str]:
        numbers = self._whole([c for c in self._numeric if c not in _SYMBOL])
        if len(numbers) == len(self._filled) == 2:
            numbers = [self._named(_COUNT, numbers) or numbers[1]]
        column = self._named(_COUNT, numbers) or self._only(numbers, "the counts", "count")
        labels = [c for c in self._filled if c in _SYMBOL or c not in self._numeric]
        return labels or [c for c in self._cells if c != column][:1], column

    def _spectrum_columns(self) -> tuple[str, str]:
        if len(self._numeric) < 2:
            raise LabError(f"{self.path} is no spectrum. Give two columns of numbers, count and types.")
        number = self._named(_TYPES, self._numeric)
        others = self._whole([c for c in self._numeric if c != number])
        times = max(others, key=lambda c: (self._counts_up(c), c in _SPECTRUM_COUNT, c not in _PLACE))
        if number:
            return self._named(_SPECTRUM_COUNT, others) or times, number
        rest = [c for c in self._numeric if c != times]
        return times, self._only(self._whole(rest), "the numbers of types", "types")

    def _only(self, columns: list[str], what: str, heading: str) -> str:
        columns = [c for c in columns if not self._is_place(c)] or columns
        if len(columns) != 1:
            raise LabError(f"Cannot tell which column of {self.path} holds {what}. Head it {heading!r}.")
        return columns[0]

    def _whole(self, columns: list[str]) -> list[str]:
        """The columns without fractions. If there is none, all of them, so that a row's error names the fault."""
        return [c for c in columns if not any(map(_FRACTION.search, self._cells[c]))] or columns

    def _is_place(self, column: str) -> bool:
        numbers = [cell for cell in self._cells[column] if is_number(cell)]
        runs = (list(map(str, range(first, first + len(numbers)))) for first in (0, 1))
        return column in _PLACE or numbers in runs

    def _counts_up(self, column: str) -> bool:
        """Whether a column could be a spectrum's times seen: all different, with 1 and 2 among them."""
        cells = [cell.removesuffix(".0") for cell in self._cells[column]]
        return len(set(cells)) == len(cells) and "0" not in cells and {"1", "2"} <= set(cells)

    @staticmethod
    def _named(headings: tuple[str, ...], columns: list[str]) -> str | None:
        return next((heading for heading in headings if heading in columns), None)

    def _numbered(self, labels: list[str], column: str) -> Iterator[tuple[Row, int]]:
        """Each row with its number, less any row of totals, which would count as the commonest symbol."""
        total = 0
        for place, row in enumerate(self._rows):
            number = row.integer(column)
            is_sum = number == total and place > 1
            if not (is_sum and labels and _TOTAL.match(row.cells.get(labels[0], ""))):
                total += number
                yield row, number


def read_counts(path: Path | str, language: str = "en") -> dict[str, int]:
    r"""A CSV table of symbols or words and their counts, under any header or none.

    Returns
    -------
    dict[str, int]
        Each symbol's or word's count.

    Examples
    --------
    >>> _ = Path("counts.csv").write_text("word,count\nthe,5\ncat,2\n")
    >>> lab.read_counts("counts.csv")
    {'the': 5, 'cat': 2}
    """
    table = CountTable(path, language)
    if table.is_spectrum:
        raise LabError(f"{path} is a spectrum, not a table of counts. Use read_spectrum.")
    return table.counts()


def read_spectrum(path: Path | str, language: str = "en") -> Spectrum:
    r"""A CSV table of counts and the number of types seen that often, under any header or none.

    Returns
    -------
    Spectrum
        For `predict_vocabulary`.

    Examples
    --------
    >>> _ = Path("spectrum.csv").write_text("count,types\n1,10\n2,4\n")
    >>> lab.read_spectrum("spectrum.csv").total_tokens
    18
    """
    return CountTable(path, language).spectrum()
