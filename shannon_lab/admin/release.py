"""Releasing a recruiter's id: from a stranger who took it, or from someone who has returned the study."""

from shannon_lab.admin.roster import find_subject
from shannon_lab.errors import LabError
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import record_flag
from shannon_lab.store.roster import Enrolled
from shannon_lab.store.subjects import Subject, external_id_of
from shannon_lab.store.visits import release_visits

REASON = "their recruiter id was released"


def release(db: Database, subject: str) -> Enrolled:
    """Let the id join afresh, and give its slot back. What was played under it is kept, excluded and not paid."""
    with db.transaction():
        found = find_subject(db, subject)
        if external_id_of(db, Subject(found.uuid, found.name)) is None:
            raise LabError(
                f"{found.name} has no recruiter id to release. `shannon-lab exclusions add` flags a subject."
            )
        release_visits(db, found.uuid)
        record_flag(db, found.uuid, None, excluded=True, reason=REASON)
    return found
