"""Reading a cloze log that has a row for each answer, or for each answer with its count."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from shannon_lab.errors import LabError
from shannon_lab.exchange.imports import cells
from shannon_lab.exchange.imports.attributes import SubjectColumns
from shannon_lab.exchange.imports.sessions import subject_uuid
from shannon_lab.exchange.imports.words.questions import Questions
from shannon_lab.games.cloze import LONGEST_ANSWER
from shannon_lab.store.subjects import Subject
from shannon_lab.text.spreadsheets import unguarded
from shannon_lab.text.tables import Row, Sheet

EMPTY, REPEATED = "had no response", "repeated an item that the subject had answered"
REQUIRED = ("item", "response")
MOST_COUNTED = 1_000_000
_KNOWN = (*REQUIRED, "subject", "condition", "word_index", "count", "rt_ms", "simulated", "list")
_WEIGHTY = ("subject", "condition", "count", "simulated")


class Answer(NamedTuple):
    typed: str
    rt_ms: float | None
    line: int


@dataclass
class WordLog:
    """A log that has been checked against its sheet. Answers and counts are by the number of their task."""

    path: Path
    study: str
    questions: Questions
    answers: dict[Subject, dict[int, Answer]] = field(default_factory=dict)
    counts: dict[int, Counter[str]] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_rows(log: WordLog, table: Sheet) -> None:
    columns = table.columns
    cells.refuse_misspelt(log.path, columns, _KNOWN, _WEIGHTY)
    if ("subject" in columns) == ("count" in columns):
        raise LabError(
            f"{log.path}, header: a cloze log has either a column 'subject', with a row for each answer, or a "
            f"column 'count'. This has {'both' if 'count' in columns else 'neither'}. Rename a column."
        )
    (_read_counts if "count" in columns else _read_answers)(log, table)


@lru_cache(maxsize=1 << 16)
def as_typed(cell: str) -> str:
    """An answer as it is stored: one line, with no space at its ends."""
    line = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", unguarded(cell))
    return unicodedata.normalize("NFC", line).strip()[:LONGEST_ANSWER]


def _read_answers(log: WordLog, table: Sheet) -> None:
    facts, timed = SubjectColumns(table.columns, set(_KNOWN) - {"list"}), "rt_ms" in table.columns
    subjects: dict[object, tuple[str, dict[int, Answer]]] = {}
    asked = _Asked(log.questions)
    for row in table.rows:
        cell = row.cells.get
        if not (typed := as_typed(cell("response", ""))):
            log.skipped[EMPTY] += 1
            continue
        if (who := (cell("subject"), cell("simulated"))) not in subjects:
            name, simulated = row.name("subject"), cells.read_truth(row, "simulated")
            subject = Subject(subject_uuid(log.study, name, simulated), name, simulated)
            subjects[who] = subject.uuid, log.answers.setdefault(subject, {})
        uuid, own = subjects[who]
        facts.read(uuid, row)
        answer = Answer(typed, cells.read_rt_ms(row) if timed else None, row.line)
        numbers = asked.in_row(row)
        if numbers[0] in own:
            log.skipped[REPEATED] += 1
        for number in numbers:
            own.setdefault(number, answer)
    log.attributes = facts.attributes()
    log.notes += lookalikes(subject.name for subject in log.answers)


def lookalikes(names: Iterable[str]) -> list[str]:
    """A note on the first two subjects whose names differ only as typing does."""
    spellings: dict[str, str] = {}
    for name in sorted(names):
        first = spellings.setdefault(unicodedata.normalize("NFKC", name).casefold().strip("."), name)
        if first != name:
            return [f"Took {first!r} and {name!r} for two subjects. If they are one, mend the log."]
    return []


def _read_counts(log: WordLog, table: Sheet) -> None:
    asked = _Asked(log.questions)
    for row in table.rows:
        if cells.read_truth(row, "simulated"):
            raise row.error(
                "counts cannot be labelled simulated. Give such answers a row each, with a subject."
            )
        if not (typed := as_typed(row.cells.get("response", ""))):
            log.skipped[EMPTY] += 1
        elif (count := row.integer("count")) > MOST_COUNTED:
            raise row.error(
                f"count is {count:,}, and the limit is {MOST_COUNTED:,}. Give a number of people."
            )
        elif count:
            for number in asked.in_row(row):
                log.counts.setdefault(number, Counter())[typed] += count


class _Asked:
    """Most rows repeat the cells of an earlier one, so each wording is looked up once."""

    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self._known: dict[object, list[int]] = {}

    def in_row(self, row: Row) -> list[int]:
        cell = row.cells.get
        if (key := (cell("item"), cell("condition"), cell("word_index"))) not in self._known:
            self._known[key] = self._questions.named_in(row)
        return self._known[key]
