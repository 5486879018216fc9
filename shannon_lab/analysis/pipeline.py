"""From a database to every estimate, condition by condition."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from shannon_lab.analysis.comparisons import compare, usual_pairs
from shannon_lab.analysis.condition_analysis import result_of
from shannon_lab.analysis.context_curve import context_curve
from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.analysis.findings import PooledCurve
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.results import Analysis
from shannon_lab.analysis.screening import screen
from shannon_lab.errors import LabError
from shannon_lab.games.task import ContextRule
from shannon_lab.models.registry import DEFAULT_MODEL
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database


def analyze(
    db: Database,
    *,
    models: Sequence[str] = (DEFAULT_MODEL,),
    quick: bool = False,
    keep_excluded: bool = False,
    compared: Sequence[tuple[int, int]] = (),
    track: Track = untracked,
) -> Analysis:
    """Every estimate for every condition in the database, beside `models` on the same symbols.

    The first model assists. `quick` stops at the bounds, the capitals and the models' losses. `compared` names
    pairs of conditions, counted from 0, to compare instead of the usual ones.
    """
    predictors = [Predictor(name) for name in dict.fromkeys(models)]
    conditions = load_conditions(db, spreads=not quick)
    screenings = [screen(replace(c, exclusions={}) if keep_excluded else c) for c in conditions]
    kept = {number: s.plays for number, s in enumerate(screenings) if s.plays}
    for first, second in compared:
        _check_comparable(kept, first, second)
    return Analysis(
        [result_of(screening, predictors, track, quick=quick) for screening in screenings],
        [compare(kept, *pair) for pair in compared or ([] if quick else usual_pairs(kept))],
        [] if quick else _across_contexts(kept),
    )


def _check_comparable(kept: Mapping[int, Plays], first: int, second: int) -> None:
    if first == second or not {first, second} <= kept.keys():
        raise LabError(
            "A comparison takes two different conditions with sessions that are not excluded. "
            "Analyse without it to see how the conditions are numbered."
        )


def _across_contexts(kept: Mapping[int, Plays]) -> list[PooledCurve]:
    families: defaultdict[object, list[int]] = defaultdict(list)
    for number, plays in kept.items():
        c = plays.condition
        families[c.study.hash, c.simulated, replace(c.rules, context=ContextRule(), label="")].append(number)
    curves = []
    for numbers in families.values():
        family = [kept[number] for number in numbers]
        reaches = {replace(plays.condition.rules.context, printed=False) for plays in family}
        if 1 < len(reaches) == len(family) and (curve := context_curve(family)):
            curves.append(PooledCurve(numbers, curve))
    return curves
