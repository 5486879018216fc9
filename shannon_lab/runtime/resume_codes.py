"""Coming back by a recruiter's id, where the id is short enough for someone else to guess."""

import secrets

from shannon_lab.runtime.designs import Design, about
from shannon_lab.runtime.entrants import Entrant, checked_entrant, known_subject
from shannon_lab.runtime.visit import Visit
from shannon_lab.store.database import Database
from shannon_lab.store.subjects import SHORT_ID, Subject, external_id_of

_UNGUESSABLE_LENGTH = 16


def is_unproven(db: Database, design: Design, entrant: Entrant, code: str) -> bool:
    """Whether the entrant claims, by a guessable id and without its resume code, to be someone who has begun."""
    facts = about(design)
    entrant = checked_entrant(entrant, facts.recruiter)
    if not _guessable(entrant.external_id, entrant.recruiter):
        return False
    subject = known_subject(db, entrant, facts.name)
    given = code.strip().lower().removeprefix("anon-").encode()
    return subject is not None and not secrets.compare_digest(given, _code_of(subject).encode())


def resume_code(db: Database, design: Design, visit: Visit) -> str | None:
    """What the subject must give beside their id in another browser, if the id alone is not enough."""
    subject = visit.record.subject
    return _code_of(subject) if _guessable(external_id_of(db, subject), about(design).recruiter) else None


def _code_of(subject: Subject) -> str:
    """It is the id that the monitor shows, so an experimenter can look it up."""
    return subject.uuid[:SHORT_ID]


def _guessable(external_id: str | None, recruiter: str | None) -> bool:
    return external_id is not None and recruiter != "prolific" and len(external_id) < _UNGUESSABLE_LENGTH
