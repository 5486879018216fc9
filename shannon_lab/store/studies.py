"""Study definitions, stored whole under their hash."""

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shannon_lab.store.database import Database, now_ms

if TYPE_CHECKING:
    from shannon_lab.studies.definition import Study

NO_DEFINITION = "{}"


@dataclass(frozen=True)
class StudyRecord:
    hash: str
    name: str
    version: int
    definition: str
    """JSON. Free play and imported logs have the empty definition `{}`."""

    @property
    def study(self) -> "Study | None":
        return _thawed(self.definition)


def content_hash(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()


def save_study(db: Database, name: str, definition: str = NO_DEFINITION) -> str:
    """Store a definition unless it is there, and return its hash."""
    study_hash = content_hash(name, definition)
    db.run(
        "INSERT INTO studies VALUES (?,?,?,?) ON CONFLICT DO NOTHING", study_hash, name, definition, now_ms()
    )
    return study_hash


def load_studies(db: Database) -> dict[str, StudyRecord]:
    rows = db.run(
        "SELECT hash, name, row_number() OVER (PARTITION BY name ORDER BY created_ms, rowid), definition"
        " FROM studies"
    )
    return {row[0]: StudyRecord(*row) for row in rows}


def study_versions(db: Database, name: str) -> list[str]:
    """The hashes of a study's versions, oldest first."""
    return [
        key for (key,) in db.run("SELECT hash FROM studies WHERE name = ? ORDER BY created_ms, rowid", name)
    ]


def stored_study(db: Database, study_hash: str) -> "Study | None":
    """The study as it was frozen. Free play and imported logs have none.

    Parameters
    ----------
    study_hash
        A design's `hash`.

    Returns
    -------
    Study | None
        The file's values, with their defaults.

    Examples
    --------
    >>> with lab.Database("lab.db") as db:
    ...     print(lab.stored_study(db, lab.free_play(db).hash))
    None
    """
    return _thawed(db.value("SELECT definition FROM studies WHERE hash = ?", study_hash) or NO_DEFINITION)


def _thawed(definition: str) -> "Study | None":
    if definition == NO_DEFINITION:
        return None
    from shannon_lab.studies.definition import thaw  # Most commands can start without pydantic.

    return thaw(definition)
