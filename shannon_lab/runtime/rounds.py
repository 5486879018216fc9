"""A round: everyone who joins one server's game, until the teacher stops it or starts another."""

from dataclasses import replace
from enum import StrEnum

from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.entry import Entrant, Origin, join
from shannon_lab.runtime.visit import Visit
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.rounds import Round, present_round, save_round, sessions_of_round
from shannon_lab.store.studies import content_hash, study_versions
from shannon_lab.store.visits import visits_in_browser

__all__ = [
    "Round",
    "RoundChange",
    "change_round",
    "entrant_to",
    "held_up",
    "join_round",
    "open_round",
    "public_name",
    "sessions_begun",
]


class RoundChange(StrEnum):
    STOP = "stop"
    REOPEN = "reopen"
    NEW = "new"
    HIDE_NAMES = "hide_names"
    SHOW_NAMES = "show_names"


def open_round(db: Database, design: StudyDesign, *, pilot: bool = False) -> Round:
    """The design's round as it was left, so that a restarted server carries on. Pilots have their own."""
    with db.transaction():
        return present_round(db, design.study.name, design.free_play, pilot)


def change_round(db: Database, state: Round, change: RoundChange) -> Round:
    with db.transaction():
        state = present_round(db, state.study, state.free_play, state.pilot)
        if change is RoundChange.NEW:
            state = replace(state, stopped=False, opened_ms=now_ms(), name=None, begun_ms=None)
        elif change in (RoundChange.STOP, RoundChange.REOPEN):
            state = replace(state, stopped=change is RoundChange.STOP)
        else:
            state = replace(state, names_hidden=change is RoundChange.HIDE_NAMES)
        return save_round(db, state)


def entrant_to(state: Round, name: str | None, external_id: str | None, browser: str | None) -> Entrant:
    """An entrant at a browser. The browser's id would reopen their visit, so only its hash is stored."""
    return Entrant(
        name,
        Origin.BROWSER,
        trusted=False,
        external_id=external_id,
        pilot=state.pilot,
        fresh=external_id is None,
        browser=content_hash(browser)[:32] if browser else None,
        round=state,
    )


def join_round(
    db: Database, design: StudyDesign, state: Round, entrant: Entrant, *, again: bool = False
) -> Visit:
    """A browser has one visit a round, however often it asks: from two tabs, or after a reply was lost.

    In free play, someone who has finished may play `again`.
    """
    own = (
        _visit_in_round(db, design, state, entrant.browser)
        if entrant.browser and entrant.external_id is None
        else None
    )
    if own and not (again and state.free_play and own.step is None):
        return own
    return join(db, design, entrant)


def sessions_begun(db: Database, state: Round) -> int:
    return len(sessions_of_round(db, state))


def held_up(state: Round, visit: Visit) -> bool:
    """Whether the visit must wait, because its round has been stopped or has given way to another round or game.

    A study's subject never waits: their games are ended here, and they go on to the debrief and their code.
    """
    stopped = state.stopped or (visit.stored and visit.record.started_ms < state.opened_ms)
    if visit.record.free_play:
        return stopped or visit.record.free_play != state.free_play
    if stopped and visit.stored:
        visit.stop_games()
        return False
    return stopped


def public_name(state: Round) -> str:
    """Tells one round from another, and says nothing of its passage."""
    return content_hash(state.secret, state.opened_ms)[:12]


def _visit_in_round(db: Database, design: StudyDesign, state: Round, browser: str) -> Visit | None:
    versions = study_versions(db, state.study)
    for record in visits_in_browser(db, browser):
        same_game = record.study in versions and (record.free_play, record.pilot) == (
            state.free_play,
            state.pilot,
        )
        if same_game and record.started_ms >= state.opened_ms:
            return Visit(db, record, design)
    return None
