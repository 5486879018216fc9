"""Every finding about one condition."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.calibration import stakes_of
from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.context_curve import context_curve
from shannon_lab.analysis.findings import Calibration, ContextCurve, WholeText
from shannon_lab.analysis.guess_bets.history import guess_history
from shannon_lab.analysis.guess_bets.regression import FEWEST_PLACES
from shannon_lab.analysis.guess_bounds import classic_bounds, guess_histogram
from shannon_lab.analysis.model_comparison import compare_model
from shannon_lab.analysis.model_view import ModelView, model_view
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.results import ConditionResult, SubjectResult
from shannon_lab.analysis.sample import Sample
from shannon_lab.analysis.screening import Screening, screen
from shannon_lab.analysis.subjects import subject_results
from shannon_lab.analysis.summary import ALL_EXCLUDED, NO_MODEL, Summary, empty_summary, summary_of
from shannon_lab.analysis.traces import traces_of
from shannon_lab.analysis.whole_text import whole_text
from shannon_lab.errors import LabError
from shannon_lab.games.game import Bets
from shannon_lab.models.registry import DEFAULT_MODEL
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import FEWEST_PASSAGES, Floats, clustered_mean

ModelBits = dict[str, Floats | str]
"""For each model, its bits on each of a condition's symbols or the reason why it has none."""


class _Descriptions(NamedTuple):
    """What needs no committee."""

    classic: dict[str, Estimate]
    by_subject: list[SubjectResult]
    calibration: Calibration | None
    by_context: ContextCurve | None


def result_of(
    screening: Screening, predictors: Sequence[Predictor], track: Track = untracked, *, quick: bool = False
) -> ConditionResult:
    condition = screening.condition
    rules, symbols = condition.rules, condition.symbols
    assistant, model_bits = _consult(predictors, condition, track)
    pooled = partial(summary_of, model=assistant, quick=quick, track=track, history_of=cache(guess_history))
    sample, left_out = Sample(condition, screening.rows()), screening.left_out & ~screening.excluded
    with_flagged, with_excluded = {}, {}
    # Both halves are numpy's work, so a large log has the use of a second core.
    with ThreadPoolExecutor(1) as aside:
        describing = aside.submit(_descriptions, screening, sample, model_bits, quick)
        summary = pooled(sample) if len(sample.rows) else empty_summary(condition)
        if left_out.any():
            with_flagged = pooled(Sample(condition, screening.rows(flagged=True))).estimates
        if screening.excluded.any():
            with_excluded = pooled(
                Sample(condition, screen(replace(condition, exclusions={})).rows())
            ).estimates
    described = describing.result()
    result = ConditionResult(
        study=condition.study.name,
        version=condition.study.version,
        label=rules.label,
        game=rules.game.name,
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
        unsolved=int((~symbols["hit" if rules.game.bets is Bets.RANKED_GUESSES else "settled"]).sum()),
        flagged=int(screening.flagged.sum()),
        left_out=int(left_out.sum()),
        headline=summary.headline,
        estimates=summary.estimates | described.classic,
        with_flagged=with_flagged,
        models=dict.fromkeys(model_bits, ALL_EXCLUDED),
        notes=[],
        by_subject=described.by_subject,
        assisted_by=predictors[0].name if "assisted" in summary.committees else None,
        excluded=int(screening.excluded.sum()),
        with_excluded=with_excluded,
        omissions=screening.omissions(),
        calibration=described.calibration,
        by_context=described.by_context,
    )
    if not len(sample.rows):
        return result
    comparisons = {p.name: compare_model(p, condition, sample.rows, sample.losses, track) for p in predictors}
    result = replace(
        result,
        models={name: comparison.loss for name, comparison in comparisons.items()},
        model_comparisons=comparisons,
        notes=_notes(sample, summary),
        caution=_caution(screening, sample),
        distinct_symbols=len(sample.places),
        histogram=None if rules.game.has_capital else guess_histogram(sample.symbols),
    )
    return (
        result
        if quick
        else replace(
            result,
            per_distinct_symbol=_per_distinct_symbol(sample, summary, model_bits),
            whole_text=_whole_text(sample, summary, predictors, track),
            traces=traces_of(sample, summary),
        )
    )


def _descriptions(screening: Screening, sample: Sample, model_bits: ModelBits, quick: bool) -> _Descriptions:
    symbols, rules = screening.condition.symbols, screening.condition.rules
    classic = {}
    if rules.game.bets is Bets.RANKED_GUESSES:
        classic = classic_bounds(symbols.compress(~screening.excluded[symbols["session"]]), rules)
    calibration, each = _calibrations(sample) if rules.game.has_capital and not quick else (None, [])
    curve = context_curve([sample]) if len(sample.rows) and not quick else None
    return _Descriptions(classic, subject_results(screening, model_bits, each), calibration, curve)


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
    yardstick = next((p for p in predictors if not p.resolved.slow), None) or Predictor(DEFAULT_MODEL)
    terms = (
        summary.committees["committee"] + summary.sway
        if summary.committees
        else sample.at_each_place(sample.losses)
    )
    try:
        return whole_text(sample, terms, yardstick, track)
    except LabError as error:
        return WholeText(Estimate.missing(str(error)))


def _caution(screening: Screening, sample: Sample) -> str:
    if screening.flagged[sample.symbols["session"]].any():
        return (
            "Half or more of the sessions are flagged as very good, so none is left out on that ground: "
            "either the text is very easy, or the subjects had it."
        )
    if len(sample.places) < FEWEST_PLACES:
        return f"Too little data to quote: it takes {FEWEST_PLACES} distinct symbols."
    symbols = sample.symbols
    found_at = np.bincount(symbols["guesses"][symbols["hit"]], minlength=2)
    if (
        sample.condition.rules.game.bets is Bets.RANKED_GUESSES
        and found_at[2:].max(initial=0) > 2 * found_at[1] + 10
    ):
        return "A later guess is right far more often than the first, as when a subject who has the text hides it."
    return ""


def _notes(sample: Sample, summary: Summary) -> list[str]:
    notes = []
    if len(np.unique(sample.places["passage"])) < FEWEST_PASSAGES:
        notes.append(f"With fewer than {FEWEST_PASSAGES} passages, the intervals speak for this text alone.")
    if sample.subjects == 1:
        notes.append("With one subject, the intervals speak for that subject alone.")
    elif summary.committees:
        notes.append("A committee's interval speaks for these members.")
    return notes
