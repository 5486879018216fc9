"""Flags set and lifted by hand. They are only ever added to."""

import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from shannon_lab.store.database import Database, now_ms


@dataclass(frozen=True)
class Exclusion:
    source: Literal["hand", "rule", "pilot"]
    reason: str
    """The same words for every session excluded on the same ground, so that they can be counted."""

    def __str__(self) -> str:
        return self.reason if self.source == "pilot" else f"by {self.source}: {self.reason}"

    @staticmethod
    def listed_in(cell: str) -> list["Exclusion"]:
        """The grounds in a log's `exclusion_reason`: as an export lists them, or anyone's own words."""
        return [
            PILOT_RUN
            if ground == str(PILOT_RUN)
            else Exclusion("rule", ground.removeprefix("by rule: "))
            if ground.startswith("by rule: ")
            else Exclusion("hand", ground.removeprefix("by hand: "))
            for ground in re.split(r"; (?=by rule: |pilot$)", cell)
        ]


PILOT_RUN = Exclusion("pilot", "pilot")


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
        "INSERT INTO exclusions SELECT ?1, ?2, ?3, ?4, ?5, max(?6, coalesce(max(at_ms) + 1, 0)), 'hand'"
        " FROM exclusions WHERE subject = ?2",
        *(str(uuid.uuid4()), subject, session, excluded, reason, now_ms()),
    )


def record_imported_flag(db: Database, subject: str, session: str, grounds: Sequence[Exclusion]) -> None:
    """A log's flag has no time, so any decision made in a database goes before it."""
    db.run_many(
        "INSERT INTO exclusions VALUES (?, ?, ?, 1, ?, 0, ?)",
        [
            (f"{session} {n}", subject, session, ground.reason, ground.source)
            for n, ground in enumerate(grounds)
        ],
    )


def standing_flags(db: Database) -> dict[int, list[Exclusion]]:
    """The grounds of each session whose flag stands, by session id: the latest decision, or else its log's."""
    flags: dict[int, list[Exclusion]] = {}
    for session, excluded, at_ms, source, reason in db.run(
        "SELECT s.id, excluded, at_ms, source, reason FROM exclusions AS e CROSS JOIN sessions AS s"
        " ON s.subject = e.subject AND coalesce(session_uuid, s.uuid) = s.uuid ORDER BY at_ms, e.uuid"
    ):
        earlier = [] if at_ms else flags.get(session, [])
        flags[session] = [*earlier, Exclusion(source, reason)] if excluded else []
    return {session: grounds for session, grounds in flags.items() if grounds}
