"""A copy of the log in memory that reads only what is new."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.dataset import Dataset
from shannon_lab.analysis.exclusions import automatic_grounds, by_visit, median_rt_ms
from shannon_lab.collector import collector_paused
from shannon_lab.store.activity import (
    SessionActivity,
    VisitActivity,
    change_count,
    responses_from,
    session_activity,
    visit_activity,
)
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import Exclusion, standing_flags
from shannon_lab.store.responses import RESPONSE_DTYPE
from shannon_lab.store.sessions import SessionRecord, session_with_uuid
from shannon_lab.store.studies import StudyRecord, load_studies
from shannon_lab.store.visits import load_answers


@dataclass
class LiveSession:
    """A session, and what follows from its own log."""

    record: SessionRecord
    activity: SessionActivity
    responses: NDArray[Any] = field(default_factory=lambda: np.empty(0, RESPONSE_DTYPE))
    played: int = 0
    pace: float | None = None
    median_rt_ms: float = np.nan
    automatic_grounds: list[Exclusion] = field(default_factory=list)

    def extend(self, new: NDArray[Any]) -> None:
        self.responses = np.concatenate((self.responses, new))
        settled, times = self.responses["settled"], self.responses["rt_ms"]
        self.played = int(settled.sum())
        minutes = float(np.nansum(times)) / 60_000
        self.pace = int(settled[~np.isnan(times)].sum()) / minutes if minutes else None
        self.median_rt_ms = median_rt_ms(self.responses)


class LiveLog:
    """The reads are not one snapshot, so what changes during one is put right by the next."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._changes: object = None
        self._by_hand: dict[int, list[Exclusion]] = {}
        self.sessions: dict[int, LiveSession] = {}
        self.visits: dict[str | None, VisitActivity] = {}
        self.studies: dict[str, StudyRecord] = {}

    # A full collection stops every thread for 50 ms, and in the middle of a read it would stop the subjects too.
    @collector_paused()
    def update(self) -> None:
        db = self._db
        if (changes := change_count(db)) == self._changes:
            return
        activities = session_activity(db)
        visits = visit_activity(db)
        moved = {uuid for uuid, visit in visits.items() if visit != self.visits.get(uuid)}
        self.studies, self._by_hand = load_studies(db), standing_flags(db)
        sessions = {}
        for activity in activities:
            session = self.sessions.get(activity.id)
            if session is None or activity != session.activity or activity.visit in moved:
                session = self._caught_up(session, activity)
                moved.add(activity.visit)
            if session:
                sessions[activity.id] = session
        self.sessions, self.visits, self._changes = sessions, visits, changes
        for uuid, own in by_visit(s.activity for s in sessions.values() if s.activity.visit in moved).items():
            if visit := visits.get(uuid):
                self._apply_rules(visit, own)

    def dataset(self) -> Dataset:
        sessions = sorted(self.sessions.values(), key=lambda s: (s.record.started_ms, s.record.id))
        grounds = {s.record.id: [*self._by_hand.get(s.record.id, []), *s.automatic_grounds] for s in sessions}
        exclusions = {session: own for session, own in grounds.items() if own}
        return Dataset(self.studies, [(s.record, s.responses) for s in sessions], exclusions)

    def _apply_rules(self, visit: VisitActivity, own: list[SessionActivity]) -> None:
        study, answers = self.studies[own[0].study], partial(load_answers, self._db)
        for session, grounds in automatic_grounds(
            study, visit, own, answers, lambda session: self.sessions[session].responses, in_play=True
        ):
            self.sessions[session].automatic_grounds = grounds

    def _caught_up(self, session: LiveSession | None, activity: SessionActivity) -> LiveSession | None:
        if session is None or activity.visit is None or activity.visit != session.activity.visit:
            # An import or a merge may have changed its task.
            record = session_with_uuid(self._db, activity.uuid)
            if record is None or record.study not in self.studies:
                return None
            session = LiveSession(record, activity)
        if activity.responses > len(session.responses):
            session.extend(responses_from(self._db, activity.id, len(session.responses)))
        session.activity = activity
        return session
