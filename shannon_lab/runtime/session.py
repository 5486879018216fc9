"""A session in play: the engine in step with its log."""

from shannon_lab.errors import IllegalMoveError, OutOfStepError
from shannon_lab.games.engine import GameState
from shannon_lab.games.moves import Move, Outcome
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.responses import Response, append_event, append_responses, load_responses
from shannon_lab.store.sessions import SessionRecord, finish_session


class Session:
    """The replay of one session's log. Other processes may add to the log; `catch_up` reads what they added."""

    def __init__(self, db: Database, record: SessionRecord, state: GameState | None = None) -> None:
        self._db = db
        self.record = record
        self.state = state or GameState(record.task)
        self.outcomes: list[Outcome] = []
        self.catch_up()

    @property
    def seq(self) -> int:
        """The number that the next response must carry."""
        return len(self.outcomes)

    def catch_up(self) -> None:
        for response in load_responses(self._db, self.record.id, self.seq):
            self.take(response.outcome)

    def write(self, seq: int, move: Move, rt_ms: float | None) -> Outcome:
        """Judge a move and add it to the open transaction. `take` it once that has committed."""
        if seq != self.seq:
            raise OutOfStepError(
                "This session has moved on in another window. Carry on from where it now stands."
            )
        if rt_ms is not None and not 0 <= rt_ms < 1e12:
            raise IllegalMoveError("A response time is a number of milliseconds from 0 up.")
        outcome = self.state.judge(move)
        append_responses(self._db, self.record.id, seq, [Response(outcome, rt_ms, now_ms())])
        if self.ends_with(outcome):
            finish_session(self._db, self.record.id)
        return outcome

    def take(self, outcome: Outcome) -> None:
        self.state.advance(outcome)
        self.outcomes.append(outcome)

    def ends_with(self, outcome: Outcome) -> bool:
        task = self.record.task
        return outcome.settled and outcome.position == task.positions(task.spans[-1])[-1]

    def note(self, kind: str, detail: str = "") -> None:
        with self._db.transaction():
            append_event(self._db, self.record.id, self.seq, kind, detail)
