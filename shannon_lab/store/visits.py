"""Visits: one subject's way through one study, and the answers given on its pages."""

import json
import secrets
import uuid
from collections.abc import Mapping
from dataclasses import dataclass

from shannon_lab.store.database import Database, Row, now_ms
from shannon_lab.store.subjects import Subject

_SELECT = (
    "SELECT visits.uuid, token, study, request, started_ms, finished_ms, subject, name, simulated"
    " FROM visits JOIN subjects ON subjects.uuid = subject"
)


@dataclass(frozen=True)
class VisitRecord:
    uuid: str
    token: str
    study: str
    request: str
    started_ms: int
    finished_ms: int | None
    subject: Subject


def create_visit(db: Database, subject: Subject, study: str, request: str = "") -> VisitRecord:
    visit = VisitRecord(str(uuid.uuid4()), secrets.token_urlsafe(24), study, request, now_ms(), None, subject)
    db.run(
        "INSERT INTO visits (uuid, token, subject, study, request, started_ms) VALUES (?,?,?,?,?,?)",
        *(visit.uuid, visit.token, subject.uuid, study, request, visit.started_ms),
    )
    return visit


def finish_visit(db: Database, visit: str) -> None:
    db.run("UPDATE visits SET finished_ms = ? WHERE uuid = ? AND finished_ms IS NULL", now_ms(), visit)


def visit_with_token(db: Database, token: str) -> VisitRecord | None:
    return next(map(_record, db.run(f"{_SELECT} WHERE token = ?", token)), None)


def visits_of(db: Database, subject: Subject) -> list[VisitRecord]:
    """Newest first."""
    return [
        _record(row)
        for row in db.run(f"{_SELECT} WHERE subject = ? ORDER BY visits.rowid DESC", subject.uuid)
    ]


def save_answers(db: Database, visit: str, page: str, answers: Mapping[str, str]) -> None:
    """The first answer to a page stands."""
    stored = json.dumps(dict(answers), ensure_ascii=False)
    db.run("INSERT INTO answers VALUES (?,?,?,?) ON CONFLICT DO NOTHING", visit, page, stored, now_ms())


def load_answers(db: Database, visit: str) -> dict[str, dict[str, str]]:
    rows = db.run("SELECT page, answers FROM answers WHERE visit = ?", visit)
    return {page: json.loads(answers) for page, answers in rows}


def _record(row: Row) -> VisitRecord:
    *fields, subject, name, simulated = row
    return VisitRecord(*fields, subject=Subject(subject, name, bool(simulated)))  # type: ignore[misc]
