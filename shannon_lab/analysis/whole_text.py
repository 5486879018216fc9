"""From the symbols played to the whole text, with a model as the yardstick of how hard they were."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shannon_lab.analysis.conditions import context_lengths
from shannon_lab.analysis.estimators.base import NO_MODEL
from shannon_lab.analysis.findings import WholeText
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.errors import LabError
from shannon_lab.games.task import ContextRule, Span, Task
from shannon_lab.models.registry import DEFAULT_MODEL
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, bits_within, clustered_mean

_FEWEST_PLACES = 40
_MOST_PLACES = 20_000
_LARGEST_SHARE_PLAYED = 0.25
_LONGEST_LEAD_IN = 500
_DRAWN_SYMBOLS = 8_000
_DRAWN_SPANS = (40, 400)
_FEWEST_RUNS = 5
_FEW_RUNS = f"No interval: it takes {_FEWEST_RUNS} spans to show how the text varies."


def whole_text(
    plays: Plays, terms: Floats, predictors: Sequence[Predictor], track: Track = untracked
) -> WholeText:
    """Subtract c × (model on the played symbols - model on the whole text) from the mean of `terms`.

    `terms` has the people's loss on each distinct symbol, and c is its slope on the model's. The whole text's
    figure comes from spans at random places with the played spans' lengths and lead-ins, so that what an adaptive
    model learns on the way cancels.
    """
    if reason := _unsuitable(plays, terms) if predictors else NO_MODEL:
        return WholeText(Estimate.missing(reason))
    # A neural model would take minutes over so much more text, and any model will do as a yardstick.
    yardstick = next((p for p in predictors if not p.resolved.slow), None) or Predictor(DEFAULT_MODEL)
    try:
        return _corrected(plays, terms, yardstick, track)
    except LabError as error:
        return WholeText(Estimate.missing(str(error)))


def _corrected(plays: Plays, terms: Floats, predictor: Predictor, track: Track) -> WholeText:
    runs = _played_runs(plays)
    played = np.concatenate(_model_bits(predictor, runs, track, "Scoring the played text"))
    lengths = np.array([task.length for task in runs])
    rng = np.random.default_rng(0)
    count = int(np.clip(_DRAWN_SYMBOLS * len(runs) // lengths.sum(), *_DRAWN_SPANS))
    # Evenly through the runs, so that each passage counts as much as it was played.
    chosen = np.arange(max(count, min(len(runs), _DRAWN_SPANS[1])))
    moved = [_moved(runs[n], rng) for n in (chosen * len(runs) // len(chosen)).tolist()]
    drawn = _model_bits(predictor, moved, track, "Scoring the whole text")
    on_text = clustered_mean(np.concatenate(drawn), np.repeat(chosen, [len(bits) for bits in drawn]))

    (variance, covariance), (_, own_variance) = np.cov(played, terms).tolist()
    if min(variance, own_variance) < 1e-12:
        return WholeText(Estimate.missing("The losses do not vary, so the model is no yardstick for them."))
    slope = covariance / variance
    assert on_text.bits is not None
    # The leverage lets the interval allow for the slope's own error, which grows with the gap to be bridged.
    deviation, gap = played - played.mean(), played.mean() - on_text.bits
    residual, leverage = terms - terms.mean() - slope * deviation, 1 - gap * deviation / deviation.var()
    # What the model misses holds for a whole span, so blocks within spans would make the interval too narrow.
    by_span = _FEWEST_RUNS <= len(runs) < len(np.unique(plays.place_text))
    clusters = np.repeat(np.arange(len(runs)), lengths) if by_span else plays.place_text
    corrected = clustered_mean(terms.mean() - slope * gap + leverage * residual, clusters)
    assert corrected.bits is not None
    half = math.hypot(corrected.half_width, slope * on_text.half_width)
    correlation = covariance / math.sqrt(variance * own_variance)
    bits = max(corrected.bits, 0.0)
    estimate = bits_within(bits, half) if len(runs) >= _FEWEST_RUNS else Estimate(bits, reason=_FEW_RUNS)
    return WholeText(estimate, predictor.name, float(played.mean()), on_text.bits, slope, correlation)


def _unsuitable(plays: Plays, terms: Floats) -> str:
    condition, places = plays.condition, len(plays.places)
    lengths = np.array([len(passage.folded(condition.rules.alphabet)) for passage in condition.passages])
    if places < _FEWEST_PLACES:
        return f"Too little data: it takes {_FEWEST_PLACES} distinct symbols."
    if places > min(_MOST_PLACES, _LARGEST_SHARE_PLAYED * lengths[np.unique(plays.places["passage"])].sum()):
        return "So much of the text was played that it needs no correction."
    return "" if np.isfinite(terms).all() else "The capital was lost."


def _played_runs(plays: Plays) -> list[Task]:
    """Each run of neighbouring distinct symbols, in play order, as a task that may be moved about its passage."""
    condition, places = plays.condition, plays.places
    rules, position = condition.rules, places["position"]
    shown = plays.at_each_place(context_lengths(condition)[plays.rows].astype(np.float64))
    apart = (np.diff(places["passage"]) != 0) | (abs(np.diff(position)) != 1) | (np.diff(shown) < 0)
    starts = np.flatnonzero(np.concatenate(([True], apart))).tolist()
    runs = []
    for start, stop in zip(starts, [*starts[1:], len(places)], strict=True):
        task = condition.sessions[places["session"][start]].task
        span = Span(int(position[start:stop].min()), int(position[start:stop].max()) + 1)
        # A long lead-in would leave the span nowhere else to go.
        lead_in = min(int(shown[start]), _LONGEST_LEAD_IN, (len(task.folded) - (stop - start)) // 4)
        context = (
            rules.context if rules.context.extent == "window" else ContextRule("snippet", lead_in, False)
        )
        runs.append(Task(replace(rules, context=context), task.passage, (span,)))
    return runs


def _moved(task: Task, rng: np.random.Generator) -> Task:
    room = len(task.folded) - task.length
    lead_in = min(task.rules.context.size, room)
    start = int(rng.integers(room - lead_in + 1)) + (0 if task.rules.reverse else lead_in)
    return replace(task, spans=(Span(start, start + task.length),))


def _model_bits(predictor: Predictor, tasks: list[Task], track: Track, label: str) -> list[Floats]:
    return list(map(losses_of, predictor.whole_task_probabilities(tasks, track, label)))
