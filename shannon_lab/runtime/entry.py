"""The ways into a visit: as a new or returning subject, or by its token."""

import uuid

from shannon_lab.runtime.consent import waiting_with_token
from shannon_lab.runtime.designs import About, Design, StudyClosedError, StudyDesign, about, version_notice
from shannon_lab.runtime.entrants import (
    LONGEST_NAME,
    Entrant,
    checked_entrant,
    known_subject,
    new_subject,
    register,
    subject_name,
)
from shannon_lab.runtime.free_play import STUDY_NAME, FreePlay
from shannon_lab.runtime.session import Session
from shannon_lab.runtime.visit import Visit
from shannon_lab.store.database import Database
from shannon_lab.store.sessions import Origin, create_session, sessions_of_visit
from shannon_lab.store.studies import save_study
from shannon_lab.store.subjects import returning_subject
from shannon_lab.store.visits import VisitRecord, create_visit, visit_with_token, visits_of

# The faces may not import the store, and need no other module to let a subject in.
__all__ = [
    "LONGEST_NAME",
    "About",
    "Database",
    "Design",
    "Entrant",
    "Origin",
    "StudyClosedError",
    "about",
    "join",
    "open_visit",
    "past_visits",
    "subject_name",
    "version_notice",
]


def join(db: Database, design: Design, entrant: Entrant | str | None = None) -> Visit:
    """Resume the subject's visit under this design, or start one.

    After a finished game, free play goes on to unseen text; with a fixed start it gives the finished visit back,
    as a study does. Raises `StudyClosedError` where a study takes nobody new.
    """
    entrant = entrant if isinstance(entrant, Entrant) else Entrant(entrant)
    if isinstance(design, StudyDesign):
        from shannon_lab.runtime.study_visit import join_study  # Free play never pays for pydantic.

        return join_study(db, design, checked_entrant(entrant, design.study.online.recruiter))
    return _join_free_play(db, design, checked_entrant(entrant, None))


def open_visit(db: Database, token: str) -> Visit | None:
    """The visit with this token, where it now stands."""
    if record := visit_with_token(db, token):
        return _visit(db, record)
    if waiting := waiting_with_token(db, token):
        from shannon_lab.runtime.study_visit import at_the_door

        return at_the_door(db, waiting)
    return None


def past_visits(db: Database, name: str) -> list[Visit]:
    """A subject's visits, finished or not, newest first."""
    subject = returning_subject(db, subject_name(name))
    return [_visit(db, record) for record in visits_of(db, subject)] if subject else []


def _join_free_play(db: Database, design: FreePlay, entrant: Entrant) -> Visit:
    with db.transaction():
        known = known_subject(db, entrant, STUDY_NAME)
        earlier = [v for v in visits_of(db, known) if v.free_play == design.request] if known else []
        repeats = design.start is not None or entrant.simulated or entrant.external_id
        if earlier and not entrant.fresh and (earlier[0].finished_ms is None or repeats):
            return _visit(db, earlier[0])
        subject = known or new_subject(entrant)
        task = design.task_for(db, None if entrant.simulated else known)
        study = save_study(db, STUDY_NAME)
        register(db, entrant, subject)
        record = create_visit(db, subject, study, design.request, pilot=entrant.pilot)
        session = create_session(
            db, str(uuid.uuid4()), subject, study, task, origin=entrant.origin, visit=record.uuid
        )
        return Visit(db, record, [Session(db, session)])


def _visit(db: Database, record: VisitRecord) -> Visit:
    if record.list_number is None:
        return Visit(db, record, [Session(db, session) for session in sessions_of_visit(db, record.uuid)])
    from shannon_lab.runtime.study_visit import StudyVisit, way_of

    return StudyVisit(db, record, way_of(db, record))
