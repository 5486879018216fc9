"""Subjects and their tombstones."""

from dataclasses import dataclass

from shannon_lab.store.database import Database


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
        " WHERE name = ? AND simulated = ? ORDER BY started_ms DESC LIMIT 1",
        *(name, simulated),
    )
    return Subject(uuid, name, simulated) if uuid else None


def withdrawn_subjects(db: Database) -> set[str]:
    return {uuid for (uuid,) in db.run("SELECT subject FROM tombstones")}
