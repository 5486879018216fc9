"""How many subjects an item needs for cloze norms."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from shannon_lab.analysis.cloze.gathering import Gathering
from shannon_lab.analysis.cloze.measures import measures_of
from shannon_lab.analysis.cloze.reliability import ClozeVariation, variation_of
from shannon_lab.analysis.cloze.tally import tally_of
from shannon_lab.errors import LabError
from shannon_lab.games.task import Task
from shannon_lab.store.database import Database

USUAL_CLOZE_VARIATION = ClozeVariation(between=0.063, within=0.095)
"""Measured on the answers of de Varda, Marelli and Amenta (2024), by analysis/cloze_norms.py."""
USUAL_PRECISION = 0.1
RELIABILITIES = (0.9, 0.95)
_LADDER = (5, 10, 20, 40, 80, 160)
_FEWEST_PILOT_ANSWERS = 100
_Z = 1.959964


@dataclass(frozen=True)
class ClozeSize:
    """One size of study, and the norms that it would give."""

    subjects_an_item: int
    subjects: int
    """In all, where each is given only some of the items or conditions."""
    half_width: float
    """Of the 95% interval of a typical word's cloze."""
    reliability: float


@dataclass(frozen=True)
class ClozePlan:
    label: str
    game: str
    precision: float
    """In cloze, which is a share."""
    pilot: str | None
    """What the variation was measured on. Without a pilot it is `USUAL_CLOZE_VARIATION`."""
    variation: dict[str, float]
    sizes: list[ClozeSize]
    needed: dict[str, ClozeSize | None]
    """The smallest study for each aim. `None` where the pilot's words do not differ, so that none is reliable."""


def cloze_plan(
    label: str, game: str, coverage: float, pilot: Database | None, study: str | None, precision: float | None
) -> ClozePlan:
    """`coverage` is the share of the words that one recruit answers. A pilot of `study` goes before any other."""
    precision = precision or USUAL_PRECISION
    if precision > 0.5:
        raise LabError(
            f"For cloze the precision is a share, so {precision:g} is too much. Ask for one such as 0.1."
        )
    variation, source = (pilot and (_measured(pilot, study) or _measured(pilot, None))) or (
        USUAL_CLOZE_VARIATION,
        None,
    )

    def size(an_item: float) -> ClozeSize:
        n = max(2, math.ceil(an_item))
        recruits = math.ceil(round(n / coverage, 6))
        return ClozeSize(n, recruits, _Z * math.sqrt(variation.within / n), variation.reliability(n))

    needed = {
        f"reliability {aim:g}": size(aim / (1 - aim) * variation.within / variation.between)
        if variation.between
        else None
        for aim in RELIABILITIES
    }
    needed[f"cloze ±{precision:g}"] = size(variation.within * (_Z / precision) ** 2)
    return ClozePlan(label, game, precision, source, variation._asdict(), list(map(size, _LADDER)), needed)


def coverage_of(dealt: Sequence[Sequence[Task]], recruits: int, pool: int | None) -> float:
    """From the tasks of those of some recruits who got any, which may not reach all of a `pool` of items."""
    own = [{word for task in tasks for word in _words(task)} for tasks in dealt]
    if not any(own):
        return 1.0
    reached = min(1.0, len({task.item for tasks in dealt for task in tasks}) / (pool or 1))
    return reached * sum(map(len, own)) / recruits / len(set().union(*own))


def _words(task: Task) -> list[tuple[object, ...]]:
    if task.role:
        return []
    text = (task.item, task.variant and task.variant.condition)
    return [(*text, position) for span in task.spans for position in range(*span)]


def _measured(pilot: Database, study: str | None) -> tuple[ClozeVariation, str] | None:
    try:
        with pilot.snapshot() as snapshot:
            gathering = Gathering(snapshot, study, keep_pilots=True)
    except LabError:  # It has no such answers.
        return None
    answers = max(gathering.answers(), key=lambda own: int(own.count.sum()), default=None)
    if answers is None or answers.count.sum() < _FEWEST_PILOT_ANSWERS:
        return None
    variation = variation_of(measures_of(tally_of(answers)))
    whose = "SIMULATED answers" if gathering.simulated else "answers"
    return variation and (variation, f"{answers.count.sum():,} {whose} to {len(answers.places):,} words")
