"""A copy of the log in memory that reads only what is new."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.exclusions import median_rt_ms, rules_on_answers, rules_on_responses
from shannon_lab.collector import collector_paused
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import PILOT_RUN, Exclusion, StudySession, standing_flags
from shannon_lab.store.monitor import (
    SessionPulse,
    VisitPulse,
    change_count,
    responses_from,
    session_pulses,
    visit_pulses,
)
from shannon_lab.store.responses import RESPONSE_DTYPE
from shannon_lab.store.sessions import SessionRecord, session_with_uuid
from shannon_lab.store.studies import StudyRecord, load_studies
from shannon_lab.store.visits import load_answers
from shannon_lab.studies.answers import Answers


@dataclass
class Watched:
    """A session, and what follows from its own log."""

    record: SessionRecord
    pulse: SessionPulse
    responses: NDArray[Any] = field(default_factory=lambda: np.empty(0, RESPONSE_DTYPE))
    played: int = 0
    pace: float | None = None
    median_rt_ms: float = np.nan
    by_rule: tuple[Exclusion, ...] = ()

    def extend(self, new: NDArray[Any]) -> None:
        self.responses = np.concatenate((self.responses, new))
        settled, times = self.responses["settled"], self.responses["rt_ms"]
        self.played = int(settled.sum())
        minutes = float(np.nansum(times)) / 60_000
        self.pace = int(settled[~np.isnan(times)].sum()) / minutes if minutes else None
        self.median_rt_ms = median_rt_ms(self.responses)


class Mirror:
    """The reads are not one snapshot, so what changes during one is put right by the next."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._changes: object = None
        self._by_hand: dict[int, list[Exclusion]] = {}
        self._answers: dict[str, Answers] = {}
        self.sessions: dict[int, Watched] = {}
        self.visits: dict[str, VisitPulse] = {}
        self.studies: dict[str, StudyRecord] = {}

    # A full collection stops every thread for 50 ms, and in the middle of a read it would stop the subjects too.
    @collector_paused()
    def update(self) -> None:
        db = self._db
        if (changes := change_count(db)) == self._changes:
            return
        pulses = session_pulses(db)
        visits = {visit.uuid: visit for visit in visit_pulses(db)}
        moved = {uuid for uuid, visit in visits.items() if visit != self.visits.get(uuid)}
        self.studies, self._by_hand = load_studies(db), standing_flags(db)
        self._answers = {
            uuid: load_answers(db, uuid) if uuid in moved else self._answers[uuid]
            for uuid, visit in visits.items()
            if visit.answers
        }
        sessions = {}
        for pulse in pulses:
            watched = self.sessions.get(pulse.id)
            if watched is None or pulse != watched.pulse or pulse.visit in moved:
                watched = self._caught_up(watched, pulse, visits.get(pulse.visit or ""))
            if watched:
                sessions[pulse.id] = watched
        self.sessions, self.visits, self._changes = sessions, visits, changes

    def exclusions(self, session: Watched) -> list[Exclusion]:
        """As `analyze` has them, except that nobody is excluded for what they may yet do."""
        visit = self.visits.get(session.pulse.visit or "")
        return [
            *self._by_hand.get(session.pulse.id, []),
            *session.by_rule,
            *([PILOT_RUN] if visit and visit.pilot else []),
        ]

    def _caught_up(
        self, watched: Watched | None, pulse: SessionPulse, visit: VisitPulse | None
    ) -> Watched | None:
        if watched is None or pulse.visit is None or pulse.visit != watched.pulse.visit:
            # An import or a merge may have changed its task.
            record = session_with_uuid(self._db, pulse.uuid)
            if record is None or record.study not in self.studies:
                return None
            watched = Watched(record, pulse)
        if pulse.responses > len(watched.responses):
            watched.extend(responses_from(self._db, pulse.id, len(watched.responses)))
        watched.pulse = pulse
        watched.by_rule = tuple(Exclusion("rule", reason) for reason in self._broken_rules(watched, visit))
        return watched

    def _broken_rules(self, session: Watched, visit: VisitPulse | None) -> list[str]:
        pulse, task = session.pulse, session.record.task
        study = self.studies[session.record.study].study
        if study is None or visit is None or task.practice or not len(session.responses):
            return []
        game = task.rules.game.name
        facts = StudySession(pulse.id, visit.uuid, pulse.ordinal, game, True, pulse.focus_losses)
        broken = list(rules_on_answers(study.exclusions, facts, self._answers.get(visit.uuid, {})))
        if pulse.finished:
            broken += rules_on_responses(study.exclusions, session.responses, game)
        return broken
