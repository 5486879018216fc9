"""Rounds: what a server must remember across a restart."""

import secrets
from dataclasses import astuple, dataclass

from shannon_lab.store.database import Database


@dataclass(frozen=True)
class Round:
    study: str
    """The study's name, so that a round outlasts an edit of its study."""
    free_play: str
    pilot: bool
    secret: str
    """It opens the experimenter's pages."""
    opened_ms: int = 0
    stopped: bool = False


def present_round(db: Database, study: str, free_play: str, pilot: bool) -> Round:
    """The round of a study, or of one command of free play. The first call makes one."""
    for secret, opened_ms, stopped in db.run(
        "SELECT secret, opened_ms, stopped FROM rounds WHERE study = ? AND free_play = ? AND pilot = ?",
        *(study, free_play, pilot),
    ):
        return Round(study, free_play, pilot, secret, opened_ms, bool(stopped))
    return save_round(db, Round(study, free_play, pilot, secrets.token_urlsafe(18)))


def save_round(db: Database, state: Round) -> Round:
    db.run("INSERT OR REPLACE INTO rounds VALUES (?,?,?,?,?,?,0)", *astuple(state))
    return state


def sessions_of_round(db: Database, state: Round) -> list[str]:
    """The UUID of each session played in a browser, oldest first."""
    rows = db.run(
        "SELECT sessions.uuid FROM visits JOIN sessions ON visit = visits.uuid"
        " JOIN studies ON hash = visits.study"
        " WHERE name = ? AND free_play = ? AND pilot = ? AND visits.started_ms >= ?"
        " AND origin = 'browser' ORDER BY id",
        *(state.study, state.free_play, state.pilot, state.opened_ms),
    )
    return [uuid for (uuid,) in rows]
