"""Running estimates. A condition is worked out again only when it has changed."""

import time
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from shannon_lab.admin.monitor.mirror import Mirror, Watched
from shannon_lab.admin.monitor.overview import RunningEstimate
from shannon_lab.analysis.conditions import condition_of
from shannon_lab.analysis.flags import flagged_sessions
from shannon_lab.analysis.sample import own_losses
from shannon_lab.analysis.summary import summarise
from shannon_lab.games.task import ContextRule, Rules
from shannon_lab.store.exclusions import Exclusion
from shannon_lab.store.studies import StudyRecord

FEWEST_SYMBOLS_FOR_BITS = 10
_RESPONSES_A_REST = 500_000
"""A condition rests a second for each so many of its responses, to leave the machine to the subjects."""


@dataclass(frozen=True)
class Pool:
    running: RunningEstimate
    bits: dict[int, float]
    """Each session's own estimate, by its id."""
    too_good: set[int]
    members: list[tuple[int, int, bool]]
    rests_until: float


class Pools:
    def __init__(self) -> None:
        self._pools: dict[tuple[bool, str, Rules], Pool] = {}

    def update(self, mirror: Mirror, exclusions: dict[int, list[Exclusion]]) -> list[Pool]:
        """The newest condition first, but simulations after people, and those with no figure last."""
        groups: defaultdict[tuple[bool, str, Rules], list[Watched]] = defaultdict(list)
        for session in sorted(mirror.sessions.values(), key=lambda session: session.record.started_ms):
            record = session.record
            if len(session.responses) and not record.task.practice:
                groups[record.subject.simulated, record.study, record.task.rules].append(session)
        pools = {}
        for key, sessions in reversed(groups.items()):
            members = [(s.record.id, len(s.responses), s.record.id in exclusions) for s in sessions]
            pool = self._pools.get(key)
            if pool is None or (pool.members != members and time.monotonic() >= pool.rests_until):
                pool = _pool(mirror.studies[key[1]], sessions, exclusions, members)
            pools[key] = pool
        self._pools = pools
        return sorted(
            pools.values(), key=lambda pool: (pool.running.estimate.bits is None, pool.running.simulated)
        )


def study_title(study: StudyRecord) -> str:
    return study.name if study.version == 1 else f"{study.name} v{study.version}"


def _pool(
    study: StudyRecord,
    sessions: list[Watched],
    exclusions: dict[int, list[Exclusion]],
    members: list[tuple[int, int, bool]],
) -> Pool:
    condition = replace(
        condition_of(study, [(s.record, s.responses) for s in sessions]), exclusions=exclusions
    )
    summary, symbols = summarise(condition, quick=True), condition.symbols
    ids, session = np.array([s.record.id for s in sessions]), symbols["session"].astype(np.intp)
    played = np.bincount(session)
    bits = np.bincount(session, own_losses(symbols, condition.rules, session)) / played
    enough = played >= FEWEST_SYMBOLS_FOR_BITS
    running = RunningEstimate(
        _title(study, condition.rules),
        condition.simulated,
        len(condition.subjects),
        len(symbols),
        summary.headline,
        summary.estimates[summary.headline],
    )
    own = dict(zip(ids[enough].tolist(), bits[enough].tolist(), strict=True))
    too_good = set(ids[flagged_sessions(condition)].tolist())
    return Pool(
        running, own, too_good, members, time.monotonic() + len(condition.responses) // _RESPONSES_A_REST
    )


def _title(study: StudyRecord, rules: Rules) -> str:
    unusual = (
        rules.label,
        "reverse" if rules.reverse else "",
        "" if rules.context == ContextRule() else str(rules.context),
        rules.feedback and f"feedback {rules.feedback}",
    )
    return ", ".join((f"{study_title(study)}: {rules.game}", rules.alphabet.name, *filter(None, unusual)))
