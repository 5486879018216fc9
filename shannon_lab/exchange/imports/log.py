"""Importing a log: every row goes through the rules of play, and then all of it is stored or none."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from shannon_lab.collector import collector_paused
from shannon_lab.errors import LabError
from shannon_lab.exchange.imports.gaps import without_gaps
from shannon_lab.exchange.imports.order import check_order, in_play_order
from shannon_lab.exchange.imports.replay import judge_session
from shannon_lab.exchange.imports.sessions import LoggedSession, read_log
from shannon_lab.exchange.imports.slips import check_alignment, check_direction
from shannon_lab.games.task import Task
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import Exclusion, record_imported_flag
from shannon_lab.store.paths import takes_path
from shannon_lab.store.play_digests import Play
from shannon_lab.store.responses import Response, append_responses, load_responses
from shannon_lab.store.sessions import (
    Origin,
    SessionRecord,
    create_session,
    finish_session,
    session_with_uuid,
    set_spans,
)
from shannon_lab.store.subjects import Subject, save_attributes, save_subject
from shannon_lab.store.tombstones import Withdrawn, remember_plays
from shannon_lab.store.transfer import clear_responses, set_times_trusted, study_for_import
from shannon_lab.text.alphabet import alphabet_for, language_code
from shannon_lab.text.frames import TableSource, as_file

WITHDRAWN = "belong to a subject who withdrew"


class CheckedSession(NamedTuple):
    logged: LoggedSession
    task: Task
    responses: list[Response]


@dataclass(frozen=True)
class CheckedLog:
    """A log that the rules accept, ready to be stored."""

    path: Path
    sessions: list[CheckedSession]
    skipped: Counter[str]
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    """By subject's UUID and key, as `SubjectColumns` finds them."""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ImportSummary:
    """What an import read, added, knew already and skipped."""

    sessions: int
    subjects: int
    added: int
    """Responses that were new."""
    known: int
    """Responses that were in the database already."""
    skipped: dict[str, int]
    """Rows left out, by reason."""
    gaps: int = 0
    """Places inside a run that have no row, and are charged as unsolved."""
    attributes: tuple[str, ...] = ()
    """The columns that were kept as facts about the subjects, for `analyze --by`."""
    notes: tuple[str, ...] = ()
    """For cloze answers, what was read, and which of a survey's questions were taken for items."""


@takes_path(Database)
@collector_paused()
def import_log(
    db: Database,
    log: TableSource,
    passages: TableSource,
    *,
    language: str = "en",
    alphabet: str | None = None,
    study: str = "imported",
    sampled: bool = False,
    trust_times: bool = False,
    track: Track = untracked,
) -> ImportSummary:
    """Add a log of guesses, wagers, ranks or probabilities, or an export.

    Importing a log twice adds nothing, and a longer version of it adds the rest.

    Parameters
    ----------
    log, passages
        Files or pandas data frames. The log has the columns `subject`, `passage`, `position` and the response;
        the passages have `passage` and `text`.
    language, alphabet, study
        What stands in for the columns of these names, where the log lacks them.
    sampled
        The places asked were chosen beforehand. Otherwise one that a run lacks is charged as unsolved.
    trust_times
        Each `rt_ms` ends with its own response, so that the estimates may use it.

    Returns
    -------
    ImportSummary
        What was added, what was there already, and what was skipped.

    Examples
    --------
    >>> import pandas
    >>> log = pandas.DataFrame({"subject": "ann", "passage": "p", "position": [0, 1, 2], "rank": [4, 1, 1]})
    >>> lab.import_log("new.db", log, pandas.DataFrame({"passage": ["p"], "text": ["The end."]})).added
    3
    """
    with as_file(log, "log") as log_file, as_file(passages, "passages") as passages_file:
        checked = check_log(
            log_file,
            passages_file,
            language=language,
            alphabet=alphabet,
            study=study,
            sampled=sampled,
            trust_times=trust_times,
            track=track,
        )
        return store_log(db, checked, track)


def check_log(
    log: Path,
    passages: Path,
    *,
    language: str,
    alphabet: str | None,
    study: str,
    sampled: bool = False,
    trust_times: bool = False,
    track: Track,
) -> CheckedLog:
    """Read and judge a log. It needs no database, so a refused log leaves none behind."""
    language = language_code(language)
    alphabet_for(language, alphabet, text="a")  # A wrong option is not the fault of a line of the log.
    skipped: Counter[str] = Counter()
    sessions = []
    with collector_paused():
        read, attributes = read_log(
            log, passages, language=language, alphabet=alphabet, study=study, track=track
        )
        read = in_play_order(read)
        check_alignment(log, read)
        check_direction(log, read)
        check_order(log, read)
        for session in track(read, "Checking"):
            judged = judge_session(log, session, skipped, sampled=sampled)
            sessions.append(
                CheckedSession(replace(session, times_trusted=True) if trust_times else session, *judged)
            )
            session.moves.clear()
    return CheckedLog(log, sessions, skipped, attributes)


def store_log(db: Database, log: CheckedLog, track: Track = untracked) -> ImportSummary:
    skipped, added, known, gaps = log.skipped.copy(), 0, 0, 0
    imported = set()
    with collector_paused(), db.transaction():
        withdrawn = _withdrawn_subjects(db, log)
        new = {s.logged.study for s in log.sessions if s.logged.subject.uuid not in withdrawn}
        studies = {study: study_for_import(db, study.name, study.hash_start) for study in sorted(new)}
        for session in track(log.sessions, "Storing"):
            logged, rows = session.logged, len(without_gaps(session.responses))
            if logged.subject.uuid in withdrawn:
                skipped[WITHDRAWN] += rows
                continue
            record = session_with_uuid(db, logged.uuid)
            stored = _stored_already(db, log.path, session, record) if record else []
            if record is None or record.origin is Origin.IMPORT:
                imported.add(logged.subject.uuid)
            if (had := len(without_gaps(stored))) <= rows:
                _update(db, session, record or _create(db, session, studies[logged.study]), stored)
            added, known = added + max(0, rows - had), known + min(rows, had)
            gaps += len(session.responses) - rows
        attributes = {subject: own for subject, own in log.attributes.items() if subject in imported}
        save_attributes(db, attributes)
    subjects = len({session.logged.subject.uuid for session in log.sessions})
    keys = tuple(sorted({key for own in attributes.values() for key in own}))
    return ImportSummary(len(log.sessions), subjects, added, known, dict(skipped), gaps, keys)


def _withdrawn_subjects(db: Database, log: CheckedLog) -> set[str]:
    withdrawn, found = Withdrawn(db), set()
    by_subject: dict[Subject, list[CheckedSession]] = {}
    for session in log.sessions:
        by_subject.setdefault(session.logged.subject, []).append(session)
    for subject, sessions in by_subject.items():
        plays = (Play(task.passage.hash, [r.outcome for r in responses]) for _, task, responses in sessions)
        if withdrawn.by_name(subject):
            remember_plays(db, subject, list(plays))
            found.add(subject.uuid)
        elif withdrawn.include(subject, plays):
            found.add(subject.uuid)
    return found


def _stored_already(
    db: Database, log: Path, session: CheckedSession, record: SessionRecord
) -> list[Response]:
    """The responses that the database has of the session. Refuses if they contradict the log."""
    logged, task, responses = session
    stored = load_responses(db, record.id)
    clash = (
        f"{log}, line {logged.line}: {db.path} already has subject {logged.subject.name!r} "
        f"on passage {task.passage.name!r} in the study {logged.study.name!r}"
    )
    if (record.task.rules, record.task.passage.hash) != (task.rules, task.passage.hash):
        raise LabError(
            f"{clash}, with another text, alphabet or game. "
            "Import the whole log into a new database with --db."
        )
    if record.task.lineups and task.lineups and record.task.lineups.hash != task.lineups.hash:
        raise LabError(
            f"{clash}, with another decoy or house_bits. Import the whole log into a new database with --db."
        )
    pairs = zip(without_gaps(stored), without_gaps(responses), strict=False)
    if any(old.outcome != new.outcome for old, new in pairs):
        raise LabError(
            f"{clash}, with other responses. If this is another experiment, name it with --study; "
            "if another sitting, add a session column; if a corrected log, import it into a new database with --db."
        )
    return stored


def _create(db: Database, session: CheckedSession, study: str) -> SessionRecord:
    logged = session.logged
    save_subject(db, logged.subject)
    record = create_session(db, logged.uuid, logged.subject, study, session.task, origin=Origin.IMPORT)
    if logged.exclusion_reason:
        record_imported_flag(
            db, logged.subject.uuid, logged.uuid, Exclusion.listed_in(logged.exclusion_reason)
        )
    return record


def _update(db: Database, session: CheckedSession, record: SessionRecord, stored: list[Response]) -> None:
    """Add what is new. For an imported session, the latest import also decides on the gaps and the times."""
    logged, task, responses = session
    if record.origin is Origin.IMPORT:
        if [r.outcome for r in stored] != [r.outcome for r in responses[: len(stored)]]:
            clear_responses(db, record.id)
            stored = []
        if record.times_trusted != logged.times_trusted:
            set_times_trusted(db, record.id, trusted=logged.times_trusted)
        if len(stored) < len(responses) and record.task.spans != task.spans:
            set_spans(db, record.id, task.spans)
    if len(stored) < len(responses):
        append_responses(db, record.id, len(stored), responses[len(stored) :])
        if logged.finished:
            finish_session(db, record.id)
