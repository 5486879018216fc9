"""Visits: one subject's part in one study, and the answers given on its pages."""

import json
import secrets
import uuid
from collections.abc import Mapping
from dataclasses import dataclass

from shannon_lab.store.database import Database, Row, now_ms
from shannon_lab.store.subjects import Subject

_SELECT = (
    "SELECT visits.uuid, token, study, free_play, started_ms, finished_ms, list_number, pilot,"
    " subject, name, subjects.simulated"
    " FROM visits JOIN subjects ON subjects.uuid = subject"
)


@dataclass(frozen=True)
class VisitRecord:
    uuid: str
    token: str
    study: str
    free_play: str
    """The hash of the options of free play. It is empty in a study."""
    started_ms: int
    finished_ms: int | None
    subject: Subject
    list_number: int | None = None
    pilot: bool = False


def new_token() -> str:
    return secrets.token_urlsafe(24)


def create_visit(
    db: Database,
    subject: Subject,
    study: str,
    free_play: str = "",
    *,
    token: str | None = None,
    list_number: int | None = None,
    pilot: bool = False,
    round_name: str | None = None,
    browser: str | None = None,
) -> VisitRecord:
    visit = VisitRecord(
        str(uuid.uuid4()), token or new_token(), study, free_play, now_ms(), None, subject, list_number, pilot
    )
    db.run(
        "INSERT INTO visits (uuid, token, subject, study, free_play, started_ms, active_ms, list_number, pilot,"
        " simulated, round, browser) VALUES (?1,?2,?3,?4,?5,?6,?6,?7,?8,?9,?10,?11)",
        *(visit.uuid, visit.token, subject.uuid, study, free_play, visit.started_ms, list_number, pilot),
        *(subject.simulated, round_name, browser),
    )
    return visit


def mark_active(db: Database, visit: str) -> None:
    db.run("UPDATE visits SET active_ms = ? WHERE uuid = ?", now_ms(), visit)


def list_counts(
    db: Database, study_name: str, pilot: bool, simulated: bool, active_since_ms: int
) -> dict[int, tuple[int, int]]:
    """For each list, over all versions of a study: the visits that hold a slot, and those ever begun.

    Pilots and simulated subjects are counted among their own kind, so they take no subject's slot.
    """
    rows = db.run(
        "SELECT list_number,"
        " count(*) FILTER (WHERE released_ms IS NULL AND (finished_ms IS NOT NULL OR active_ms >= ?)), count(*)"
        " FROM studies CROSS JOIN visits ON study = hash"
        " WHERE name = ? AND pilot = ? AND list_number IS NOT NULL AND simulated = ? GROUP BY list_number",
        *(active_since_ms, study_name, pilot, simulated),
    )
    return {number: (held, begun) for number, held, begun in rows}


def lists_in_play(db: Database, study_name: str, *, active_since_ms: int) -> list[int]:
    """The list of each subject who holds a slot and has not finished. Whoever has been idle longest is first."""
    rows = db.run(
        "SELECT list_number FROM studies CROSS JOIN visits ON study = hash"
        " WHERE name = ? AND NOT pilot AND NOT simulated AND list_number IS NOT NULL"
        " AND finished_ms IS NULL AND released_ms IS NULL AND active_ms >= ? ORDER BY active_ms",
        *(study_name, active_since_ms),
    )
    return [number for (number,) in rows]


def release_visits(db: Database, subject: str) -> None:
    db.run("UPDATE visits SET released_ms = ? WHERE subject = ? AND released_ms IS NULL", now_ms(), subject)


def item_counts(
    db: Database, study_name: str, pilot: bool, simulated: bool, active_since_ms: int
) -> dict[tuple[str, str], int]:
    """For each item and condition: the subjects who have answered it, or are playing and will come to it."""
    rows = db.run(
        "SELECT item, condition, sum(subjects) FROM (SELECT variant, count(*) AS subjects"
        " FROM studies CROSS JOIN visits AS v ON v.study = hash CROSS JOIN sessions AS s ON visit = v.uuid"
        " WHERE name = ? AND pilot = ? AND simulated = ?"
        " AND iif(s.finished_ms IS NULL, v.finished_ms IS NULL AND active_ms >= ?,"
        " EXISTS (SELECT 1 FROM responses WHERE session = s.id)) GROUP BY variant)"
        " JOIN variants ON hash = variant GROUP BY item, condition",
        *(study_name, pilot, simulated, active_since_ms),
    )
    return {(item, condition): subjects for item, condition, subjects in rows}


def free_play_visits(db: Database, free_play: str, *, simulated: bool) -> int:
    return int(
        db.value("SELECT count(*) FROM visits WHERE free_play = ? AND simulated = ?", free_play, simulated)
    )


def finish_visit(db: Database, visit: str) -> None:
    db.run("UPDATE visits SET finished_ms = ? WHERE uuid = ? AND finished_ms IS NULL", now_ms(), visit)


def visit_with_token(db: Database, token: str) -> VisitRecord | None:
    return next(map(_record, db.run(f"{_SELECT} WHERE token = ? AND released_ms IS NULL", token)), None)


def was_stored(db: Database, token: str, subject: str) -> bool:
    """Whether a visit with this token is there, if only as released, or its subject has been erased."""
    sql = "SELECT 1 FROM visits WHERE token = ? UNION ALL SELECT 1 FROM tombstones WHERE subject = ?"
    return bool(db.value(sql, token, subject))


def visits_of(db: Database, subject: Subject) -> list[VisitRecord]:
    """Newest first."""
    return list(map(_record, db.run(f"{_SELECT} WHERE subject = ? ORDER BY visits.rowid DESC", subject.uuid)))


def visits_in_browser(db: Database, browser: str, *, recruited: bool = False) -> list[VisitRecord]:
    """The visits begun in one browser, with a recruiter's id or without. Newest first."""
    rows = db.run(
        f"{_SELECT} WHERE browser = ? AND released_ms IS NULL"
        " AND (subject IN (SELECT subject FROM recruits)) = ? ORDER BY visits.rowid DESC",
        *(browser, recruited),
    )
    return list(map(_record, rows))


def save_answers(db: Database, visit: str, page: str, answers: Mapping[str, str]) -> None:
    """The first answer to a page stands."""
    stored = json.dumps(dict(answers), ensure_ascii=False)
    db.run("INSERT INTO answers VALUES (?,?,?,?) ON CONFLICT DO NOTHING", visit, page, stored, now_ms())


def load_answers(db: Database, visit: str) -> dict[str, dict[str, str]]:
    rows = db.run("SELECT page, answers FROM answers WHERE visit = ?", visit)
    return {page: json.loads(answers) for page, answers in rows}


def _record(row: Row) -> VisitRecord:
    *fields, list_number, pilot, subject, name, simulated = row
    person = Subject(subject, name, bool(simulated))
    return VisitRecord(*fields, subject=person, list_number=list_number, pilot=bool(pilot))  # type: ignore[misc]
