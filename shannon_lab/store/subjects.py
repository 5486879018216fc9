"""Subjects, and what is known of them."""

from collections.abc import Mapping
from dataclasses import dataclass

from shannon_lab.store.database import Database

SHORT_ID = 8
"""How much of a UUID an experimenter sees and types."""


@dataclass(frozen=True)
class Subject:
    uuid: str
    name: str
    simulated: bool = False


def save_subject(db: Database, subject: Subject) -> None:
    db.run(
        "INSERT INTO subjects VALUES (?,?,?) ON CONFLICT DO NOTHING",
        *(subject.uuid, subject.name, subject.simulated),
    )


def returning_subject(db: Database, name: str, *, simulated: bool = False) -> Subject | None:
    """The subject of this name who played here most recently. A name in an imported log is someone else's."""
    uuid = db.value(
        "SELECT subjects.uuid FROM subjects JOIN visits ON subject = subjects.uuid"
        " WHERE name = ? AND subjects.simulated = ? ORDER BY started_ms DESC LIMIT 1",
        *(name, simulated),
    )
    return Subject(uuid, name, simulated) if uuid else None


def subject_with_id(db: Database, short_id: str) -> Subject | None:
    """The person who played here under the id that the monitor shows."""
    rows = db.run(
        "SELECT uuid, name FROM subjects WHERE substr(uuid, 1, ?) = ? AND NOT simulated"
        " AND uuid IN (SELECT subject FROM visits)",
        *(SHORT_ID, short_id),
    )
    return Subject(*rows[0]) if len(rows) == 1 else None


def save_attributes(db: Database, attributes: Mapping[str, Mapping[str, str]]) -> None:
    """By subject's UUID and key. A later import's value stands."""
    db.run_many(
        "INSERT INTO attributes VALUES (?,?,?) ON CONFLICT DO UPDATE SET value = excluded.value",
        [(subject, *pair) for subject, own in attributes.items() for pair in own.items()],
    )


def load_attributes(db: Database) -> dict[str, dict[str, str]]:
    """What imported logs say of their subjects, by UUID and key."""
    found: dict[str, dict[str, str]] = {}
    for subject, key, value in db.run("SELECT subject, key, value FROM attributes"):
        found.setdefault(subject, {})[key] = value
    return found


def save_recruit(db: Database, subject: Subject, recruiter: str, external_id: str) -> None:
    db.run("INSERT INTO recruits VALUES (?,?,?) ON CONFLICT DO NOTHING", subject.uuid, recruiter, external_id)


def recruited_subject(
    db: Database, recruiter: str, external_id: str, study_name: str | None
) -> Subject | None:
    """The subject with this recruiter's id: in one study, or in any."""
    rows = db.run(
        "SELECT subjects.uuid, subjects.name, subjects.simulated FROM recruits"
        " CROSS JOIN subjects ON subjects.uuid = recruits.subject CROSS JOIN visits ON visits.subject = subjects.uuid"
        " CROSS JOIN studies ON hash = study WHERE external_id = ?1 COLLATE NOCASE AND recruiter = ?2"
        " AND released_ms IS NULL AND (?3 IS NULL OR studies.name = ?3) ORDER BY started_ms LIMIT 1",
        *(external_id, recruiter, study_name),
    )
    return next((Subject(uuid, name, bool(simulated)) for uuid, name, simulated in rows), None)


def external_id_of(db: Database, subject: Subject) -> str | None:
    found: str | None = db.value("SELECT external_id FROM recruits WHERE subject = ?", subject.uuid)
    return found
