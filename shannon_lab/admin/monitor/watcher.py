"""Who is where, and who needs a look."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from shannon_lab.admin.monitor.estimates import RunningScores, study_title, updated_scores
from shannon_lab.admin.monitor.live_log import LiveLog
from shannon_lab.admin.monitor.overview import Overview, SessionStatus, State, SubjectStatus
from shannon_lab.admin.monitor.parts import Part, parts_of
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.store.subjects import SHORT_ID

IDLE_MINUTES = 2.0
LEFT_MINUTES = 30.0
_ORDER = {State.PLAYING: 0, State.IDLE: 0, State.LEFT: 1, State.DONE: 1}
_QUICK_S = 0.05
_FEW_RESPONSES = 100_000
_RESPONSES_A_SESSION = 20
"""What a session costs the estimates, beside its responses."""
_REST = 3
"""Slow estimates rest for so many times as long as they took, to leave the machine to the subjects."""


@dataclass
class _Sitting:
    first: SessionRecord
    parts: list[Part]
    scored: tuple[SessionStatus, ...] = ()


class Watcher:
    """Follows a database that others are writing to. It writes nothing.

    In a large database the estimates are worked out in the background, and so may be some seconds old.
    """

    def __init__(self, db: Database, *, idle_minutes: float = IDLE_MINUTES) -> None:
        self.path = db.path
        self._idle_s = 60 * idle_minutes
        self._log = LiveLog(db)
        self._sittings: dict[str, _Sitting] = {}
        self._scores, self._stale = RunningScores({}), True
        self._background = ThreadPoolExecutor(1, "estimates")
        self._scoring: Future[RunningScores] | None = None
        self._took_s = self._ended_at = 0.0

    def refresh(self, at_ms: int | None = None) -> Overview:
        """Read what is new. `at_ms` stands in for the clock."""
        log, before = self._log, self._scores
        for key in log.update():
            self._stale = True
            self._sittings.pop(key, None)
            if key in log.sittings:
                self._sittings[key] = _Sitting(
                    next(iter(log.sittings[key].values())).record, parts_of(log, key)
                )
        parts = [part for sitting in self._sittings.values() for part in sitting.parts]
        responses = sum(part.responses for part in parts)
        work = responses + _RESPONSES_A_SESSION * sum(len(part.sessions) for part in parts)
        self._update_scores(at_once=work < _FEW_RESPONSES or self._took_s < _QUICK_S)
        for sitting in self._sittings.values():
            if self._scores is not before or not sitting.scored:
                sitting.scored = tuple(part.scored(self._scores) for part in sitting.parts)
        newest_first = sorted(
            self._sittings.items(), key=lambda e: (e[1].first.started_ms, e[1].first.id), reverse=True
        )
        subjects = [self._subject(key, sitting, at_ms or now_ms()) for key, sitting in newest_first]
        subjects.sort(key=lambda subject: (subject.simulated, _ORDER[subject.state]))
        return Overview(subjects, self._scores.running, responses)

    def _update_scores(self, *, at_once: bool) -> None:
        if self._scoring is None and self._stale and (at_once or self._rested()):
            self._stale, self._scoring = False, self._background.submit(self._score)
        if (scoring := self._scoring) and (at_once or scoring.done()):
            self._scoring = None
            self._scores = scoring.result()

    def _rested(self) -> bool:
        return time.perf_counter() > self._ended_at + _REST * self._took_s

    def _score(self) -> RunningScores:
        began = time.perf_counter()
        scores = updated_scores(self._log.dataset(), self._scores)
        self._ended_at = time.perf_counter()
        # The longest so far, since a change to one small condition says nothing of the others.
        self._took_s = max(self._took_s, self._ended_at - began)
        return scores

    def _subject(self, key: str, sitting: _Sitting, at_ms: int) -> SubjectStatus:
        record, visit, parts = sitting.first, self._log.visits.get(key), sitting.scored
        quiet_s, state = None, State.DONE
        if visit:
            quiet_s = max(0, at_ms - max(visit.last_ms, *(part.last_ms for part in sitting.parts))) / 1000
            state = State.DONE if visit.finished else self._state(quiet_s)
        return SubjectStatus(
            key=key,
            name=record.subject.name,
            short_id=record.subject.uuid[:SHORT_ID],
            study=study_title(self._log.studies[record.study]),
            list_number=visit.list_number if visit else None,
            simulated=record.subject.simulated,
            state=state,
            quiet_s=quiet_s,
            parts=parts,
            at=next((number for number, part in enumerate(parts) if not part.finished), len(parts) - 1),
        )

    def _state(self, quiet_s: float) -> State:
        if quiet_s < self._idle_s:
            return State.PLAYING
        return State.IDLE if quiet_s < self._idle_s + 60 * LEFT_MINUTES else State.LEFT
