"""From a database to every estimate, condition by condition."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from shannon_lab.analysis.cloze.results import counted_results
from shannon_lab.analysis.comparisons import compare, context_family, usual_pairs
from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.context_curve import context_curve
from shannon_lab.analysis.dataset import Dataset, load_dataset
from shannon_lab.analysis.design import design_of
from shannon_lab.analysis.findings import Comparison, PooledCurve
from shannon_lab.analysis.group_keys import group_values
from shannon_lab.analysis.groups import groups_of
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.registry import result_of
from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.analysis.screening import screen
from shannon_lab.errors import LabError
from shannon_lab.models.registry import USUAL_MODELS, GivenModel, users_models
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import PILOT_RUN
from shannon_lab.store.paths import takes_path
from shannon_lab.store.words import word_counts
from shannon_lab.text.units import Unit


@takes_path(Database.existing)
def analyze(
    db: Database,
    *,
    models: GivenModel | Sequence[GivenModel] = USUAL_MODELS,
    by: str | None = None,
    quick: bool = False,
    keep_excluded: bool = False,
    compared: Sequence[tuple[int, int]] = (),
    track: Track = untracked,
) -> Analysis:
    """Every estimate for every condition in the database, beside models on the same text.

    Parameters
    ----------
    db
        A database, or its path. It is copied into memory first, so subjects can go on playing.
    models
        A name, a file or a `Model`; a list of them; or `"none"`. The first assists.
    by
        Also analyse each group of subjects: by a question's key, a column of an imported log, or `round`.
    quick
        Stop at the bounds, the capitals and the models' losses.
    keep_excluded
        Count excluded sessions and pilots like any other.
    compared
        Pairs of conditions, counted from 0, to compare instead of the usual ones.

    Returns
    -------
    Analysis
        It shows as the table that `shannon-lab analyze` prints. Quote no figure whose condition has a `caution`.

    References
    ----------
    Shannon (1951); Cover and King (1978).

    Examples
    --------
    >>> [condition] = lab.analyze("lab.db", models="none").conditions
    >>> condition.headline, condition.estimates[condition.headline].bits < 4.75
    ('committee', True)
    """
    named = models if isinstance(models, Sequence) and not isinstance(models, str) else [models]
    resolved = users_models(model for model in named if model not in ("none", None))
    predictors = [Predictor(model, asked=models is not USUAL_MODELS) for model in resolved]
    with db.snapshot() as snapshot:
        dataset = load_dataset(snapshot, spreads=not quick)
        conditions = analysed_conditions(dataset, keep_excluded=keep_excluded)
        counts = word_counts(snapshot)
        sessions = [session for condition in conditions for session in condition.sessions]
        values = group_values(snapshot, sessions, by) if by is not None and (sessions or counts) else None
    screenings = [screen(condition) for condition in conditions]
    kept = {number: s.plays for number, s in enumerate(screenings) if s.plays}
    for first, second in compared:
        _check_comparable(kept, first, second)
    analysed, results = partial(result_of, predictors=predictors, track=track, quick=quick), []
    for screening in screenings:
        result = replace(analysed(screening), design=design_of(screening.condition, dataset))
        if values is not None:
            groups, differences = groups_of(screening, values, analysed)
            result = replace(result, grouped_by=by, groups=groups, group_differences=differences)
        results.append(result)
    results += counted_results(counts, dataset.studies, predictors, track)
    comparisons = [compare(kept, *pair) for pair in compared or ([] if quick else usual_pairs(kept))]
    return Analysis(
        _with_contrasts(results, comparisons),
        comparisons,
        [] if quick else _across_contexts(kept, results),
        keep_excluded,
        sum(map(len, dataset.groups().values())) - len(sessions),
    )


def analysed_conditions(dataset: Dataset, *, keep_excluded: bool = False) -> list[Condition]:
    """The conditions as an analysis numbers them: as first played, but lengths of context from short to long.

    A pilot's conditions are left out, unless they are kept or there is no other.
    """
    conditions = dataset.conditions()
    if keep_excluded:
        conditions = [replace(c, exclusions={}, waived=c.exclusions) for c in conditions]
    conditions = [c for c in conditions if not _is_pilot(c)] or conditions
    waiting: defaultdict[object, list[Condition]] = defaultdict(list)
    for c in sorted(conditions, key=lambda c: (c.rules.context.extent == "all", c.rules.context.size)):
        waiting[context_family(c)].append(c)
    return [waiting[context_family(c)].pop(0) for c in conditions]


def _is_pilot(condition: Condition) -> bool:
    return all(PILOT_RUN in condition.exclusions.get(session.id, ()) for session in condition.sessions)


def _check_comparable(kept: Mapping[int, Plays], first: int, second: int) -> None:
    if first == second or not {first, second} <= kept.keys():
        raise LabError(
            "A comparison takes two different conditions with sessions that are not excluded. "
            "Analyse without it to see how the conditions are numbered."
        )


def _with_contrasts(results: list[ConditionResult], comparisons: list[Comparison]) -> list[ConditionResult]:
    contrasts = [(results[pair.first], results[pair.second], pair) for pair in comparisons]
    return [
        replace(result, contrasts=[each for each in contrasts if number in (each[2].first, each[2].second)])
        for number, result in enumerate(results)
    ]


def _across_contexts(kept: Mapping[int, Plays], results: Sequence[ConditionResult]) -> list[PooledCurve]:
    families: defaultdict[object, list[int]] = defaultdict(list)
    for number, plays in kept.items():
        if plays.condition.rules.game.unit is Unit.SYMBOL:
            families[context_family(plays.condition)].append(number)
    curves = []
    for numbers in families.values():
        family = [kept[number] for number in numbers]
        reaches = {replace(plays.condition.rules.context, printed=False) for plays in family}
        model_bits = [(traces.model_bits if (traces := results[n].traces) else None) for n in numbers]
        if 1 < len(reaches) == len(family) and (curve := context_curve(family, model_bits)):
            curves.append(PooledCurve(numbers, curve))
    return curves
