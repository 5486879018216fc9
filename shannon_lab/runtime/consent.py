"""Applicants: people who have been shown a consent form. They exist only in memory, so declining leaves no trace."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from shannon_lab.runtime.designs import StudyClosedError, StudyDesign
from shannon_lab.runtime.enrolment import enrol, visit_to_resume
from shannon_lab.runtime.entrants import Entrant
from shannon_lab.store.database import Database
from shannon_lab.store.visits import VisitRecord, new_token, save_answers, was_stored
from shannon_lab.studies.answers import CONSENT, DECLINE
from shannon_lab.studies.pages import Page

MOST_APPLICANTS = 20_000


@dataclass
class Applicant:
    design: StudyDesign
    entrant: Entrant
    token: str = field(default_factory=new_token)
    """Each join gets its own, so that guessing someone's id does not give away their token."""
    ending: str | None = None
    """Why they went no further: `declined`, `full`, `closed` or `seen`."""
    subject: str | None = None
    """The UUID of the subject that their consent made them."""


# By token. An applicant is kept after consent, since the caller's transaction may yet fail.
_applicants: WeakKeyDictionary[Database, dict[str, Applicant]] = WeakKeyDictionary()


def add_applicant(db: Database, design: StudyDesign, entrant: Entrant) -> Applicant:
    known, applicant = _applicants.setdefault(db, {}), Applicant(design, entrant)
    known[applicant.token] = applicant
    if len(known) > MOST_APPLICANTS:
        del known[next(iter(known))]
    return applicant


def take_consent(
    db: Database, applicant: Applicant, form: Page, given: Mapping[str, str]
) -> VisitRecord | None:
    """Enrol an applicant who agrees, and store the form as they saw it. Otherwise set their `ending`."""
    if record := visit_to_resume(db, applicant.design, applicant.entrant):
        return record  # They have consented in another window.
    if given["button"] == DECLINE:
        applicant.ending = "declined"
        return None
    try:
        record = enrol(db, applicant.design, applicant.entrant, applicant.token)
    except StudyClosedError as refusal:
        applicant.ending = refusal.reason
        return None
    applicant.subject = record.subject.uuid
    save_answers(db, record.uuid, CONSENT, {**given, "text": "\n\n".join((form.title, *form.paragraphs))})
    return record


def applicant_with_token(db: Database, token: str) -> Applicant | None:
    """`None` once their consent is committed, so that the token of a withdrawn or released subject stays dead."""
    applicant = _applicants.get(db, {}).get(token)
    return None if applicant and applicant.subject and was_stored(db, token, applicant.subject) else applicant
