"""The passages file that goes with a log, and the alphabets that its texts are played in."""

import json
from dataclasses import replace
from pathlib import Path

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.exchange.imports.lineups import LogLineups
from shannon_lab.text.alphabet import Alphabet, alphabet_for, language_code
from shannon_lab.text.folding import check_fit
from shannon_lab.text.items import Variant
from shannon_lab.text.passages import Passage
from shannon_lab.text.spreadsheets import unguarded
from shannon_lab.text.tables import Row, read_table


class LogPassages:
    def __init__(self, path: Path, language: str) -> None:
        self._path, self.lineups = path, LogLineups(path)
        self._passages: dict[str, Passage] = {}
        self._twins: dict[str, list[str]] = {}
        self._lines: dict[str, int] = {}
        self._alphabets: dict[tuple[str, str | None], Alphabet] = {}
        self._fitting: set[tuple[str, Alphabet]] = set()
        self.variants: dict[str, Variant] = {}
        """By name, where an export says that a passage is an item of a sheet."""
        by_name: dict[str, list[Row]] = {}
        for row in read_table(path, ("passage", "text"), language).rows:
            by_name.setdefault(row.name("passage"), []).append(row)
            if row.text("alphabets"):
                self._define_alphabets(row)
        for name, rows in by_name.items():
            self._passages[name], self._lines[name] = _passage(name, rows, language), rows[0].line
            self._twins.setdefault(self._passages[name].hash, []).append(name)
            if rows[0].text("item_columns"):
                self.variants[name] = _variant(rows[0], self._passages[name])

    def twin_number(self, name: str) -> int:
        """Tells apart names that stand for one text."""
        return self._twins[self._named(name).hash].index(name)

    def language_of(self, name: str) -> str:
        return self._named(name).language

    def alphabet(self, language: str, choice: str | None) -> Alphabet:
        """One that the file defines or, failing that, what `--alphabet` would give."""
        key = (language_code(language), choice)
        if key not in self._alphabets:
            text = "".join(p.text for p in self._passages.values() if p.language == key[0])
            whole = text or "".join(p.text for p in self._passages.values())
            self._alphabets[key] = alphabet_for(*key, text=whole)
        return self._alphabets[key]

    def fitting(self, name: str, alphabet: Alphabet) -> Passage:
        passage = self._named(name)
        # One item may be all numbers or names: it was the sheet as a whole that had to fit.
        if name not in self.variants and (name, alphabet) not in self._fitting:
            check_fit(passage.text, alphabet, f"passage {name!r} ({self._path}, line {self._lines[name]})")
            self._fitting.add((name, alphabet))
        return passage

    def _named(self, name: str) -> Passage:
        if name not in self._passages:
            raise LabError(
                f"passage {name!r} is not in {self._path}.{did_you_mean(name, self._passages)} Add it there."
            )
        return self._passages[name]

    def _define_alphabets(self, row: Row) -> None:
        try:
            for key, fields in json.loads(row.text("alphabets")).items():
                alphabet = Alphabet.from_json(json.dumps(fields))
                texts = (
                    alphabet.name,
                    alphabet.language,
                    *alphabet.symbols,
                    *dict(alphabet.replace).values(),
                )
                "".join(texts).encode()
                if len(set(alphabet.symbols)) != len(alphabet) or len(alphabet) < 2:
                    raise ValueError
                self._alphabets[alphabet.language, key] = alphabet
        except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
            raise row.error(
                "alphabets is not as `export` wrote it. Restore the cell, or export again."
            ) from None


def _variant(row: Row, passage: Passage) -> Variant:
    target = (row.integer("target_start"), row.integer("target_stop")) if row.text("target_start") else None
    if target and not target[0] <= target[1] <= len(passage.text):
        raise row.error("the target lies outside the text. Restore the row, or export again.")
    try:
        columns = tuple(json.loads(row.text("item_columns")).items())
        "".join(text for column in columns for text in column).encode()
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise row.error(
            "item_columns is not as `export` wrote it. Restore the cell, or export again."
        ) from None
    return Variant(row.name("item"), row.name("item_condition", ""), passage, target, columns)


def _passage(name: str, rows: list[Row], language: str) -> Passage:
    """A long text may stand in numbered parts, since a spreadsheet's cell holds only so much."""
    parts: dict[int, str] = {}
    for row in rows:
        text = unguarded(row.cells.get("text", ""))
        if parts.setdefault(row.integer("part") if row.text("part") else 1, text).strip() != text.strip():
            raise row.error(f"passage {name!r} stands twice with different texts. Give each its own name.")
    first = rows[0]
    if gap := next((n for n in range(1, len(parts) + 1) if n not in parts), None):
        raise first.error(
            f"passage {name!r} lacks its part {gap}. Number the parts from 1, and give them all."
        )
    source = first.name("source", "") if "source" in first.cells else first.path.name
    provenance = (first.name("title", ""), source, first.name("licence", ""))
    passage = Passage(name, "".join(parts[number] for number in sorted(parts)), language, *provenance)
    if not passage.text:
        raise first.error("text is empty. Fill it in, or delete the row.")
    try:
        return replace(passage, language=language_code(first.text("language", language)))
    except LabError as error:
        raise first.error(str(error)) from None
