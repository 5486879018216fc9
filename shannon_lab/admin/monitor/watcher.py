"""Who is where, and who needs a look."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from shannon_lab.admin.monitor.estimates import ConditionScores, study_title, updated_scores
from shannon_lab.admin.monitor.live_log import LiveLog, LiveSession
from shannon_lab.admin.monitor.overview import Overview, SessionStatus, State, SubjectStatus
from shannon_lab.analysis.dataset import ConditionKey
from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.exclusions import Exclusion
from shannon_lab.store.subjects import SHORT_ID

IDLE_MINUTES = 2.0
LEFT_MINUTES = 30.0
TOO_FAST_MS = 150
"""A median below a simple reaction time: the subject is not reading the result of each key."""
FEWEST_TIMED = 20
MANY_FOCUS_LOSSES = 3
_ORDER = {State.PLAYING: 0, State.IDLE: 0, State.LEFT: 1, State.DONE: 1}


class Watcher:
    """Follows a database that others are writing to. It writes nothing."""

    def __init__(self, db: Database, *, idle_minutes: float = IDLE_MINUTES) -> None:
        self.path = db.path
        self._idle_s = 60 * idle_minutes
        self._log = LiveLog(db)
        self._scores: dict[ConditionKey, ConditionScores] = {}

    def refresh(self, at_ms: int | None = None) -> Overview:
        """Read what is new. `at_ms` stands in for the clock."""
        log = self._log
        log.update()
        dataset = log.dataset()
        self._scores = updated_scores(dataset, self._scores)
        bits = {session: value for own in self._scores.values() for session, value in own.bits.items()}
        too_good = {session for own in self._scores.values() for session in own.flagged}

        groups: defaultdict[str, list[LiveSession]] = defaultdict(list)
        for session in sorted(log.sessions.values(), key=lambda s: (s.record.started_ms, s.activity.id)):
            record = session.record
            groups[record.visit or f"{record.subject.uuid} {record.study}"].append(session)
        subjects = []
        for key, sessions in reversed(groups.items()):
            sessions.sort(key=lambda session: session.activity.ordinal)
            parts = tuple(
                _part(
                    s,
                    bits.get(s.activity.id),
                    s.activity.id in too_good,
                    dataset.exclusions.get(s.activity.id, []),
                )
                for s in sessions
            )
            subjects.append(self._subject(key, sessions, parts, at_ms or now_ms()))
        subjects.sort(key=lambda subject: (subject.simulated, _ORDER[subject.state]))
        responses = sum(len(responses) for _, responses in dataset.logs)
        return Overview(subjects, [own.running for own in self._scores.values()], responses)

    def _subject(
        self, key: str, sessions: list[LiveSession], parts: tuple[SessionStatus, ...], at_ms: int
    ) -> SubjectStatus:
        record, visit = sessions[0].record, self._log.visits.get(key)
        quiet_s, state = None, State.DONE
        if visit:
            quiet_s = max(0, at_ms - max(visit.last_ms, *(s.activity.last_ms or 0 for s in sessions))) / 1000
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


def _part(
    session: LiveSession, bits: float | None, too_good: bool, exclusions: Sequence[Exclusion]
) -> SessionStatus:
    task = session.record.task
    return SessionStatus(
        game=task.rules.game.name,
        passage=task.passage.name,
        practice=task.practice,
        played=session.played,
        length=task.length,
        finished=bool(session.activity.finished),
        pace=session.pace,
        bits=bits,
        warnings=tuple(_warnings(session, too_good)),
        exclusions=tuple(map(str, exclusions)),
    )


def _warnings(session: LiveSession, too_good: bool) -> Iterator[str]:
    if too_good:
        yield "too good"
    if session.median_rt_ms < TOO_FAST_MS and len(session.responses) >= FEWEST_TIMED:
        yield "too fast"
    if session.activity.focus_losses >= MANY_FOCUS_LOSSES:
        yield "switches away"
    if session.activity.pastes:
        yield "pasted"
