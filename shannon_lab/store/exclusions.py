"""Flags set and lifted by hand. They are only ever added to."""

import uuid

from shannon_lab.store.database import Database, now_ms


def record_flag(db: Database, subject: str, session: str | None, *, excluded: bool, reason: str) -> None:
    """Flag one session or, without one, all that the subject has played and will play."""
    # After every earlier decision, even if the clock was set back or another lab's ran ahead.
    db.run(
        "INSERT INTO exclusions SELECT ?1, ?2, ?3, ?4, ?5, max(?6, coalesce(max(at_ms) + 1, 0))"
        " FROM exclusions WHERE subject = ?2",
        *(str(uuid.uuid4()), subject, session, excluded, reason, now_ms()),
    )


def flagged_by_hand(db: Database) -> dict[int, str]:
    """The reason for each session whose flag stands, by session id."""
    decisions = db.run(
        "SELECT s.id, excluded, reason FROM exclusions AS e CROSS JOIN sessions AS s"
        " ON s.subject = e.subject AND coalesce(session_uuid, s.uuid) = s.uuid ORDER BY at_ms, e.uuid"
    )
    latest = {session: reason if excluded else None for session, excluded, reason in decisions}
    return {session: reason for session, reason in latest.items() if reason is not None}


def pilot_sessions(db: Database) -> set[int]:
    rows = db.run("SELECT id FROM visits CROSS JOIN sessions ON visit = visits.uuid WHERE pilot")
    return {session for (session,) in rows}
