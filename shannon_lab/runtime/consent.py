"""Applicants: people who have been shown a consent form. They exist only in memory, so declining leaves no trace."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.entrants import Entrant
from shannon_lab.store.database import Database
from shannon_lab.store.visits import new_token, was_stored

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


def applicant_with_token(db: Database, token: str) -> Applicant | None:
    """Not one whose consent was committed: if their visit has gone since, they were withdrawn or released."""
    applicant = _applicants.get(db, {}).get(token)
    return None if applicant and applicant.subject and was_stored(db, token, applicant.subject) else applicant
