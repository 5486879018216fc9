"""Flags set and lifted by hand. They are only ever added to."""

import uuid
from typing import NamedTuple

from shannon_lab.store.database import Database, now_ms


class SessionLabel(NamedTuple):
    """How an experimenter knows a session."""

    id: int
    uuid: str
    subject: str
    subject_id: str
    number: int
    """Among the subject's sessions, from 1."""
    study: str
    game: str
    passage: str
    practice: bool
    started_ms: int


def session_labels(db: Database, subject: str | None = None) -> list[SessionLabel]:
    rows = db.run(
        "SELECT id, s.uuid, subjects.name, subject,"
        " row_number() OVER (PARTITION BY subject ORDER BY started_ms, ordinal, id) AS number,"
        " studies.name, game, passages.name, practice, started_ms FROM sessions AS s"
        " JOIN subjects ON subjects.uuid = subject JOIN studies ON studies.hash = study"
        " JOIN rules ON rules.hash = s.rules JOIN passages ON passages.hash = passage"
        " WHERE subject = coalesce(?, subject) ORDER BY subjects.name, subject, number",
        subject,
    )
    return [SessionLabel(*row) for row in rows]


def record_flag(db: Database, subject: str, session: str | None, *, excluded: bool, reason: str) -> None:
    """Flag one session or, without one, all that the subject has played and will play."""
    # After every earlier decision, even if the clock was set back or another lab's ran ahead.
    db.run(
        "INSERT INTO exclusions SELECT ?1, ?2, ?3, ?4, ?5, max(?6, coalesce(max(at_ms) + 1, 0))"
        " FROM exclusions WHERE subject = ?2",
        *(str(uuid.uuid4()), subject, session, excluded, reason, now_ms()),
    )


def record_imported_flag(db: Database, subject: str, session: str, reason: str) -> None:
    """A log's flag has no time, so any decision made in a database goes before it. It takes its session's id."""
    db.run("INSERT INTO exclusions VALUES (?1, ?2, ?1, 1, ?3, 0)", session, subject, reason)


def flagged_by_hand(db: Database) -> dict[int, str]:
    """The reason for each session whose flag stands, by session id."""
    decisions = db.run(
        "SELECT s.id, excluded, reason FROM exclusions AS e CROSS JOIN sessions AS s"
        " ON s.subject = e.subject AND coalesce(session_uuid, s.uuid) = s.uuid ORDER BY at_ms, e.uuid"
    )
    latest = {session: reason if excluded else None for session, excluded, reason in decisions}
    return {session: reason for session, reason in latest.items() if reason is not None}


class StudySession(NamedTuple):
    id: int
    visit: str
    ordinal: int
    game: str
    visit_finished: bool
    focus_losses: int


FOCUS_LOSSES = "(SELECT count(*) FROM events WHERE session = id AND kind = 'focus' AND detail = 'lost')"


def played_sessions(db: Database, study: str) -> list[StudySession]:
    """A study's sessions that have a response, without practice."""
    rows = db.run(
        f"SELECT id, visit, ordinal, game, v.finished_ms IS NOT NULL, {FOCUS_LOSSES}"
        " FROM visits AS v CROSS JOIN sessions ON visit = v.uuid JOIN rules ON rules.hash = sessions.rules"
        " WHERE v.study = ? AND NOT practice AND EXISTS (SELECT 1 FROM responses WHERE session = id)",
        study,
    )
    return [StudySession(*row) for row in rows]


def pilot_sessions(db: Database) -> set[int]:
    rows = db.run("SELECT id FROM visits CROSS JOIN sessions ON visit = visits.uuid WHERE pilot")
    return {session for (session,) in rows}
