"""A session in play: the engine in step with its log."""

import math
from collections.abc import Sequence

from shannon_lab.errors import IllegalMoveError, OutOfStepError
from shannon_lab.games.engine import GameState
from shannon_lab.games.moves import SKIP, Move, Outcome
from shannon_lab.games.task import Task
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.responses import Response, absences_ms, append_event, append_responses, load_responses
from shannon_lab.store.sessions import SessionRecord, finish_session
from shannon_lab.studies.definition import Limits

ABSENT_AFTER_S = 120
"""A response that took longer was interrupted, and takes nothing off a time limit."""


class LimitedState(GameState):
    def __init__(self, tasks: Sequence[Task], guesses_per_symbol: int | None) -> None:
        self.stopped = False
        self._guesses_per_symbol = guesses_per_symbol
        super().__init__(*tasks)

    @property
    def done(self) -> bool:
        return self.stopped or super().done

    def judge(self, move: Move) -> Outcome:
        outcome = super().judge(move)
        return outcome._replace(settled=True) if outcome.guesses == self._guesses_per_symbol else outcome


class Session:
    """The replay of one session's log. Other processes may add to the log; `catch_up` reads what they added.

    Limits follow from the log alone, so a resumed session ends where it would have. A run of items is played
    as one session, though each item has a record of its own.
    """

    def __init__(self, db: Database, records: Sequence[SessionRecord], limits: Limits) -> None:
        self._db, self._limits = db, limits
        self.records = records
        self.state = LimitedState([record.task for record in records], limits.guesses_per_symbol)
        self.outcomes: list[Outcome] = []
        self._spent_ms = 0.0
        self._away_ms: dict[int, float] = {}
        self._moves_in_record = 0
        self.catch_up()
        # A session that a limit has ended stays ended, however its time is counted now.
        self.state.stopped |= self.record.finished_ms is not None

    @property
    def record(self) -> SessionRecord:
        """The one in play."""
        return self.records[self.state.task_number]

    @property
    def seq(self) -> int:
        """The number that the next response must carry."""
        return len(self.outcomes)

    @property
    def seconds_left(self) -> float | None:
        """Of the time limit, if one applies, as of the last response."""
        if self._limits.minutes is None or self.record.task.practice:
            return None
        return max(0.0, self._limits.minutes * 60 - self._spent_ms / 1000)

    @property
    def capital_bits(self) -> float:
        """Log2 of the capital, were play to end now: the rest is spread evenly over a symbol that is still open."""
        return self.state.view().capital_bits[-1] + sum(math.log2(o.payoff) for o in self._open if o.payoff)

    @property
    def points(self) -> int:
        """The lead over par, counted likewise."""
        view = self.state.view()
        return view.points[-1] + sum(view.rules.game.points(o.probability, o.payoff) for o in self._open)

    @property
    def _open(self) -> list[Outcome]:
        """The last response, if it left its symbol open."""
        return [outcome for outcome in self.outcomes[-1:] if not outcome.settled]

    def catch_up(self) -> None:
        record = None
        while record is not self.record:
            record = self.record
            self._away_ms = absences_ms(self._db, record.id) if self._limits.minutes else {}
            for response in load_responses(self._db, record.id, self._seq_in_record):
                if response.outcome.move != SKIP:
                    self.take(response.outcome, response.rt_ms)

    def write(self, seq: int, move: Move, rt_ms: float | None) -> Outcome:
        """Judge a move and add it to the open transaction. `take` it once that has committed."""
        if seq != self.seq:
            raise OutOfStepError(
                "This session has moved on in another window. Carry on from where it now stands."
            )
        if rt_ms is not None and not 0 <= rt_ms < 1e12:
            raise IllegalMoveError("A response time is a number of milliseconds from 0 up.")
        outcome = self.state.judge(move)
        self._append(self.record, self._seq_in_record, outcome, rt_ms)
        for skip in self.state.skips():
            self._append(self.records[skip.task_number], skip.seq, skip.outcome, None)
        if self.ends_with(outcome, rt_ms):
            # A limit ends the items that were not reached too.
            for record in self.records[self.state.task_number :]:
                finish_session(self._db, record.id)
        return outcome

    def take(self, outcome: Outcome, rt_ms: float | None) -> None:
        record, stopped = self.record, self.ends_with(outcome, rt_ms)
        self._spent_ms += self._counted_ms(rt_ms)
        self.state.advance(outcome)
        self.state.stopped = stopped
        self._moves_in_record = self._moves_in_record + 1 if record is self.record else 0
        self.outcomes.append(outcome)

    def ends_with(self, outcome: Outcome, rt_ms: float | None) -> bool:
        """Only a settled symbol ends a session: cutting one short would drop just the hard ones."""
        task, minutes, guesses = self.record.task, self._limits.minutes, self._limits.guesses
        out_of_time = minutes is not None and self._spent_ms + self._counted_ms(rt_ms) >= minutes * 60_000
        out_of_guesses = guesses is not None and self.seq + 1 >= guesses
        at_limit = not task.practice and (out_of_time or out_of_guesses)
        return outcome.settled and (at_limit or not self.state.asks_more)

    def note(self, kind: str, detail: str = "") -> None:
        with self._db.transaction():
            append_event(self._db, self.record.id, self._seq_in_record, kind, detail)

    def _counted_ms(self, rt_ms: float | None) -> float:
        """How much of the next response's time counts towards the limit."""
        present_ms = max(0.0, (rt_ms or 0) - self._away_ms.get(self._seq_in_record, 0))
        return present_ms if present_ms <= ABSENT_AFTER_S * 1000 else 0.0

    @property
    def _seq_in_record(self) -> int:
        """A task with lineups has one row for each, whether it was shown or skipped."""
        task = self.record.task
        if task.lineups is None:
            return self._moves_in_record
        return len(task.places) if self.state.done else task.places.index(self.state.position)

    def _append(self, record: SessionRecord, seq: int, outcome: Outcome, rt_ms: float | None) -> None:
        append_responses(self._db, record.id, seq, [Response(outcome, rt_ms, now_ms())])
        if outcome.settled and outcome.position == record.task.places[-1]:
            finish_session(self._db, record.id)
