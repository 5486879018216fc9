"""The experimenter's own rulings on how answers count, from an edited file of answers."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.cloze.answers import Answers, Place
from shannon_lab.analysis.cloze.tally import Corrections
from shannon_lab.text.display import counted
from shannon_lab.text.item_ids import ItemIds
from shannon_lab.text.tables import read_table


class _Ruling(NamedTuple):
    condition: str
    word_index: int | None
    counted_as: str
    line: int


class CorrectionsFile:
    """An empty `item`, `condition` or `word_index` stands for any, and the row that says most goes first.

    A row in lower case with no `word_index` was written by hand, and holds however the answer was capitalised.
    """

    def __init__(self, path: Path, language: str, items: Iterable[str]) -> None:
        self._name, self._unused, ids = path.name, set[int](), ItemIds(items)
        self._rulings: defaultdict[tuple[str, str], list[_Ruling]] = defaultdict(list)
        for row in read_table(path, ("typed", "counted_as"), language).rows:
            index = row.integer("word_index") if row.text("word_index") else None
            new = _Ruling(row.name("condition", ""), index, row.name("counted_as", "").strip(), row.line)
            item = row.name("item", "")
            rulings = self._rulings[ids.meant_by(item) or item, row.name("typed").strip()]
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
            if ruling := self._ruling(place, strings[typed]):
                found[place][answers.strings[typed]] = ruling.counted_as
                self._unused.discard(ruling.line)
        return found

    def notes(self) -> list[str]:
        """Call it after `of`."""
        if not self._unused:
            return []
        return [
            f"{counted(len(self._unused), 'row')} of {self._name}, from line {min(self._unused)}, matched no answer. "
            "Edit only counted_as, and let the spreadsheet change no item into a date."
        ]

    def _ruling(self, place: Place, typed: str) -> _Ruling | None:
        fitting = [
            ((item, ruling.word_index is not None, bool(ruling.condition), written == typed), ruling)
            for item in (place.item, "")
            for written in {typed, typed.lower()}
            for ruling in self._rulings.get((item, written), ())
            if ruling.condition.casefold() in ("", place.heading.casefold())
            and (ruling.word_index is None or (ruling.word_index == place.word_index and written == typed))
        ]
        return max(fitting)[1] if fitting else None
