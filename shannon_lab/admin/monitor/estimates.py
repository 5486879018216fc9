"""Running estimates. A condition is worked out again only when it has changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from shannon_lab.admin.monitor.overview import RunningEstimate
from shannon_lab.analysis.dataset import ConditionKey, Dataset
from shannon_lab.analysis.screening import Screening, screen
from shannon_lab.games.task import ContextRule, Rules
from shannon_lab.store.studies import StudyRecord

FEWEST_SYMBOLS_FOR_BITS = 10


@dataclass(frozen=True)
class _ConditionScores:
    running: RunningEstimate
    bits: dict[int, float]
    """The total of each session, by its id."""
    played: dict[int, int]
    flagged: set[int]
    inputs: list[tuple[int, int, bool]]
    """What they were worked out from: each session's id, its number of responses, and whether it is excluded."""


@dataclass(frozen=True)
class RunningScores:
    conditions: Mapping[ConditionKey, _ConditionScores]

    @property
    def running(self) -> list[RunningEstimate]:
        """The newest condition first, but simulations after people, and those with no figure last."""
        estimates = (own.running for own in self.conditions.values())
        return sorted(estimates, key=lambda running: (running.estimate.bits is None, running.simulated))

    def bits(self, sessions: frozenset[int]) -> float | None:
        """A subject's own estimate over some sessions."""
        played = sum(sum(map(own.played.get, sessions, repeat(0))) for own in self.conditions.values())
        bits = sum(sum(map(own.bits.get, sessions, repeat(0.0))) for own in self.conditions.values())
        return bits / played if played >= FEWEST_SYMBOLS_FOR_BITS else None

    def flags(self, sessions: frozenset[int]) -> bool:
        return any(not own.flagged.isdisjoint(sessions) for own in self.conditions.values())


def updated_scores(dataset: Dataset, last: RunningScores) -> RunningScores:
    found = {}
    for key, logs in reversed(dataset.groups().items()):
        inputs = [(session.id, len(log), session.id in dataset.exclusions) for session, log in logs]
        old = last.conditions.get(key)
        found[key] = old if old and old.inputs == inputs else _scores(screen(dataset.condition(logs)), inputs)
    return RunningScores(found)


def study_title(study: StudyRecord) -> str:
    return study.name if study.version == 1 else f"{study.name} v{study.version}"


def _scores(screening: Screening, inputs: list[tuple[int, int, bool]]) -> _ConditionScores:
    condition, symbols = screening.condition, screening.condition.symbols
    summary = screening.estimators.summary(screening.plays, quick=True)
    ids, session = np.array([s.id for s in condition.sessions]), symbols["session"].astype(np.intp)
    is_bet = screening.estimators.is_bet
    played = np.bincount(session, is_bet).astype(int)
    bits = np.bincount(session, np.where(is_bet, screening.estimators.losses(symbols, session), 0))
    running = RunningEstimate(
        _title(condition.study, condition.rules),
        condition.simulated,
        len(condition.subjects),
        screening.estimators.units_in(np.arange(len(symbols))),
        summary.headline,
        summary.estimates[summary.headline],
    )
    own_bits, own_played = (
        dict(zip(ids.tolist(), totals.tolist(), strict=False)) for totals in (bits, played)
    )
    return _ConditionScores(running, own_bits, own_played, screening.flagged_ids, inputs)


def _title(study: StudyRecord, rules: Rules) -> str:
    unusual = (
        rules.label,
        "reverse" if rules.reverse else "",
        "" if rules.context == ContextRule() else str(rules.context),
        rules.feedback and f"feedback {rules.feedback}",
    )
    return ", ".join((f"{study_title(study)}: {rules.game}", rules.alphabet.name, *filter(None, unusual)))
