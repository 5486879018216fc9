"""Coming back by a recruiter's id, where the id is short enough for someone else to guess."""

import secrets

from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.entrants import Entrant, checked_entrant, known_subject
from shannon_lab.runtime.visit import Visit
from shannon_lab.store.database import Database
from shannon_lab.store.subjects import SHORT_ID, Subject
from shannon_lab.store.visits import visits_in_browser

_UNGUESSABLE_LENGTH = 16


def is_unproven(db: Database, design: StudyDesign, entrant: Entrant, code: str) -> bool:
    """Whether the entrant claims a guessable id that is taken, with neither its browser nor its resume code."""
    entrant = checked_entrant(entrant, design.study.online.recruiter, design.strings)
    if not _guessable(entrant.external_id, entrant.recruiter):
        return False
    subject = known_subject(db, entrant, design.study.name)
    begun_here = visits_in_browser(db, entrant.browser, recruited=True) if entrant.browser else ()
    if subject is None or any(visit.subject == subject for visit in begun_here):
        return False
    given = code.strip().lower().removeprefix("anon-").encode()
    return not secrets.compare_digest(given, _code_of(subject).encode())


def resume_code(design: StudyDesign, visit: Visit) -> str | None:
    """What the subject must give beside their id in another browser, if the id alone is not enough."""
    needed = visit.stored and _guessable(visit.external_id, design.study.online.recruiter)
    return _code_of(visit.record.subject) if needed else None


def _code_of(subject: Subject) -> str:
    """The short id that the monitor shows, so that an experimenter can look the code up."""
    return subject.uuid[:SHORT_ID]


def _guessable(external_id: str | None, recruiter: str | None) -> bool:
    return external_id is not None and recruiter != "prolific" and len(external_id) < _UNGUESSABLE_LENGTH
