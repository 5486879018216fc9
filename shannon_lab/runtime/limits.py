"""Time and guess limits. They follow from the log alone, so a resumed session ends where it would have."""

from shannon_lab.games.engine import GameState
from shannon_lab.games.moves import Move, Outcome
from shannon_lab.games.task import Task
from shannon_lab.runtime.session import Session
from shannon_lab.store.database import Database
from shannon_lab.store.responses import load_responses
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.studies.definition import Limits


class LimitedState(GameState):
    def __init__(self, task: Task, guesses_per_symbol: int | None) -> None:
        self.stopped = False
        self._guesses_per_symbol = guesses_per_symbol
        super().__init__(task)

    @property
    def done(self) -> bool:
        return self.stopped or super().done

    def judge(self, move: Move) -> Outcome:
        outcome = super().judge(move)
        return outcome._replace(settled=True) if outcome.guesses == self._guesses_per_symbol else outcome


class LimitedSession(Session):
    """It ends only on a settled symbol: cutting one short would drop just the hard ones."""

    state: LimitedState

    def __init__(self, db: Database, record: SessionRecord, limits: Limits) -> None:
        self._limits = limits
        self._spent_ms = self._latest_ms = 0.0
        super().__init__(db, record, LimitedState(record.task, limits.guesses_per_symbol))

    def catch_up(self) -> None:
        for response in load_responses(self._db, self.record.id, self.seq):
            self._latest_ms = response.rt_ms or 0
            self.take(response.outcome)

    def write(self, seq: int, move: Move, rt_ms: float | None) -> Outcome:
        self._latest_ms = rt_ms or 0
        return super().write(seq, move, rt_ms)

    def take(self, outcome: Outcome) -> None:
        ends = self.ends_with(outcome)
        super().take(outcome)
        self._spent_ms += self._latest_ms
        self.state.stopped = ends

    def ends_with(self, outcome: Outcome) -> bool:
        minutes, guesses = self._limits.minutes, self._limits.guesses
        out_of_time = minutes is not None and self._spent_ms + self._latest_ms >= minutes * 60_000
        out_of_guesses = guesses is not None and self.seq + 1 >= guesses
        return super().ends_with(outcome) or (outcome.settled and (out_of_time or out_of_guesses))


def limited_session(db: Database, record: SessionRecord, limits: Limits) -> Session:
    """Practice has the limit on each symbol, which is part of the game, and no other."""
    if record.task.practice:
        limits = Limits(guesses_per_symbol=limits.guesses_per_symbol)
    unlimited = not (limits.minutes or limits.guesses or limits.guesses_per_symbol)
    return Session(db, record) if unlimited else LimitedSession(db, record, limits)
