"""Importing a log: every row goes through the rules of play, and then all of it is stored or none."""

import uuid
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from shannon_lab.errors import IllegalMoveError, LabError, RepeatedGuessError
from shannon_lab.games.engine import Game
from shannon_lab.games.task import Span, Task
from shannon_lab.lab.log_reading import LoggedSession, read_log
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database
from shannon_lab.store.responses import Response, append_responses, load_responses
from shannon_lab.store.sessions import (
    Origin,
    create_session,
    finish_session,
    rules_hash,
    session_with_uuid,
    set_spans,
)
from shannon_lab.store.studies import content_hash, save_study
from shannon_lab.store.subjects import Subject, save_subject, withdrawn_subjects
from shannon_lab.text.alphabet import language_code

_NAMESPACE = uuid.UUID("6f1d3c52-7a0e-4b8c-9d55-1951197800aa")
_AFTER_THE_ANSWER = "came after the right symbol had been told"
_REPEATED = "repeated a wrong guess"
_WITHDRAWN = "belong to a subject who withdrew"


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
    """Add a CSV log of guesses, wagers, ranks or probabilities.

    Importing a log twice adds nothing, and a longer version of it adds the rest.
    """
    log = Path(log)
    sessions = read_log(log, Path(passages), language=language_code(language), alphabet=alphabet, study=study)
    skipped: Counter[str] = Counter()
    judged = [(session, *_judge(log, session, skipped)) for session in track(sessions, "Checking")]
    added = known = 0
    with db.transaction():
        withdrawn = withdrawn_subjects(db)
        for session, task, responses in track(judged, "Storing"):
            subject = Subject(
                _uuid(session.study, session.subject, session.simulated), session.subject, session.simulated
            )
            if subject.uuid in withdrawn:
                skipped[_WITHDRAWN] += len(responses)
                continue
            new = _store(db, log, session, subject, task, responses)
            added, known = added + new, known + len(responses) - new
    subjects = len({(session.study, session.subject) for session in sessions})
    return ImportSummary(len(sessions), subjects, added, known, dict(skipped))


def _uuid(*identity: object) -> str:
    return str(uuid.uuid5(_NAMESPACE, content_hash(*identity)))


def _judge(log: Path, session: LoggedSession, skipped: Counter[str]) -> tuple[Task, list[Response]]:
    rules, passage = session.rules, session.passage
    last = max(session.moves, key=lambda logged: logged.position)
    if last.position >= (length := len(passage.folded(rules.alphabet))):
        raise LabError(
            f"{log}, line {last.line}: position {last.position} is past the end of {passage.name!r}, which has "
            f"{length} symbols once folded. Positions count from 0; check the passage and its language."
        )
    task = Task(rules, passage, _spans(session), aids=False, practice=session.practice)
    game, responses = Game(task, imported=True), []
    told = None
    for position, move, rt_ms, line in sorted(session.moves, key=lambda m: m.position, reverse=rules.reverse):
        if position == told:
            skipped[_AFTER_THE_ANSWER] += 1
            continue
        game.skip_to(position)
        try:
            outcome = game.judge(move)
        except RepeatedGuessError:
            skipped[_REPEATED] += 1
            continue
        except IllegalMoveError as error:
            raise LabError(f"{log}, line {line}: {error} Correct the row and import again.") from None
        game.advance(outcome)
        responses.append(Response(outcome, rt_ms, None))
        told = position if outcome.settled else None
    return task, responses


def _spans(session: LoggedSession) -> tuple[Span, ...]:
    """One span over all positions, except that each run of positions is a snippet of its own."""
    positions = {logged.position for logged in session.moves}
    if session.rules.context.extent != "snippet":
        return (Span(min(positions), max(positions) + 1),)
    starts = sorted(p for p in positions if p - 1 not in positions)
    stops = sorted(p + 1 for p in positions if p + 1 not in positions)
    return tuple(map(Span, starts, stops))[:: -1 if session.rules.reverse else 1]


def _store(
    db: Database, log: Path, session: LoggedSession, subject: Subject, task: Task, responses: list[Response]
) -> int:
    key = _uuid(subject.uuid, session.label, task.passage.hash, rules_hash(task.rules), task.practice)
    record = session_with_uuid(db, key)
    stored = load_responses(db, record.id) if record else []
    if any(old.outcome != new.outcome for old, new in zip(stored, responses, strict=False)):
        raise LabError(
            f"{log}, line {session.moves[0].line}: {db.path} already has other responses from subject "
            f"{session.subject!r} on passage {task.passage.name!r} in the study {session.study!r}. "
            "If this is another experiment, name it with --study; if another sitting, add a session column."
        )
    if len(responses) <= len(stored):
        return 0
    if record is None:
        save_subject(db, subject)
        record = create_session(db, key, subject, save_study(db, session.study), task, origin=Origin.IMPORT)
        finish_session(db, record.id)
    else:
        set_spans(db, record.id, task.spans)
    append_responses(db, record.id, len(stored), responses[len(stored) :])
    return len(responses) - len(stored)
