"""The result of a condition of typed words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from shannon_lab.analysis.caution import caution_of, too_little
from shannon_lab.analysis.cloze.answers import answers_in
from shannon_lab.analysis.cloze.estimates import WordEstimates, model_bits_of
from shannon_lab.analysis.condition_analysis import ModelBits, subject_results
from shannon_lab.analysis.described import blank_result, screened_result, sizes_of
from shannon_lab.analysis.estimators.base import ALL_EXCLUDED, Estimates, Summary
from shannon_lab.analysis.estimators.words import TypedWords
from shannon_lab.analysis.findings import Sizes, Traces
from shannon_lab.analysis.flags import Mask
from shannon_lab.analysis.persons import adjusted_scores
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.results import ConditionResult, SubjectResult
from shannon_lab.analysis.screening import Screening, screen
from shannon_lab.analysis.traces import difficulty_of
from shannon_lab.errors import LabError
from shannon_lab.games.task import Rules
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats
from shannon_lab.store.studies import StudyRecord
from shannon_lab.store.words import WordCounts


def word_result(
    screening: Screening, predictors: Sequence[Predictor], track: Track = untracked, *, quick: bool = False
) -> ConditionResult:
    """`quick` leaves out what concerns the subjects and the norms, and keeps the bounds."""
    condition, words, plays = screening.condition, _words(screening), screening.plays
    models = [WordPredictor(predictor.resolved, condition.rules.alphabet) for predictor in predictors]
    model_bits, left_out = _model_bits(words, models, track), screening.left_out | screening.excluded
    first = next((bits for bits in list(model_bits.values())[:1] if not isinstance(bits, str)), None)
    scores, reliability = ({}, None) if quick or not words.is_bet.any() else adjusted_scores(plays, first)
    by_subject = [
        replace(own, adjusted=scores.get(n)) for n, own in enumerate(_subjects(screening, model_bits))
    ]
    result = replace(
        screened_result(screening),
        by_subject=sorted(by_subject, key=lambda own: not own.flagged),
        reliability=reliability,
        passages=len({place.item for place in words.answers.places}),
        estimates=dict.fromkeys(("committee", "assisted"), ALL_EXCLUDED),
        models=dict.fromkeys(model_bits, ALL_EXCLUDED),
        added=dict.fromkeys(model_bits, ALL_EXCLUDED),
        caution=ALL_EXCLUDED.reason,
    )
    if (found := _estimates(screening, left_out, models, track)) is None:
        return result

    def restated(other: Screening, sessions: Mask) -> Estimates:
        again = _estimates(other, sessions, models[:1], track)
        return again.estimates if again else {}

    result = _with_estimates(result, found, quick=quick)
    if result.left_out:
        result = replace(result, with_flagged=restated(screening, screening.excluded))
    if result.excluded:
        with_all = screen(replace(condition, exclusions={}))
        result = replace(result, with_excluded=restated(with_all, with_all.left_out))
    caution = caution_of(screening, Summary("committee", result.estimates))
    result = replace(
        result,
        caution=f"{caution} {found.caution()}".strip(),
        analysed=replace(sizes_of(condition.symbols[_kept(screening, left_out)]), passages=found.items),
    )
    if plays is None:
        return result
    difficulty = difficulty_of(plays, plays.at_each_place(found.play_bits()), first)
    typical = {"average_subject": plays.mean(plays.losses)}
    return replace(result, estimates=result.estimates | typical, traces=Traces([], [], difficulty, first))


def word_losses(screening: Screening, predictor: Predictor) -> Floats:
    model = WordPredictor(predictor.resolved, screening.condition.rules.alphabet)
    if isinstance(bits := _model_bits(_words(screening), [model], untracked)[model.name], str):
        raise LabError(bits)
    return bits


def counted_results(
    counts: Sequence[WordCounts],
    studies: Mapping[str, StudyRecord],
    predictors: Sequence[Predictor],
    track: Track,
) -> Iterator[ConditionResult]:
    """Counts have no subjects, so each study's are a condition with no sessions."""
    conditions: defaultdict[tuple[str, Rules], list[WordCounts]] = defaultdict(list)
    for each in counts:
        if not each.task.role:
            conditions[each.study, each.task.rules].append(each)
    for (study, rules), own in conditions.items():
        answers, models = answers_in(own), [WordPredictor(p.resolved, rules.alphabet) for p in predictors]
        sizes = Sizes(0, 0, len({each.task.item for each in own}), int(answers.count.sum()))
        result = replace(blank_result(studies[study], rules), passages=sizes.passages, symbols=sizes.symbols)
        result = _with_estimates(result, WordEstimates(answers, None, models, track), quick=False)
        headline = result.estimates["committee"]
        caution = (
            headline.reason
            if headline.bits is None
            else too_little(result.distinct_symbols, headline, "word")
        )
        yield replace(result, analysed=sizes, caution=caution)


def _with_estimates(result: ConditionResult, found: WordEstimates, *, quick: bool) -> ConditionResult:
    models = found.models()
    return replace(
        result,
        estimates=found.estimates,
        models=models,
        added=found.added(),
        assisted_by=None if found.estimates["assisted"].bits is None else next(iter(models)),
        guard=found.guard(),
        notes=found.notes(),
        distinct_symbols=found.distinct_words,
        cloze=None if quick else found.findings(),
    )


def _estimates(
    screening: Screening, left_out: Mask, models: Sequence[WordPredictor], track: Track
) -> WordEstimates | None:
    if not (kept := _kept(screening, left_out)).any():
        return None
    words, plays = _words(screening), screening.plays_without(left_out)
    return WordEstimates(words.answers.only(kept), plays, models, track, order_known=not words.is_imported)


def _kept(screening: Screening, left_out: Mask) -> Mask:
    kept: Mask = ~left_out[screening.condition.symbols["session"]] & ~screening.repeated
    return kept


def _model_bits(words: TypedWords, models: Sequence[WordPredictor], track: Track) -> ModelBits:
    """For each of the condition's symbols. They are meaningless where that is no bet."""
    places = words.answers.places
    bet = np.maximum(np.cumsum([place.is_bet for place in places]) - 1, 0)[words.answers.place]
    found = {model.name: model_bits_of(model, [p for p in places if p.is_bet], track) for model in models}
    return {name: bits if isinstance(bits, str) else bits[bet] for name, bits in found.items()}


def _subjects(screening: Screening, model_bits: ModelBits) -> list[SubjectResult]:
    subjects, rows = subject_results(screening, {}), np.flatnonzero(~screening.repeated)
    means = {
        name: [Estimate.missing(bits)] * len(subjects)
        if isinstance(bits, str)
        else _words(screening).means_by_subject(bits[rows], rows)
        for name, bits in model_bits.items()
    }
    return [
        replace(own, models={name: each[n] for name, each in means.items()}) for n, own in enumerate(subjects)
    ]


def _words(screening: Screening) -> TypedWords:
    assert isinstance(screening.estimators, TypedWords)
    return screening.estimators
