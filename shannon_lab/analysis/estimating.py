"""From a database to every estimate, condition by condition."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from shannon_lab.analysis.calibration import stakes_of
from shannon_lab.analysis.comparisons import compare, usual_pairs
from shannon_lab.analysis.conditions import Condition, load_conditions
from shannon_lab.analysis.context_curve import context_curve
from shannon_lab.analysis.findings import Calibration, PooledCurve, WholeText
from shannon_lab.analysis.guessing import classic_bounds, guess_histogram
from shannon_lab.analysis.model_comparison import compare_model
from shannon_lab.analysis.model_view import ModelView, model_view
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.analysis.sample import Sample
from shannon_lab.analysis.screening import Screening, screen
from shannon_lab.analysis.subjects import subject_results
from shannon_lab.analysis.summary import ALL_EXCLUDED, NO_MODEL, Summary, empty_summary, summary_of
from shannon_lab.analysis.traces import traces_of
from shannon_lab.analysis.whole_text import whole_text
from shannon_lab.entropy.committee import losses_of
from shannon_lab.entropy.estimate import Estimate
from shannon_lab.entropy.intervals import FEWEST_PASSAGES, Floats, clustered_mean
from shannon_lab.errors import LabError
from shannon_lab.games.task import ContextRule, GameName
from shannon_lab.models.loading import DEFAULT_MODEL
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database

ModelBits = dict[str, Floats | str]
"""For each model, its bits on each of a condition's symbols or the reason why it has none."""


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
    samples = {n: Sample(s.condition, rows) for n, s in enumerate(screenings) if len(rows := s.rows())}
    for first, second in compared:
        _check_comparable(samples, first, second)
    return Analysis(
        [_result(screening, predictors, quick, track) for screening in screenings],
        [compare(samples, *pair) for pair in compared or ([] if quick else usual_pairs(samples))],
        [] if quick else _across_contexts(samples),
    )


def analyze_condition(
    condition: Condition, predictors: Sequence[Predictor], track: Track = untracked, *, quick: bool = False
) -> ConditionResult:
    return _result(screen(condition), predictors, quick, track)


def _result(
    screening: Screening, predictors: Sequence[Predictor], quick: bool, track: Track
) -> ConditionResult:
    condition = screening.condition
    rules, symbols = condition.rules, condition.symbols
    assistant, model_bits = _consult(predictors, condition, track)

    def pooled(rows: np.typing.NDArray[np.intp]) -> Summary:
        return summary_of(Sample(condition, rows), assistant, quick=quick, track=track)

    sample = Sample(condition, screening.rows())
    summary = (
        summary_of(sample, assistant, quick=quick, track=track)
        if len(sample.rows)
        else empty_summary(condition)
    )
    left_out = screening.left_out & ~screening.excluded
    counted = symbols.compress(~screening.excluded[symbols["session"]])
    calibration, own_calibrations = (
        _calibrations(sample) if rules.game.has_capital and not quick else (None, [])
    )
    result = ConditionResult(
        study=condition.study.name,
        version=condition.study.version,
        label=rules.label,
        game=rules.game,
        language=rules.alphabet.language,
        alphabet=rules.alphabet.name,
        alphabet_size=len(rules.alphabet),
        direction=rules.direction,
        context=str(rules.context),
        feedback=rules.feedback,
        simulated=condition.simulated,
        subjects=len(condition.subjects),
        sessions=len(condition.sessions),
        passages=int(symbols["passage"].max()) + 1,
        symbols=len(symbols),
        unsolved=int((~symbols["hit" if rules.game is GameName.GUESS else "settled"]).sum()),
        flagged=int(screening.flagged.sum()),
        left_out=int(left_out.sum()),
        headline=summary.headline,
        estimates=summary.estimates
        | (classic_bounds(counted, rules) if rules.game is GameName.GUESS else {}),
        with_flagged=pooled(screening.rows(flagged=True)).estimates if left_out.any() else {},
        models=dict.fromkeys(model_bits, ALL_EXCLUDED),
        notes=[],
        by_subject=subject_results(screening, model_bits, own_calibrations),
        assisted_by=predictors[0].name if "assisted" in summary.committees else None,
        excluded=int(screening.excluded.sum()),
        with_excluded=pooled(screen(replace(condition, exclusions={})).rows()).estimates
        if screening.excluded.any()
        else {},
        omissions=screening.omissions(),
        calibration=calibration,
    )
    if not len(sample.rows):
        return result
    comparisons = {p.name: compare_model(p, condition, sample.rows, sample.losses, track) for p in predictors}
    result = replace(
        result,
        models={name: comparison.loss for name, comparison in comparisons.items()},
        model_comparisons=comparisons,
        notes=_notes(sample, summary),
        distinct_symbols=len(sample.places),
        histogram=None if rules.game.has_capital else guess_histogram(sample.symbols),
    )
    return (
        result
        if quick
        else replace(
            result,
            per_distinct_symbol=_per_distinct_symbol(sample, summary, model_bits),
            by_context=context_curve([sample]),
            whole_text=_whole_text(sample, summary, predictors, track),
            traces=traces_of(sample, summary),
        )
    )


def _consult(
    predictors: Sequence[Predictor], condition: Condition, track: Track
) -> tuple[ModelView | str, ModelBits]:
    """The first model's view, and every model's losses."""
    assistant: ModelView | str = NO_MODEL
    bits: ModelBits = {}
    for predictor in predictors:
        try:
            if predictor is predictors[0]:
                assistant = model_view(condition, predictor.predictions, track, predictor.name)
                bits[predictor.name] = losses_of(assistant.on_truth)
            else:
                bits[predictor.name] = predictor.losses(condition, track)
        except LabError as error:
            bits[predictor.name] = str(error)
            assistant = str(error) if predictor is predictors[0] else assistant
    return assistant, bits


def _calibrations(sample: Sample) -> tuple[Calibration | None, list[Calibration | None]]:
    """Of the sample as a whole, and of each subject."""
    stakes, subject = stakes_of(sample.condition), sample.condition.symbols["subject"]
    in_sample = np.full(len(subject), -1)
    in_sample[sample.rows] = 0
    return stakes.calibrations(in_sample)[0], stakes.calibrations(subject)


def _per_distinct_symbol(sample: Sample, summary: Summary, model_bits: ModelBits) -> dict[str, Estimate]:
    figures = {"average_subject" if sample.condition.rules.game.has_capital else "upper": sample.losses}
    if "conditioned" in summary.estimates and summary.losses is not None:
        figures["conditioned"] = summary.losses
    return {name: sample.mean_over_places(terms) for name, terms in figures.items()} | {
        f"model {name}": clustered_mean(sample.at_each_place(bits[sample.rows]), sample.place_text)
        for name, bits in model_bits.items()
        if not isinstance(bits, str)
    }


def _whole_text(sample: Sample, summary: Summary, predictors: Sequence[Predictor], track: Track) -> WholeText:
    if not predictors:
        return WholeText(Estimate.missing(NO_MODEL))
    # A neural model would take minutes over so much more text, and any model will do as a yardstick.
    yardstick = next((p for p in predictors if not p.name.startswith("hf:")), None) or Predictor(
        DEFAULT_MODEL
    )
    terms = (
        summary.committees["committee"] + summary.sway
        if summary.committees
        else sample.at_each_place(sample.losses)
    )
    try:
        return whole_text(sample, terms, yardstick, track)
    except LabError as error:
        return WholeText(Estimate.missing(str(error)))


def _notes(sample: Sample, summary: Summary) -> list[str]:
    notes = []
    if len(np.unique(sample.places["passage"])) < FEWEST_PASSAGES:
        notes.append(f"With fewer than {FEWEST_PASSAGES} passages, the intervals speak for this text alone.")
    if sample.subjects == 1:
        notes.append("With one subject, the intervals speak for that subject alone.")
    elif summary.committees:
        notes.append("A committee's interval speaks for these members.")
    return notes


def _check_comparable(samples: Mapping[int, Sample], first: int, second: int) -> None:
    if first == second or not {first, second} <= samples.keys():
        raise LabError(
            "A comparison takes two different conditions with sessions that are not excluded. "
            "Analyse without it to see how the conditions are numbered."
        )


def _across_contexts(samples: Mapping[int, Sample]) -> list[PooledCurve]:
    families: defaultdict[object, list[int]] = defaultdict(list)
    for number, sample in samples.items():
        c = sample.condition
        families[c.study.hash, c.simulated, replace(c.rules, context=ContextRule(), label="")].append(number)
    curves = []
    for numbers in families.values():
        family = [samples[number] for number in numbers]
        reaches = {replace(sample.condition.rules.context, printed=False) for sample in family}
        if 1 < len(reaches) == len(family) and (curve := context_curve(family)):
            curves.append(PooledCurve(numbers, curve))
    return curves
