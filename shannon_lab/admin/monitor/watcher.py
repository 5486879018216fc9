"""Who is where, and who needs a look."""

from collections import defaultdict
from collections.abc import Iterator

from shannon_lab.admin.monitor.estimates import Pools, study_title
from shannon_lab.admin.monitor.mirror import Mirror, Watched
from shannon_lab.admin.monitor.overview import Overview, Part, Seat, State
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
        self._mirror, self._pools = Mirror(db), Pools()

    def refresh(self, at_ms: int | None = None) -> Overview:
        """Read what is new. `at_ms` stands in for the clock."""
        mirror = self._mirror
        mirror.update()
        excluded = {
            n: grounds for n, session in mirror.sessions.items() if (grounds := mirror.exclusions(session))
        }
        pools = self._pools.update(mirror, excluded)
        bits = {session: value for pool in pools for session, value in pool.bits.items()}
        too_good = {session for pool in pools for session in pool.too_good}

        groups: defaultdict[str, list[Watched]] = defaultdict(list)
        for session in sorted(mirror.sessions.values(), key=lambda s: (s.record.started_ms, s.pulse.id)):
            record = session.record
            groups[record.visit or f"{record.subject.uuid} {record.study}"].append(session)
        seats = []
        for key, sessions in reversed(groups.items()):
            sessions.sort(key=lambda session: session.pulse.ordinal)
            parts = tuple(
                _part(s, bits.get(s.pulse.id), s.pulse.id in too_good, excluded.get(s.pulse.id, []))
                for s in sessions
            )
            seats.append(self._seat(key, sessions, parts, at_ms or now_ms()))
        return Overview(
            sorted(seats, key=lambda seat: (seat.simulated, _ORDER[seat.state])),
            [pool.running for pool in pools],
            sum(len(session.responses) for session in mirror.sessions.values()),
        )

    def _seat(self, key: str, sessions: list[Watched], parts: tuple[Part, ...], at_ms: int) -> Seat:
        record, visit = sessions[0].record, self._mirror.visits.get(key)
        quiet_s, state = None, State.DONE
        if visit:
            quiet_s = max(0, at_ms - max(visit.last_ms, *(s.pulse.last_ms or 0 for s in sessions))) / 1000
            state = State.DONE if visit.finished else self._state(quiet_s)
        return Seat(
            key=key,
            name=record.subject.name,
            short_id=record.subject.uuid[:SHORT_ID],
            study=study_title(self._mirror.studies[record.study]),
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


def _part(session: Watched, bits: float | None, too_good: bool, exclusions: list[Exclusion]) -> Part:
    task = session.record.task
    return Part(
        game=task.rules.game.name,
        passage=task.passage.name,
        practice=task.practice,
        played=session.played,
        length=task.length,
        finished=bool(session.pulse.finished),
        pace=session.pace,
        bits=bits,
        warnings=tuple(_warnings(session, too_good)),
        exclusions=tuple(map(str, exclusions)),
    )


def _warnings(session: Watched, too_good: bool) -> Iterator[str]:
    if too_good:
        yield "too good"
    if session.median_rt_ms < TOO_FAST_MS and len(session.responses) >= FEWEST_TIMED:
        yield "too fast"
    if session.pulse.focus_losses >= MANY_FOCUS_LOSSES:
        yield "switches away"
    if session.pulse.pastes:
        yield "pasted"
