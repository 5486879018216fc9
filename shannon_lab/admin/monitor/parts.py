"""One subject's parts: each passage, and each run of items as one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from shannon_lab.admin.monitor.estimates import RunningScores
from shannon_lab.admin.monitor.live_log import LiveLog, LiveSession
from shannon_lab.admin.monitor.overview import SessionStatus
from shannon_lab.analysis.exclusions import median_rt_ms
from shannon_lab.text.display import counted

TOO_FAST_MS = 150
"""A median below a simple reaction time: the subject is not reading the result of each key."""
FEWEST_TIMED = 20
MANY_FOCUS_LOSSES = 3


@dataclass(frozen=True)
class Part:
    status: SessionStatus
    """What follows from the part's own log."""
    sessions: frozenset[int]
    responses: int
    last_ms: int

    def scored(self, scores: RunningScores) -> SessionStatus:
        too_good = ("too good",) * scores.flags(self.sessions)
        return replace(self.status, bits=scores.bits(self.sessions), warnings=too_good + self.status.warnings)


def parts_of(log: LiveLog, sitting: str) -> list[Part]:
    def run(session: LiveSession) -> object:
        task = session.record.task
        return (task.rules.game, task.practice, task.block) if task.variant else session.record.id

    sessions = sorted(
        log.sittings[sitting].values(), key=lambda s: (s.activity.ordinal, s.record.started_ms, s.record.id)
    )
    return [_part(log, list(own)) for _, own in groupby(sessions, key=run)]


def _part(log: LiveLog, sessions: Sequence[LiveSession]) -> Part:
    task = sessions[0].record.task
    responses = np.frombuffer(b"".join(s.responses.tobytes() for s in sessions), sessions[0].responses.dtype)
    settled, times = responses["settled"], responses["rt_ms"]
    minutes = float(np.nansum(times)) / 60_000
    too_fast = len(responses) >= FEWEST_TIMED and median_rt_ms(responses) < TOO_FAST_MS
    status = SessionStatus(
        game=task.rules.game.name,
        passage=counted(len(sessions), "item") if task.variant else task.passage.name,
        practice=task.practice,
        played=int(settled.sum()),
        length=sum(len(session.record.task.places) for session in sessions),
        finished=all(session.activity.finished for session in sessions),
        pace=int(settled[~np.isnan(times)].sum()) / minutes if minutes else None,
        bits=None,
        warnings=("too fast",) * too_fast + tuple(_warnings(sessions)),
        exclusions=tuple(dict.fromkeys(str(ground) for s in sessions for ground in log.exclusions(s))),
    )
    last_ms = max(session.activity.last_ms or 0 for session in sessions)
    return Part(status, frozenset(session.record.id for session in sessions), len(responses), last_ms)


def _warnings(sessions: Sequence[LiveSession]) -> Iterator[str]:
    if sum(session.activity.focus_losses for session in sessions) >= MANY_FOCUS_LOSSES:
        yield "switches away"
    if any(session.activity.pastes for session in sessions):
        yield "pasted"
