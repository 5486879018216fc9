"""Rounds: what a server must remember across a restart."""

import secrets
from dataclasses import astuple, dataclass, replace
from datetime import datetime

from shannon_lab.store.database import Database, now_ms

_IN_ROUND = (
    "visits.study IN (SELECT hash FROM studies WHERE name = ?) AND free_play = ? AND pilot = ?"
    " AND visits.started_ms >= ?"
)
_IN_BROWSER = f"{_IN_ROUND} AND uuid IN (SELECT visit FROM sessions WHERE origin = 'browser')"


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
    names_hidden: bool | None = None
    """`None` until the teacher has chosen."""
    name: str | None = None
    """As in `2027-01-02 14:05 (round 3)`. A round gets this and `begun_ms` when someone first joins."""
    begun_ms: int | None = None

    @property
    def key(self) -> tuple[str, str, bool, int]:
        return self.study, self.free_play, self.pilot, self.opened_ms


def present_round(db: Database, study: str, free_play: str, pilot: bool) -> Round:
    """The round of a study, or of one command of free play. The first call makes one."""
    for secret, opened_ms, stopped, hidden, name, begun_ms in db.run(
        "SELECT secret, opened_ms, stopped, names_hidden, name, begun_ms FROM rounds"
        " WHERE study = ? AND free_play = ? AND pilot = ?",
        *(study, free_play, pilot),
    ):
        hidden = None if hidden is None else bool(hidden)
        return Round(study, free_play, pilot, secret, opened_ms, bool(stopped), hidden, name, begun_ms)
    return save_round(db, Round(study, free_play, pilot, secrets.token_urlsafe(18)))


def save_round(db: Database, state: Round) -> Round:
    db.run("INSERT OR REPLACE INTO rounds VALUES (?,?,?,?,?,?,?,?,?)", *astuple(state))
    return state


def begun_round(db: Database, state: Round) -> Round:
    """The round as it now stands, named after the local time at which it was first joined."""
    state = present_round(db, state.study, state.free_play, state.pilot)
    if state.name:
        return state
    # A round that was open before the file was upgraded has visits already.
    begun_ms = db.value(f"SELECT min(started_ms) FROM visits WHERE {_IN_BROWSER}", *state.key) or now_ms()
    number = db.value("SELECT count(DISTINCT round) + 1 FROM visits")
    name = f"{datetime.fromtimestamp(begun_ms / 1000):%Y-%m-%d %H:%M} (round {number})"
    db.run(f"UPDATE visits SET round = ? WHERE {_IN_BROWSER}", name, *state.key)
    return save_round(db, replace(state, name=name, begun_ms=begun_ms))


def sessions_of_round(db: Database, state: Round) -> list[int]:
    """The id of each session played in a browser, oldest first."""
    rows = db.run(
        "SELECT id FROM visits JOIN sessions ON visit = visits.uuid"
        f" WHERE {_IN_ROUND} AND origin = 'browser' ORDER BY id",
        *state.key,
    )
    return [session for (session,) in rows]


def visit_rounds(db: Database) -> dict[str, str]:
    """The name of the round that each visit joined, where it joined one."""
    return dict(db.run("SELECT uuid, round FROM visits WHERE round IS NOT NULL"))
