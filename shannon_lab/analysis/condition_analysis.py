"""Every finding about one condition."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import zip_longest

import numpy as np

from shannon_lab.analysis.caution import caution_of
from shannon_lab.analysis.conditions import Condition, clusters_of
from shannon_lab.analysis.context_curve import context_curve
from shannon_lab.analysis.described import screened_result, sizes_of
from shannon_lab.analysis.estimators.base import ALL_EXCLUDED, NO_MODEL, Estimates, Summary
from shannon_lab.analysis.model_comparison import compare_model
from shannon_lab.analysis.model_view import ModelView, model_view
from shannon_lab.analysis.persons import adjusted_scores
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.results import ConditionResult, SubjectResult
from shannon_lab.analysis.screening import Screening, screen
from shannon_lab.analysis.traces import people_bits, traces_of
from shannon_lab.analysis.whole_text import whole_text
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import FEWEST_PASSAGES, Floats, clustered_mean, grouped_means, label_of_each

ModelBits = dict[str, Floats | str]
"""For each model, its bits on each of a condition's symbols or the reason why it has none."""


def result_of(
    screening: Screening, predictors: Sequence[Predictor], track: Track = untracked, *, quick: bool = False
) -> ConditionResult:
    condition, estimators, plays = screening.condition, screening.estimators, screening.plays
    symbols = condition.symbols
    views = {predictor.name: _view_of(predictor, condition, track) for predictor in predictors}
    assistant = next(iter(views.values()), NO_MODEL)
    model_bits: ModelBits = {n: v if isinstance(v, str) else losses_of(v.on_truth) for n, v in views.items()}
    first_bits = None if isinstance(assistant, str) else losses_of(assistant.on_truth)
    pooled = partial(estimators.summary, model=assistant, quick=quick, track=track)
    left_out, with_flagged, with_excluded = screening.left_out & ~screening.excluded, {}, {}
    # All of this is numpy's work, so a large log has the use of a second core.
    with ThreadPoolExecutor(1) as aside:
        classic = aside.submit(estimators.classic, symbols.compress(~screening.excluded[symbols["session"]]))
        by_subject = aside.submit(subject_results, screening, model_bits)
        curve = aside.submit(context_curve, [plays], [first_bits]) if plays and not quick else None
        persons = None if quick else aside.submit(adjusted_scores, plays, first_bits)
        summary = pooled(plays)
        if left_out.any():
            with_flagged = pooled(screening.plays_without(screening.excluded)).estimates
        if screening.excluded.any():
            with_excluded = pooled(screen(replace(condition, exclusions={})).plays).estimates
    calibration, each = (None, []) if quick else estimators.calibrations(plays)
    scores, reliability = persons.result() if persons else ({}, None)
    result = replace(
        screened_result(screening),
        headline=summary.headline,
        estimates=summary.estimates | classic.result(),
        with_flagged=with_flagged,
        models=dict.fromkeys(model_bits, ALL_EXCLUDED),
        by_subject=sorted(
            (
                replace(own, calibration=c, adjusted=scores.get(number))
                for number, (own, c) in enumerate(zip_longest(by_subject.result(), each))
            ),
            key=lambda own: not own.flagged,
        ),
        caution=caution_of(screening, summary),
        added=dict.fromkeys(model_bits, ALL_EXCLUDED),
        guard=summary.guard,
        assisted_by=predictors[0].name if "assisted" in summary.committees else None,
        with_excluded=with_excluded,
        calibration=calibration,
        by_context=curve.result() if curve else None,
        reliability=reliability,
    )
    if plays is None:
        return replace(result, estimates=dict.fromkeys(result.estimates, ALL_EXCLUDED))
    pooled_bits = people_bits(plays, summary)[plays.place]
    comparisons = {
        p.name: compare_model(p, condition, plays.rows, plays.losses, track, pooled_bits=pooled_bits)
        for p in predictors
    }
    helped = {name: summary if view is assistant else summary.helped_by(view) for name, view in views.items()}
    caveats = {name: " ".join(comparison.caveats) for name, comparison in comparisons.items()}
    result = replace(
        result,
        estimates=_with_caveats(result.estimates, caveats.get(result.assisted_by or "", "")),
        added={name: _added(helped[name]).noting(caveats[name]) for name in views},
        models={name: comparison.loss for name, comparison in comparisons.items()},
        model_comparisons=comparisons,
        notes=_notes(plays, summary),
        distinct_symbols=len(plays.places),
        analysed=replace(sizes_of(plays.symbols), symbols=estimators.units_in(plays.rows)),
        histogram=estimators.histogram(plays.symbols),
    )
    if quick:
        return result
    return replace(
        result,
        per_distinct_symbol=_per_distinct_symbol(plays, estimators.main[0], summary, model_bits),
        whole_text=whole_text(plays, summary.terms(plays), predictors, track),
        traces=traces_of(plays, summary, first_bits),
    )


def subject_results(screening: Screening, model_bits: ModelBits) -> list[SubjectResult]:
    """Each subject's own estimates, worked out for all subjects at once."""
    condition, first_time = screening.condition, ~screening.repeated
    every, symbols = condition.symbols, condition.symbols.compress(first_time)
    subject = symbols["subject"].astype(np.intp)
    text = clusters_of(symbols, subject)
    own = screening.estimators.by_subject(symbols, subject, text)
    models = {
        name: [Estimate.missing(bits)] * len(own)
        if isinstance(bits, str)
        else grouped_means(bits[first_time], text, subject)
        for name, bits in model_bits.items()
    }
    played = screening.estimators.units_by(every["subject"]).tolist()
    owner = label_of_each(every["session"], every["subject"])
    flags = np.bincount(owner, screening.flagged)
    excluded = np.bincount(owner, screening.excluded | [s.id in condition.waived for s in condition.sessions])
    return [
        SubjectResult(
            who.name,
            played[n],
            int(flags[n]),
            own[n],
            {name: means[n] for name, means in models.items()},
            excluded=int(excluded[n]),
            uuid=who.uuid,
        )
        for n, who in enumerate(condition.subjects)
    ]


def _view_of(predictor: Predictor, condition: Condition, track: Track) -> ModelView | str:
    """Or the reason why the model has none."""
    try:
        return model_view(condition, predictor.predictions, track, predictor.name)
    except LabError as error:
        return str(error)


def _with_caveats(estimates: Estimates, caveats: str) -> Estimates:
    return estimates | {"assisted": estimates["assisted"].noting(caveats)} if caveats else estimates


def _added(summary: Summary) -> Estimate:
    """Without `assisted`, it is missing for the same reason."""
    return summary.added or Estimate.missing(summary.estimates["assisted"].reason)


def _per_distinct_symbol(plays: Plays, mean: str, summary: Summary, model_bits: ModelBits) -> Estimates:
    figures = {mean: plays.losses}
    if "conditioned" in summary.estimates and summary.losses is not None:
        figures["conditioned"] = summary.losses
    return {name: plays.mean_over_places(terms) for name, terms in figures.items()} | {
        f"model {name}": clustered_mean(plays.at_each_place(bits[plays.rows]), plays.place_text)
        for name, bits in model_bits.items()
        if not isinstance(bits, str)
    }


def _notes(plays: Plays, summary: Summary) -> list[str]:
    notes = []
    if len(np.unique(plays.places["item"])) < FEWEST_PASSAGES:
        notes.append(f"With fewer than {FEWEST_PASSAGES} passages, the intervals speak for this text alone.")
    if plays.subjects == 1:
        notes.append("With one subject, the intervals speak for that subject alone.")
    elif summary.committees:
        notes.append("A committee's interval speaks for these members.")
    return notes
