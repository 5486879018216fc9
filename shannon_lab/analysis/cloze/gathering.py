"""The answers that norms rest on, read from a database in bulk."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.answers import NOBODY, Answers, Place, answers_in
from shannon_lab.analysis.cloze.copying import evidence_in_words
from shannon_lab.analysis.exclusions import excluded_sessions
from shannon_lab.analysis.flags import flags_are_rare
from shannon_lab.analysis.repeats import already_shown
from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.stats.copying import CONVINCING_NATS
from shannon_lab.stats.intervals import numbered
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import PILOT_RUN
from shannon_lab.store.studies import load_studies
from shannon_lab.store.subjects import Subject
from shannon_lab.store.words import TaskAnswers, WordCounts, numbered_subjects, typed_answers, word_counts
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.display import counted

_NAMES_LISTED = 5


class Gathering:
    """People's answers, or simulated ones where there are no others. Fillers, checks and practice are left out."""

    def __init__(
        self, db: Database, study: str | None, *, keep_excluded: bool = False, keep_pilots: bool = False
    ) -> None:
        self._names = {key: record.name for key, record in load_studies(db).items()}
        self._subjects = numbered_subjects(db)
        grounds = {} if keep_excluded else excluded_sessions(db)
        self._excluded = [
            session for session, own in grounds.items() if not (keep_pilots and own == [PILOT_RUN])
        ]
        self.notes: list[str] = []
        found: list[TaskAnswers | WordCounts] = [*typed_answers(db), *word_counts(db)]
        found = [each for each in found if not each.task.role]
        studies = sorted({self._names[each.study] for each in found})
        if not found:
            raise LabError(
                f"{db.path} holds no cloze answers. Play or import some, or name another with --db."
            )
        if study is not None and study not in studies:
            raise LabError(
                f"{db.path} has no cloze answers in a study {study!r}.{did_you_mean(study, studies)} "
                f"It has: {', '.join(studies)}."
            )
        self._found = [each for each in found if study in (None, self._names[each.study])]
        self.simulated = not any(map(self._has_people, self._found))
        used = sorted({self._names[e.study] for e in self._found if self.simulated or self._has_people(e)})
        if len(used) > 1:
            self.notes.append(f"Pooled the studies {', '.join(used)}. Choose one with --study.")

    def answers(self) -> Iterator[Answers]:
        """Those of each alphabet. Whatever is left out is added to `notes`."""
        by_alphabet: defaultdict[Alphabet, list[TaskAnswers | WordCounts]] = defaultdict(list)
        for each in self._found:
            by_alphabet[each.task.rules.alphabet].append(each)
        for found in by_alphabet.values():
            typed, answers = [each for each in found if isinstance(each, TaskAnswers)], answers_in(found)
            kept = answers.subject == NOBODY
            if typed:
                kept[~kept] = self._kept(typed, answers.places, answers.place[~kept], answers.subject[~kept])
            if kept.any():
                yield answers.only(kept)

    def _has_people(self, found: TaskAnswers | WordCounts) -> bool:
        return isinstance(found, WordCounts) or not all(self._subjects[n].simulated for n in found.subjects)

    def _kept(
        self,
        found: Sequence[TaskAnswers],
        places: Sequence[Place],
        place: NDArray[np.intp],
        subject: NDArray[np.intp],
    ) -> NDArray[np.bool_]:
        session, hit = _column(found, "sessions"), _column(found, "hits")
        conditions: dict[object, int] = {}
        numbers = [conditions.setdefault((each.study, each.task.rules), len(conditions)) for each in found]
        condition = np.repeat(numbers, [len(each.typed) for each in found])
        wanted = np.isin(subject, [n for n, who in self._subjects.items() if who.simulated == self.simulated])
        excluded = wanted & np.isin(session, self._excluded)
        # A subject's first answer stands.
        order, repeated = np.argsort(session, kind="stable"), wanted.copy()
        repeated[order[np.unique(numbered(subject, place)[order], return_index=True)[1]]] = False
        repeated |= wanted & _read_before(found, session)
        flagged = np.zeros(len(place), np.bool_)
        has_truth = np.array([bool(each.unit) for each in places])[place]
        for number in conditions.values():
            if (rows := wanted & ~repeated & has_truth & (condition == number)).any():
                nats = evidence_in_words(
                    subject[rows], session[rows], place[rows], hit[rows] > 0, excluded[rows]
                )
                flagged[rows] = (nats > CONVINCING_NATS) & ~excluded[rows]
                rows &= ~excluded
                flagged[rows] &= flags_are_rare(flagged[rows], session[rows], subject[rows])
        for left_out, why in (
            (~wanted, "by simulated subjects"),
            (excluded, "of excluded sessions and pilots, which --keep-excluded counts"),
            (repeated & ~excluded, "to words that the subject had answered or read before"),
            (flagged, f"that are implausibly good, by {_listed(self._subjects, subject[flagged])}"),
        ):
            if left_out.any():
                self.notes.append(f"Left out {counted(int(left_out.sum()), 'answer')} {why}.")
        kept: NDArray[np.bool_] = wanted & ~excluded & ~repeated & ~flagged
        return kept


def _read_before(found: Sequence[TaskAnswers], session: NDArray[np.intp]) -> NDArray[np.bool_]:
    """For each answer, whether an earlier session had shown its subject the word."""
    read, sizes = np.zeros(len(session), np.bool_), [len(each.typed) for each in found]
    rows = np.flatnonzero(np.repeat([each.in_order for each in found], sizes))
    if len(rows):
        rows, source = rows[np.argsort(session[rows], kind="stable")], np.repeat(range(len(found)), sizes)
        subject, position = (_column(found, name) for name in ("subjects", "positions"))
        sessions = np.split(rows, np.flatnonzero(np.diff(session[rows])) + 1)
        read[rows] = already_shown(
            [(subject[own[0]], found[source[own[0]]].task, position[own]) for own in sessions]
        )
    return read


def _column(found: Sequence[TaskAnswers], name: str) -> NDArray[np.intp]:
    return np.fromiter(chain.from_iterable(getattr(each, name) for each in found), np.intp)


def _listed(subjects: Mapping[int, Subject], numbers: NDArray[np.intp]) -> str:
    names = sorted(subjects[number].name for number in np.unique(numbers).tolist())
    return ", ".join(names[:_NAMES_LISTED]) + (
        f" and {len(names) - _NAMES_LISTED} more" * (len(names) > _NAMES_LISTED)
    )
