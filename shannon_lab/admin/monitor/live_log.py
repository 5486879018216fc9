"""A copy of the log in memory that reads only what is new."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.dataset import Dataset
from shannon_lab.analysis.exclusions import automatic_grounds
from shannon_lab.collector import collector_paused
from shannon_lab.store import activity
from shannon_lab.store.activity import SessionActivity, VisitActivity
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.exclusions import Exclusion, standing_flags
from shannon_lab.store.responses import RESPONSE_DTYPE
from shannon_lab.store.sessions import SessionRecord, sessions_with_ids
from shannon_lab.store.studies import StudyRecord, load_studies
from shannon_lab.store.visits import load_answers

_SWEPT_A_READ = 2000
_CLOCK_SLACK_MS = 5000
_NO_RESPONSES = np.empty(0, RESPONSE_DTYPE)


@dataclass(slots=True)
class LiveSession:
    record: SessionRecord
    activity: SessionActivity
    responses: NDArray[Any] = field(default_factory=lambda: _NO_RESPONSES)
    automatic_grounds: Sequence[Exclusion] = ()

    @property
    def sitting(self) -> str:
        """Its visit, or for an imported session its subject and study."""
        return self.record.visit or f"{self.record.subject.uuid} {self.record.study}"


class LiveLog:
    """The reads are not one snapshot, so what changes during one is put right by the next.

    A study of items has a session for every answer. So each update reads those in play, and goes through the
    others, which only a merge or an import changes, a share at a time.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._changes: object = None
        self._read_ms = 0
        self._unswept: list[int] = []
        self._sweep_again = False
        self._sessions: dict[int, LiveSession] = {}
        self._by_hand: dict[int, list[Exclusion]] = {}
        self.sittings: defaultdict[str, dict[int, LiveSession]] = defaultdict(dict)
        self.visits: dict[str | None, VisitActivity] = {}
        self.studies: dict[str, StudyRecord] = {}

    # A full collection stops every thread for 50 ms, and in the middle of a read it would stop the subjects too.
    @collector_paused()
    def update(self) -> set[str]:
        """The sittings that have changed."""
        db, began_ms, changes = self._db, now_ms(), activity.change_count(self._db)
        sweep_again = self._sweep_again or changes != self._changes
        if not (sweep_again or self._unswept):
            return set()
        unswept, sweep_again = (
            (self._unswept, sweep_again) if self._unswept else (sorted(self._sessions), False)
        )
        last_id, changed = max(self._sessions, default=0), set[str]()
        if activity.session_count(db, last_id) == len(self._sessions):
            read = activity.recent_activity(
                db, self._read_ms - _CLOCK_SLACK_MS, last_id, unswept[:_SWEPT_A_READ]
            )
        else:
            read = activity.session_activity(db)
            changed |= {self._forget(gone) for gone in self._sessions.keys() - {each.id for each in read}}
        visits, by_hand = activity.visit_activity(db), standing_flags(db)
        self.studies = load_studies(db)
        changed |= self._take(
            [a for a in read if a.id not in self._sessions or a != self._sessions[a.id].activity]
        )
        changed |= {uuid for uuid, visit in visits.items() if uuid and visit != self.visits.get(uuid)}
        for session in (by_hand.keys() | self._by_hand.keys()) & self._sessions.keys():
            if by_hand.get(session) != self._by_hand.get(session):
                changed.add(self._sessions[session].sitting)
        for sitting in changed & visits.keys() & self.sittings.keys():
            self._apply_rules(visits[sitting], self.sittings[sitting])
        self.visits, self._by_hand, self._changes, self._read_ms = visits, by_hand, changes, began_ms
        self._unswept, self._sweep_again = unswept[_SWEPT_A_READ:], sweep_again
        return changed

    def exclusions(self, session: LiveSession) -> list[Exclusion]:
        return [*self._by_hand.get(session.record.id, ()), *session.automatic_grounds]

    def dataset(self) -> Dataset:
        """It may be called from another thread during an update."""
        sessions = sorted(self._sessions.values(), key=lambda s: (s.record.started_ms, s.record.id))
        exclusions = {s.record.id: own for s in sessions if (own := self.exclusions(s))}
        return Dataset(self.studies, [(s.record, s.responses) for s in sessions], exclusions)

    def _take(self, moved: Sequence[SessionActivity]) -> set[str]:
        # An import or a merge may have changed a session's task, so only one that was played here is kept.
        known = {
            a.id: s
            for a in moved
            if (s := self._sessions.get(a.id)) and a.visit and a.visit == s.activity.visit
        }
        new = [each for each in moved if each.id not in known]
        records, logs = (
            sessions_with_ids(self._db, [each.id for each in new]),
            activity.whole_logs(self._db, new),
        )
        changed = {self._forget(each.id) for each in new if each.id in self._sessions}
        for each in moved:
            if session := known.get(each.id):
                if each.responses > len(session.responses):
                    more = activity.responses_from(self._db, each.id, len(session.responses))
                    session.responses = np.concatenate((session.responses, more))
                session.activity = each
            elif (record := records.get(each.id)) and record.study in self.studies:
                session = LiveSession(record, each, logs.get(each.id, _NO_RESPONSES))
                self._sessions[each.id] = self.sittings[session.sitting][each.id] = session
            if session:
                changed.add(session.sitting)
        return changed

    def _forget(self, session: int) -> str:
        sitting = self._sessions.pop(session).sitting
        del self.sittings[sitting][session]
        if not self.sittings[sitting]:
            del self.sittings[sitting]
        return sitting

    def _apply_rules(self, visit: VisitActivity, sessions: dict[int, LiveSession]) -> None:
        own = [session.activity for session in sessions.values()]
        study, answers = self.studies[own[0].study], partial(load_answers, self._db)
        for session, grounds in automatic_grounds(
            study, visit, own, answers, lambda session: sessions[session].responses, in_play=True
        ):
            sessions[session].automatic_grounds = grounds
