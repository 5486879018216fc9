"""Rounds: what a server must remember across a restart."""

import secrets
from dataclasses import astuple, dataclass

from shannon_lab.store.database import Database


@dataclass(frozen=True)
class Round:
    design: str
    """Free play's request or `study NAME`, perhaps after `pilot`. A round outlasts an edit of its study."""
    secret: str
    """It opens the experimenter's pages."""
    opened_ms: int = 0
    stopped: bool = False

    @property
    def pilot(self) -> bool:
        return self.design.startswith("pilot ")


def present_round(db: Database, design: str) -> Round:
    """The round of this design. The first call makes one."""
    for secret, opened_ms, stopped in db.run(
        "SELECT secret, opened_ms, stopped FROM rounds WHERE design = ?", design
    ):
        return Round(design, secret, opened_ms, bool(stopped))
    return save_round(db, Round(design, secrets.token_urlsafe(18)))


def save_round(db: Database, state: Round) -> Round:
    db.run("INSERT OR REPLACE INTO rounds VALUES (?,?,?,?)", *astuple(state))
    return state


def sessions_of_round(db: Database, state: Round) -> list[str]:
    """The UUID of each session played in a browser, oldest first."""
    rows = db.run(
        "SELECT sessions.uuid FROM visits JOIN sessions ON visit = visits.uuid"
        " JOIN studies ON hash = visits.study"
        " WHERE ? IN (request, 'study ' || name) AND pilot = ? AND visits.started_ms >= ?"
        " AND origin = 'browser' ORDER BY id",
        *(state.design.removeprefix("pilot "), state.pilot, state.opened_ms),
    )
    return [uuid for (uuid,) in rows]
