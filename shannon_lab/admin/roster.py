"""From what an experimenter types to the subject whom they mean."""

from datetime import datetime

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.runtime.entrants import subject_name
from shannon_lab.store.database import Database
from shannon_lab.store.roster import Enrolled, subject_names, subjects_known_as


def find_subjects(db: Database, known_as: str) -> list[Enrolled]:
    """Everyone with this name, recruiter id or id. There is at least one."""
    typed = subject_name(known_as)
    if found := subjects_known_as(db, typed):
        return found
    raise LabError(
        f"No subject in {db.path} has the name or recruiter id {typed!r}."
        f"{did_you_mean(typed, subject_names(db))} `shannon-lab monitor` lists the subjects."
    )


def find_subject(db: Database, known_as: str, *, other_remedy: str = "") -> Enrolled:
    found = find_subjects(db, known_as)
    if len(found) > 1:
        listed = "".join(f"\n  {describe(subject)}" for subject in found)
        raise LabError(
            f"{len(found)} subjects in {db.path} are known as {known_as!r}. "
            f"Give the id of the one you mean{other_remedy}:{listed}"
        )
    return found[0]


def describe(subject: Enrolled) -> str:
    facts = [f"id {subject.short_id}", *(["simulated"] if subject.simulated else []), *subject.studies]
    if subject.first_ms is not None:
        facts.append(f"started {local_time(subject.first_ms)}")
    return (
        f"{subject.name} ({', '.join(facts)}; sessions: {subject.sessions}, responses: {subject.responses:,})"
    )


def local_time(at_ms: int) -> str:
    return f"{datetime.fromtimestamp(at_ms / 1000):%Y-%m-%d %H:%M}"
