"""Finding subjects by what an experimenter knows of them."""

from dataclasses import dataclass

from shannon_lab.store.database import Database
from shannon_lab.store.subjects import SHORT_ID


@dataclass(frozen=True)
class Enrolled:
    """A subject, with enough to tell them from another of the same name."""

    uuid: str
    name: str
    simulated: bool
    sessions: int
    responses: int
    first_ms: int | None
    studies: tuple[str, ...]

    @property
    def short_id(self) -> str:
        return self.uuid[:SHORT_ID]


def subjects_known_as(db: Database, known_as: str) -> list[Enrolled]:
    """Those with this name or recruiter id, or whose own id starts with it."""
    rows = db.run(
        "SELECT uuid, name, simulated FROM subjects WHERE name = ?1"
        " OR uuid IN (SELECT subject FROM recruits WHERE external_id = ?1 COLLATE NOCASE)"
        " OR (length(?1) >= ?2 AND substr(uuid, 1, length(?1)) = ?1) ORDER BY rowid",
        *(known_as, SHORT_ID),
    )
    return [_enrolled(db, *row) for row in rows]


def subject_names(db: Database) -> list[str]:
    return [name for (name,) in db.run("SELECT DISTINCT name FROM subjects")]


def _enrolled(db: Database, uuid: str, name: str, simulated: int) -> Enrolled:
    sessions = db.run(
        "SELECT started_ms, name, (SELECT count(*) FROM responses WHERE session = id)"
        " FROM sessions JOIN studies ON hash = study WHERE subject = ? ORDER BY started_ms",
        uuid,
    )
    started, studies, responses = zip(*sessions, strict=True) if sessions else ((None,), (), ())
    return Enrolled(
        uuid, name, bool(simulated), len(sessions), sum(responses), started[0], tuple(dict.fromkeys(studies))
    )
