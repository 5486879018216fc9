"""The ways into a visit: as a new or returning subject, or by its token."""

import unicodedata
import uuid
from dataclasses import dataclass

from shannon_lab.errors import LabError
from shannon_lab.lab.free_play import STUDY_NAME, FreePlay
from shannon_lab.lab.session import Session
from shannon_lab.lab.visit import Visit
from shannon_lab.store.database import Database
from shannon_lab.store.sessions import Origin, create_session, sessions_of_visit
from shannon_lab.store.studies import save_study
from shannon_lab.store.subjects import Subject, returning_subject, save_subject
from shannon_lab.store.visits import VisitRecord, create_visit, visit_with_token, visits_of

# The faces may not import the store, so they take these two from here.
__all__ = ["Database", "Design", "Entrant", "Origin", "join", "open_visit", "past_visits"]

Design = FreePlay
LONGEST_NAME = 80


@dataclass(frozen=True)
class Entrant:
    """Someone at the door."""

    name: str | None = None
    """Without one, the subject is new and gets a name made up of random digits."""
    origin: Origin = Origin.PROGRAM
    simulated: bool = False
    trusted: bool = True
    """Whether the name alone may reopen that subject's visit. Over a network it may not."""


def join(db: Database, design: Design, entrant: Entrant | str | None = None) -> Visit:
    """Resume the subject's visit under this design, or start one.

    After a finished game, free play goes on to unseen text; with a fixed start it gives the finished visit back.
    """
    entrant = entrant if isinstance(entrant, Entrant) else Entrant(entrant)
    name = subject_name(entrant.name or "")
    with db.transaction():
        known = returning_subject(db, name, simulated=entrant.simulated) if name and entrant.trusted else None
        earlier = (
            [visit for visit in visits_of(db, known) if visit.request == design.request] if known else []
        )
        if earlier and (earlier[0].finished_ms is None or design.start is not None or entrant.simulated):
            return _visit(db, earlier[0])
        key = str(uuid.uuid4())
        subject = known or Subject(key, name or f"anon-{key[:8]}", entrant.simulated)
        task = design.task_for(db, None if entrant.simulated else known)
        study = save_study(db, STUDY_NAME)
        save_subject(db, subject)
        record = create_visit(db, subject, study, design.request)
        session = create_session(
            db, str(uuid.uuid4()), subject, study, task, origin=entrant.origin, visit=record.uuid
        )
        return Visit(db, record, [Session(db, session)])


def open_visit(db: Database, token: str) -> Visit | None:
    record = visit_with_token(db, token)
    return _visit(db, record) if record else None


def past_visits(db: Database, name: str) -> list[Visit]:
    """A subject's visits, finished or not, newest first."""
    subject = returning_subject(db, subject_name(name))
    return [_visit(db, record) for record in visits_of(db, subject)] if subject else []


def subject_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed).strip()
    if len(name) > LONGEST_NAME or any(unicodedata.category(c) == "Cs" or c == "\0" for c in name):
        raise LabError(f"A subject's name is plain text of {LONGEST_NAME} characters at most.")
    return name


def _visit(db: Database, record: VisitRecord) -> Visit:
    return Visit(db, record, [Session(db, session) for session in sessions_of_visit(db, record.uuid)])
