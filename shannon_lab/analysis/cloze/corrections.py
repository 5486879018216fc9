"""The experimenter's own rulings on how answers count, from an edited file of answers."""

import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.cloze.answers import Answers, Place
from shannon_lab.analysis.cloze.tally import Corrections
from shannon_lab.text.display import counted
from shannon_lab.text.tables import read_table


class _Ruling(NamedTuple):
    condition: str
    word_index: int | None
    counted_as: str
    line: int


class CorrectionsFile:
    """An empty `item`, `condition` or `word_index` stands for any, and the row that says most goes first."""

    def __init__(self, path: Path, language: str) -> None:
        self._path, self._unused = path, set[int]()
        self._rulings: defaultdict[tuple[str, str], list[_Ruling]] = defaultdict(list)
        for row in read_table(path, ("typed", "counted_as"), language).rows:
            index = row.integer("word_index") if row.text("word_index") else None
            new = _Ruling(row.name("condition", ""), index, row.name("counted_as", "").strip(), row.line)
            rulings = self._rulings[row.name("item", ""), row.name("typed").strip()]
            if (twin := next((old for old in rulings if old[:2] == new[:2]), None)) is None:
                rulings.append(new)
                self._unused.add(row.line)
            elif twin.counted_as != new.counted_as:
                raise row.error(
                    f"line {twin.line} counts the same answer as {twin.counted_as!r}. Keep one of them."
                )

    def of(self, answers: Answers) -> Corrections:
        found: defaultdict[Place, dict[str, str]] = defaultdict(dict)
        strings = [unicodedata.normalize("NFC", typed).strip() for typed in answers.strings]
        for pair in np.unique(answers.place * len(strings) + answers.typed).tolist():
            number, typed = divmod(pair, len(strings))
            place = answers.places[number]
            if ruling := self._ruling(place, place.item, strings[typed]) or self._ruling(
                place, "", strings[typed]
            ):
                found[place][answers.strings[typed]] = ruling.counted_as
                self._unused.discard(ruling.line)
        return found

    def notes(self) -> list[str]:
        """Call it after `of`."""
        if not self._unused:
            return []
        return [
            f"{counted(len(self._unused), 'row')} of {self._path}, from line {min(self._unused)}, matched no answer. "
            "Edit only counted_as, and let the spreadsheet change no item into a date."
        ]

    def _ruling(self, place: Place, item: str, typed: str) -> _Ruling | None:
        fitting = [
            ruling
            for ruling in self._rulings.get((item, typed), ())
            if ruling.condition in ("", place.heading) and ruling.word_index in (None, place.word_index)
        ]
        return max(fitting, key=lambda r: (r.word_index is not None, bool(r.condition)), default=None)
