"""A round: everyone who joins one server's game, until the teacher stops it or starts another."""

from dataclasses import replace
from enum import StrEnum

from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.visit import Visit
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.rounds import Round, present_round, save_round, sessions_of_round
from shannon_lab.store.studies import content_hash

__all__ = ["Round", "RoundChange", "change_round", "held_up", "open_round", "public_name", "sessions_begun"]


class RoundChange(StrEnum):
    STOP = "stop"
    REOPEN = "reopen"
    NEW = "new"


def open_round(db: Database, design: StudyDesign, *, pilot: bool = False) -> Round:
    """The design's round as it was left, so that a restarted server carries on. Pilots have their own."""
    with db.transaction():
        return present_round(db, design.study.name, design.free_play, pilot)


def change_round(db: Database, state: Round, change: RoundChange) -> Round:
    with db.transaction():
        state = replace(
            present_round(db, state.study, state.free_play, state.pilot), stopped=change is RoundChange.STOP
        )
        return save_round(db, replace(state, opened_ms=now_ms()) if change is RoundChange.NEW else state)


def sessions_begun(db: Database, state: Round) -> int:
    return len(sessions_of_round(db, state))


def held_up(state: Round, visit: Visit) -> bool:
    """Whether the visit must wait, because its round has been stopped or has given way to a new one.

    A study's subject never waits: their games are ended here, and they go on to the debrief and their code.
    """
    stopped = state.stopped or (visit.stored and visit.record.started_ms < state.opened_ms)
    if stopped and visit.stored and not visit.record.free_play:
        visit.stop_games()
        return False
    return stopped


def public_name(state: Round) -> str:
    """Tells one round from another, and says nothing of its passage."""
    return content_hash(state.secret, state.opened_ms)[:12]
