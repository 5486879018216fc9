"""Running estimates. A condition is worked out again only when it has changed."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from shannon_lab.admin.monitor.overview import RunningEstimate
from shannon_lab.analysis.dataset import ConditionKey, Dataset
from shannon_lab.analysis.screening import Screening, screen
from shannon_lab.games.task import ContextRule, Rules
from shannon_lab.store.studies import StudyRecord

FEWEST_SYMBOLS_FOR_BITS = 10
_RESPONSES_A_REST = 500_000
"""A condition rests a second for each so many of its responses, to leave the machine to the subjects."""


@dataclass(frozen=True)
class ConditionScores:
    running: RunningEstimate
    bits: dict[int, float]
    """Each session's own estimate, by its id."""
    flagged: set[int]
    inputs: list[tuple[int, int, bool]]
    """What they were worked out from: each session's id, its number of responses, and whether it is excluded."""
    rests_until: float


def updated_scores(
    dataset: Dataset, last: Mapping[ConditionKey, ConditionScores]
) -> dict[ConditionKey, ConditionScores]:
    """The newest condition first, but simulations after people, and those with no figure last."""
    found = {}
    for key, logs in reversed(dataset.groups().items()):
        inputs = [(session.id, len(log), session.id in dataset.exclusions) for session, log in logs]
        old = last.get(key)
        current = old and (old.inputs == inputs or time.monotonic() < old.rests_until)
        found[key] = old if old and current else _scores(screen(dataset.condition(logs)), inputs)
    return dict(
        sorted(found.items(), key=lambda e: (e[1].running.estimate.bits is None, e[1].running.simulated))
    )


def study_title(study: StudyRecord) -> str:
    return study.name if study.version == 1 else f"{study.name} v{study.version}"


def _scores(screening: Screening, inputs: list[tuple[int, int, bool]]) -> ConditionScores:
    condition, symbols = screening.condition, screening.condition.symbols
    summary = screening.estimators.summary(screening.plays, quick=True)
    ids, session = np.array([s.id for s in condition.sessions]), symbols["session"].astype(np.intp)
    played = np.bincount(session)
    bits = np.bincount(session, screening.estimators.losses(symbols, session)) / played
    enough = played >= FEWEST_SYMBOLS_FOR_BITS
    running = RunningEstimate(
        _title(condition.study, condition.rules),
        condition.simulated,
        len(condition.subjects),
        len(symbols),
        summary.headline,
        summary.estimates[summary.headline],
    )
    own = dict(zip(ids[enough].tolist(), bits[enough].tolist(), strict=True))
    rests_until = time.monotonic() + len(condition.responses) // _RESPONSES_A_REST
    return ConditionScores(running, own, screening.flagged_ids, inputs, rests_until)


def _title(study: StudyRecord, rules: Rules) -> str:
    unusual = (
        rules.label,
        "reverse" if rules.reverse else "",
        "" if rules.context == ContextRule() else str(rules.context),
        rules.feedback and f"feedback {rules.feedback}",
    )
    return ", ".join((f"{study_title(study)}: {rules.game}", rules.alphabet.name, *filter(None, unusual)))
