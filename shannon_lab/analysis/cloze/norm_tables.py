"""Norms as rows, and as files that join to the experimenter's sheet."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from shannon_lab.result import Abridged
from shannon_lab.text.frames import with_numbers
from shannon_lab.text.spreadsheets import (
    carried_headings,
    guarded,
    joining_cell,
    write_for_joining,
    write_table,
)
from shannon_lab.whole_files import whole_files

if TYPE_CHECKING:
    from pandas import DataFrame


class WordNorm(NamedTuple):
    """The norms of one word that was asked. What needs a true word is `None` where there is none."""

    item: str
    condition: str
    word_index: int
    word: str
    is_target: bool
    n: int
    hits: int | None
    cloze: float | None
    cloze_low: float | None
    cloze_high: float | None
    cloze_as_typed: float | None
    modal_answer: str
    constraint: float | None
    answer_entropy: float | None
    human_bits: float | None
    model_bits: float | None
    columns: dict[str, str]
    """The sheet's own."""


class CountedAnswer(NamedTuple):
    """One answer as typed to one word, and what became of it."""

    item: str
    condition: str
    word_index: int
    typed: str
    counted_as: str
    """Empty for an answer that does not count."""
    count: int  # type: ignore[assignment]
    reason: str


_FIGURES = WordNorm._fields[:-1]


@dataclass(frozen=True)
class Norms(Abridged):
    """What `norms` finds. `notes` say what was left out, and what a reader must know."""

    words: list[WordNorm]
    answers: list[CountedAnswer]
    model: str | None
    simulated: bool
    notes: list[str]

    def write(self, words: Path | str, answers: Path | str | None = None) -> None:
        """Write the table of words as CSV, and that of answers if it is given a name."""
        with whole_files([Path(path) for path in (words, answers) if path]) as drafts:
            write_for_joining(drafts[Path(words)], self._headings(), self._rows())
            if answers:
                label = ["simulated"] * self.simulated
                rows = ([*_answer_cells(answer), *[1] * self.simulated] for answer in self.answers)
                write_table(drafts[Path(answers)], [*CountedAnswer._fields, *label], rows)

    def to_frame(self) -> "DataFrame":
        """The table of words as a pandas data frame. Its ids and the sheet's own columns join to the sheet."""
        import pandas

        frame = pandas.DataFrame(self._rows(), columns=self._headings())
        return with_numbers(frame, ["item", "condition", *frame.columns[len(_FIGURES) :]])

    def _own_columns(self) -> list[str]:
        return list(dict.fromkeys(column for word in self.words for column in word.columns))

    def _headings(self) -> list[str]:
        label = ["simulated"] * self.simulated
        return [*_FIGURES, *carried_headings(self._own_columns(), (*_FIGURES, *label)), *label]

    def _rows(self) -> Iterator[list[object]]:
        own = self._own_columns()
        for word in self.words:
            yield [*word[:-1], *(word.columns.get(column, "") for column in own), *[True] * self.simulated]


def _answer_cells(answer: CountedAnswer) -> list[object]:
    """This file goes through a spreadsheet and comes back, so nothing typed may turn into a number or a date."""
    item, condition, word_index, typed, counted_as, count, reason = answer
    return [
        *map(joining_cell, (item, condition)),
        word_index,
        guarded(typed),
        guarded(counted_as),
        count,
        reason,
    ]
