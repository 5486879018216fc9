"""Importing a log: every row goes through the rules of play, and then all of it is stored or none."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from shannon_lab.collector import collector_paused
from shannon_lab.errors import LabError
from shannon_lab.exchange.imports.replay import judge_session
from shannon_lab.exchange.imports.sessions import LoggedSession, read_log
from shannon_lab.exchange.imports.slips import check_alignment, check_direction
from shannon_lab.games.task import Task
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import Exclusion, record_imported_flag
from shannon_lab.store.responses import Response, append_responses, load_responses
from shannon_lab.store.sessions import (
    Origin,
    SessionRecord,
    create_session,
    finish_session,
    session_with_uuid,
    set_spans,
)
from shannon_lab.store.subjects import save_subject, withdrawn_subjects
from shannon_lab.store.transfer import study_for_import
from shannon_lab.text.alphabet import alphabet_for, language_code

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


@dataclass(frozen=True)
class ImportSummary:
    sessions: int
    subjects: int
    added: int
    """Responses that were new."""
    known: int
    """Responses that were in the database already."""
    skipped: dict[str, int]
    """Rows left out, by reason."""


@collector_paused()
def import_log(
    db: Database,
    log: Path | str,
    passages: Path | str,
    *,
    language: str = "en",
    alphabet: str | None = None,
    study: str = "imported",
    track: Track = untracked,
) -> ImportSummary:
    """Add a CSV log of guesses, wagers, ranks or probabilities, or an export.

    Importing a log twice adds nothing, and a longer version of it adds the rest.
    """
    checked = check_log(
        Path(log), Path(passages), language=language, alphabet=alphabet, study=study, track=track
    )
    return store_log(db, checked, track)


def check_log(
    log: Path, passages: Path, *, language: str, alphabet: str | None, study: str, track: Track
) -> CheckedLog:
    """Read and judge a log. It needs no database, so a refused log leaves none behind."""
    language = language_code(language)
    alphabet_for(language, alphabet, text="a")  # A wrong option is not the fault of a line of the log.
    skipped: Counter[str] = Counter()
    sessions = []
    with collector_paused():
        read = read_log(log, passages, language=language, alphabet=alphabet, study=study, track=track)
        check_alignment(log, read)
        check_direction(log, read)
        for session in track(read, "Checking"):
            sessions.append(CheckedSession(session, *judge_session(log, session, skipped)))
            session.moves.clear()
    return CheckedLog(log, sessions, skipped)


def store_log(db: Database, log: CheckedLog, track: Track = untracked) -> ImportSummary:
    skipped, added, known = log.skipped.copy(), 0, 0
    with collector_paused(), db.transaction():
        withdrawn = withdrawn_subjects(db)
        new = {s.logged.study for s in log.sessions if s.logged.subject.uuid not in withdrawn}
        studies = {study: study_for_import(db, study.name, study.hash_start) for study in sorted(new)}
        for session in track(log.sessions, "Storing"):
            logged, _, responses = session
            if logged.subject.uuid in withdrawn:
                skipped[WITHDRAWN] += len(responses)
                continue
            record = session_with_uuid(db, logged.uuid)
            stored = _stored_already(db, log.path, session, record) if record else 0
            if stored < len(responses):
                _append(db, session, record or _create(db, session, studies[logged.study]), stored)
            added, known = added + len(responses) - stored, known + stored
    subjects = len({session.logged.subject.uuid for session in log.sessions})
    return ImportSummary(len(log.sessions), subjects, added, known, dict(skipped))


def _stored_already(db: Database, log: Path, session: CheckedSession, record: SessionRecord) -> int:
    """How many of the session's responses the database has. Refuses if it has others."""
    logged, task, responses = session
    stored = load_responses(db, record.id)
    clash = (
        f"{log}, line {logged.line}: {db.path} already has subject {logged.subject.name!r} "
        f"on passage {task.passage.name!r} in the study {logged.study.name!r}"
    )
    if (record.task.rules, record.task.passage.hash) != (task.rules, task.passage.hash):
        raise LabError(
            f"{clash}, with another text, alphabet or game. A derived alphabet changes with the passages file. "
            "Import the whole log into a new database with --db."
        )
    if any(old.outcome != new.outcome for old, new in zip(stored, responses, strict=False)):
        raise LabError(
            f"{clash}, with other responses. If this is another experiment, name it with --study; "
            "if another sitting, add a session column; if a corrected log, import it into a new database with --db."
        )
    return min(len(stored), len(responses))


def _create(db: Database, session: CheckedSession, study: str) -> SessionRecord:
    logged = session.logged
    save_subject(db, logged.subject)
    record = create_session(db, logged.uuid, logged.subject, study, session.task, origin=Origin.IMPORT)
    if logged.exclusion_reason:
        record_imported_flag(
            db, logged.subject.uuid, logged.uuid, Exclusion.listed_in(logged.exclusion_reason)
        )
    return record


def _append(db: Database, session: CheckedSession, record: SessionRecord, stored: int) -> None:
    append_responses(db, record.id, stored, session.responses[stored:])
    if record.origin is Origin.IMPORT and record.task.spans != session.task.spans:
        set_spans(db, record.id, session.task.spans)
    if session.logged.finished:
        finish_session(db, record.id)
