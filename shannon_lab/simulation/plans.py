"""How many subjects and symbols a study needs for a given precision."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from shannon_lab.analysis.dataset import load_dataset
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.screening import screen
from shannon_lab.errors import LabError
from shannon_lab.games.game import Bets, Game
from shannon_lab.games.registry import DEFAULT_GAME, game_named
from shannon_lab.games.task import Rules, Task
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.simulation.cloze_plans import ClozePlan, cloze_plan, coverage_of
from shannon_lab.simulation.precision import Layout, committee_precision, mean_precision
from shannon_lab.simulation.variation import USUAL_VARIATION, Variation, variation_of
from shannon_lab.store.database import Database
from shannon_lab.text.units import Unit

MOST_SUBJECTS = 10_000
FEWEST_PILOT_SUBJECTS = 3
FEWEST_PILOT_SYMBOLS = 200
_MOST_PASSAGES_EACH = 100
_USUAL_PRECISION = 0.05
_MEMBERS = 4  # Subjects on each passage, where the number of passages is free.
_LADDER = (5, 10, 20, 50, 100, 200)
_SUBJECTS_DEALT = 200
_UNMEASURED = (
    "No plan: how much people's gains vary depends on the house, and has not been measured for whole words. Run a "
    "pilot, and read the interval of `gain` in `analyze --keep-excluded`. Four times the subjects on four times the "
    "text halve it."
)


@dataclass(frozen=True)
class StudySize:
    """One size of study, and the precision that it would reach."""

    subjects: int
    passages: int
    symbols_each: int
    half_widths: dict[str, float]
    """For each estimate, the half-width of the 95% interval that four simulated studies in five would reach."""


@dataclass(frozen=True)
class Plan:
    """For one condition, the size of study that a precision takes, and what other sizes would reach."""

    label: str
    game: str
    precision: float
    pilot: str | None
    """What the variation was measured on. Without a pilot it is `USUAL_VARIATION`."""
    variation: Variation
    passages_available: int | None
    sizes: list[StudySize]
    needed: dict[str, StudySize | None]
    """The smallest study that is precise enough for each estimate, with more passages if those available cannot
    do it. `None` where it would take over `MOST_SUBJECTS`."""


@dataclass(frozen=True)
class NoPlan:
    """A condition whose size cannot be worked out ahead."""

    label: str
    game: str
    reason: str


@dataclass(frozen=True)
class _Shape:
    """What a subject plays in one condition."""

    label: str
    game: Game | None
    passages_each: int
    symbols: int
    pool: int | None = None
    share_of_subjects: float = 1.0
    own_places: bool = False
    dealt: tuple[list[Task], ...] = ()
    """The tasks of each of the first subjects who get any."""

    def layout(self, recruited: int) -> Layout:
        subjects = max(round(recruited * self.share_of_subjects), 1)
        plays = subjects * self.passages_each
        passages = (
            min(self.pool, plays) if self.pool else max(math.ceil(plays / _MEMBERS), self.passages_each)
        )
        return Layout(subjects, passages, self.passages_each, self.symbols, self.own_places)


def plan_study(
    design: StudyDesign | None = None,
    *,
    pilot: Database | None = None,
    precision: float | None = None,
    game: str | None = None,
    symbols: int | None = None,
    passages_each: int | None = None,
) -> list[Plan | ClozePlan | NoPlan]:
    """A plan for each condition of `design`, or one for 4 passages of 75 symbols a subject.

    The last three options replace what the design says. The variation is measured on the pilot's largest
    condition of the same game, if it has one with enough data.

    Parameters
    ----------
    pilot
        Without one, the variation is that of published guesses.
    precision
        Half the 95% interval wanted: 0.05 bits unless it is given or, for cloze, a share of 0.1.

    Returns
    -------
    list[Plan | ClozePlan]
        The size that is `needed`, and what other `sizes` would reach.

    Examples
    --------
    >>> [plan] = lab.plan_study(precision=0.2)
    >>> plan.game, plan.precision
    ('guess', 0.2)
    """
    if precision is not None and not 0.001 <= precision <= 5:
        raise LabError(
            f"A precision of {precision} bits cannot be planned for. Ask for 0.001 to 5, such as 0.05."
        )
    sizes = ((passages_each, _MOST_PASSAGES_EACH), (symbols, 10**6))
    if any(size is not None and not 1 <= size <= most for size, most in sizes):
        raise LabError(
            f"A plan takes 1 to {_MOST_PASSAGES_EACH} passages a subject, of 1 to 1,000,000 symbols."
        )
    pilots = cache(lambda: list(_pilot_plays(pilot)) if pilot else [])
    plans: list[Plan | ClozePlan | NoPlan] = []
    for shape in _shapes(design) if design else [_Shape("", None, 4, 75)]:
        each = passages_each or shape.passages_each
        shape = replace(
            shape,
            game=game_named(game) if game else shape.game,
            symbols=symbols or shape.symbols,
            passages_each=min(each, shape.pool or each),
        )
        name = design.study.name if design else None
        if shape.game and shape.game.bets is Bets.WORDS:
            coverage = coverage_of(shape.dealt, _SUBJECTS_DEALT, shape.pool)
            plans.append(cloze_plan(shape.label, shape.game.name, coverage, pilot, name, precision))
            continue
        if shape.game and shape.game.bets is Bets.LINEUPS:
            plans.append(NoPlan(shape.label, shape.game.name, _UNMEASURED))
            continue
        suitable = [plays for plays in pilots() if shape.game in (None, plays.condition.rules.game)]
        best = max(suitable, default=None, key=lambda plays: _merit(plays, name, shape.label))
        plans.append(_plan(shape, best, precision or _USUAL_PRECISION))
    return plans


def _plan(shape: _Shape, pilot: Plays | None, precision: float) -> Plan:
    variation = variation_of(pilot) if pilot else USUAL_VARIATION
    game = shape.game or (pilot.condition.rules.game if pilot else game_named(DEFAULT_GAME))
    measures = {
        "committee": committee_precision,
        "average_subject" if game.has_capital else "upper": mean_precision,
    }

    @cache
    def width(name: str, layout: Layout) -> float:
        return measures[name](layout, variation)

    def size(of: _Shape, recruited: int) -> StudySize:
        layout = of.layout(recruited)
        widths = {name: width(name, layout) for name in measures}
        return StudySize(recruited, layout.passages, of.passages_each * of.symbols, widths)

    def needed(name: str, of: _Shape) -> StudySize | None:
        recruited = _fewest(lambda count: width(name, of.layout(count)) <= precision)
        if recruited is None:
            return needed(name, replace(of, pool=None)) if of.pool else None
        return size(of, recruited)

    sizes = [size(shape, recruited) for recruited in _LADDER]
    answers = {name: needed(name, shape) for name in measures}
    return Plan(shape.label, game.name, precision, _described(pilot), variation, shape.pool, sizes, answers)


def _fewest(enough: Callable[[int], bool]) -> int | None:
    """To within 3%, which is as far as the simulation can tell."""
    low, high = _MEMBERS - 1, _MEMBERS
    while not enough(high):
        if high == MOST_SUBJECTS:
            return None
        low, high = high, min(4 * high, MOST_SUBJECTS)
    while high - low > max(1, 0.03 * high):
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high


def _shapes(design: StudyDesign) -> Iterator[_Shape]:
    dealer = design.dealer
    dealt: defaultdict[Rules, defaultdict[int, list[Task]]] = defaultdict(lambda: defaultdict(list))
    for arrival in range(_SUBJECTS_DEALT):
        for task in dealer.deal(arrival % dealer.lists + 1, arrival):
            if not task.practice:
                dealt[task.rules][arrival].append(task)
    for rules, by_subject in dealt.items():
        tasks = [task for own in by_subject.values() for task in own]
        all_materials = [each for each in dealer.materials if rules in each.conditions]
        yield _Shape(
            rules.label or f"{rules.direction}, context {rules.context}",
            rules.game,
            passages_each=round(len(tasks) / len(by_subject)),
            symbols=round(np.mean([task.length for task in tasks])),
            pool=len({key for each in all_materials for key in each.pool}),
            share_of_subjects=len(by_subject) / _SUBJECTS_DEALT,
            own_places=any(each.block.own_places for each in all_materials),
            dealt=tuple(by_subject.values()),
        )


def _pilot_plays(pilot: Database) -> Iterator[Plays]:
    with pilot.snapshot() as snapshot:
        conditions = load_dataset(snapshot).with_pilots().conditions()
    conditions = [condition for condition in conditions if condition.rules.game.unit is Unit.SYMBOL]
    for plays in filter(None, (screen(condition).plays for condition in conditions)):
        enough = len(plays.rows) >= FEWEST_PILOT_SYMBOLS and plays.subjects >= FEWEST_PILOT_SUBJECTS
        if enough and len(plays.places) > 1 and np.isfinite(plays.losses).all():
            yield plays


def _merit(plays: Plays, study: str | None, label: str) -> tuple[bool, bool, bool, int]:
    c = plays.condition
    return not c.simulated, c.study.name == study, c.rules.label.startswith(label), len(plays.rows)


def _described(pilot: Plays | None) -> str | None:
    if pilot is None:
        return None
    c = pilot.condition
    who = "SIMULATED subjects" if c.simulated else "subjects"
    return (
        f"{len(pilot.rows):,} symbols by {pilot.subjects:,} {who} in {c.study.name} {c.rules.label}".strip()
    )
