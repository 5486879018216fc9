"""The ledger of bonuses that have been written out for payment."""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

from shannon_lab.store.database import Database, now_ms

_OF_STUDY = "JOIN studies ON studies.hash = visits.study AND studies.name = ?"


class Claim(NamedTuple):
    """A person's visit to a study. Pilots and simulated subjects have none."""

    visit: str
    study: str
    finished: bool
    subject: str
    name: str
    recruiter: str | None
    external_id: str | None
    released: bool


class Payment(NamedTuple):
    batch: str
    visit: str
    cents: int
    at_ms: int


def claims(db: Database, study_name: str) -> list[Claim]:
    """Over all versions of the study. Those finished come first, each kind in the order started."""
    rows = db.run(
        "SELECT visits.uuid, study, finished_ms IS NOT NULL, subjects.uuid, subjects.name, recruiter, external_id,"
        " released_ms IS NOT NULL"
        f" FROM visits {_OF_STUDY} JOIN subjects ON subjects.uuid = visits.subject"
        " LEFT JOIN recruits ON recruits.subject = subjects.uuid WHERE NOT pilot AND NOT visits.simulated"
        " ORDER BY finished_ms IS NULL, started_ms, visits.uuid",
        study_name,
    )
    return [Claim(*row) for row in rows]


def payments(db: Database, study_name: str) -> list[Payment]:
    """Oldest first."""
    rows = db.run(
        f"SELECT batch, visit, cents, at_ms FROM payments JOIN visits ON visits.uuid = visit {_OF_STUDY}"
        " ORDER BY at_ms, batch",
        study_name,
    )
    return [Payment(*row) for row in rows]


def record_batch(db: Database, cents_by_visit: Mapping[str, int]) -> str:
    batch = secrets.token_hex(4)
    # Later than every other, so that `last` means this one whatever the clock says.
    at_ms = max(now_ms(), db.value("SELECT coalesce(max(at_ms) + 1, 0) FROM payments"))
    db.run_many(
        "INSERT INTO payments (batch, visit, cents, at_ms) VALUES (?,?,?,?)",
        [(batch, visit, cents, at_ms) for visit, cents in cents_by_visit.items()],
    )
    return batch


def cancel_batch(db: Database, batch: str) -> None:
    db.run("DELETE FROM payments WHERE batch = ?", batch)
