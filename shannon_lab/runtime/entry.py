"""Entering a visit: as a new or returning subject, or by its token."""

from dataclasses import replace

from shannon_lab.progress import Track, untracked
from shannon_lab.runtime.consent import add_applicant, applicant_with_token
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.enrolment import check_admission, enrol, tasks_ahead, visit_to_resume
from shannon_lab.runtime.entrants import Entrant, checked_entrant, subject_name
from shannon_lab.runtime.house import UndrawnError, draw_decoys
from shannon_lab.runtime.visit import Visit
from shannon_lab.store.database import Database
from shannon_lab.store.sessions import Origin
from shannon_lab.store.subjects import returning_subject
from shannon_lab.store.visits import visit_with_token, visits_of

# The faces may not import the store, so they take `Database` and `Origin` from here.
__all__ = ["Database", "Entrant", "Origin", "check_entry", "join", "open_visit", "past_visits"]


def join(
    db: Database, design: StudyDesign, entrant: Entrant | str | None = None, *, track: Track = untracked
) -> Visit:
    """Resume the subject's visit under this design, or start one.

    After a finished game, free play goes on to unseen text; with a fixed start it gives the finished visit back,
    as a study does. Raises `StudyClosedError` where a study takes nobody new. Decoys that are lacking are drawn
    first, unless the caller holds a transaction: then `UndrawnError` is raised, so that no model holds up the file.

    Parameters
    ----------
    design
        From `free_play` or `load_study`.
    entrant
        A name or an `Entrant`. Without one, the subject is a new person.

    Returns
    -------
    Visit
        It uses `db`, so keep that open.

    Examples
    --------
    >>> with lab.Database("lab.db") as db:
    ...     visit = lab.join(db, lab.free_play(db, passage="bees"), "ann")
    ...     outcome = visit.respond(visit.view().seq, lab.Move.guess("t"))
    >>> outcome.guesses
    1
    """
    entrant = _checked(design, entrant if isinstance(entrant, Entrant) else Entrant(entrant))
    if db.connection.in_transaction:
        return _join(db, design, entrant)
    seed = 0 if entrant.simulated else None
    while True:
        try:
            visit = _join(db, design, entrant)
        except UndrawnError as undrawn:
            draw_decoys(db, undrawn.tasks, track, simulation_seed=seed)
            continue
        if not visit.stored:  # Their list is dealt when they consent.
            draw_decoys(db, tasks_ahead(db, design), track, simulation_seed=seed)
        return visit


def _join(db: Database, design: StudyDesign, entrant: Entrant) -> Visit:
    with db.transaction():
        record = visit_to_resume(db, design, entrant)
        if record or design.procedure.consent is None:
            return Visit(db, record or enrol(db, design, entrant), design)
        check_admission(db, design, entrant)
    return Visit(db, add_applicant(db, design, entrant))


def check_entry(db: Database, design: StudyDesign, entrant: Entrant) -> None:
    """Raise what `join` would, and store nothing."""
    entrant = _checked(design, entrant)
    if not visit_to_resume(db, design, entrant):
        check_admission(db, design, entrant)


def open_visit(db: Database, token: str, design: StudyDesign | None = None) -> Visit | None:
    """The visit with this token, where it now stands. Give the running `design` for its present codes.

    Returns
    -------
    Visit | None
        `None` for a token that is unknown.

    Examples
    --------
    >>> with lab.Database("lab.db") as db:
    ...     print(lab.open_visit(db, "no such token"))
    None
    """
    found = visit_with_token(db, token) or applicant_with_token(db, token)
    return Visit(db, found, design) if found else None


def past_visits(db: Database, name: str) -> list[Visit]:
    """A subject's visits, finished or not, newest first."""
    subject = returning_subject(db, subject_name(name))
    return [Visit(db, record) for record in visits_of(db, subject)] if subject else []


def _checked(design: StudyDesign, entrant: Entrant) -> Entrant:
    online = design.study.online
    if online.require_id and entrant.origin is Origin.BROWSER and not entrant.pilot:
        entrant = replace(entrant, external_id=entrant.external_id or "")
    return checked_entrant(entrant, online.recruiter, design.strings)
