"""A model beside the people, on the same symbols and with the same context."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, Symbols, clusters_of, distinct_symbols
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.errors import FaultyModelError, LabError
from shannon_lab.games.task import Span
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.bounds import lower_terms, upper_terms
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import clustered_difference, clustered_mean

_PLACES_LISTED = 5
_CONTEXT_QUOTED = 30
_FAR_FROM_IDEAL = (
    "No lower bound: it holds for an ideal guesser, and this model is far from one on this text."
)


@dataclass(frozen=True)
class Disagreement:
    """A place in the text where people and model did very differently."""

    passage: str
    position: int
    context: str
    """The nearest symbols on show, in reading order. They follow `symbol` in reverse play."""
    symbol: str
    responses: int
    people_bits: float
    model_bits: float


@dataclass(frozen=True)
class ModelComparison:
    """A model beside a typical subject on the same symbols, and the places where it and the people differ most."""

    loss: Estimate
    """The model's mean -log2 probability of the true symbols. If it has a reason instead, so has the rest."""
    difference: Estimate
    """A typical subject's bits less the model's, paired by symbol: below 0, a subject alone did better."""
    guessing_lower: Estimate
    guessing_upper: Estimate
    """Shannon's bounds for the model as a subject who guesses in order of probability."""
    people_better: tuple[Disagreement, ...] = ()
    model_better: tuple[Disagreement, ...] = ()
    caveats: tuple[str, ...] = ()


def compare_model(
    predictor: Predictor,
    condition: Condition,
    rows: NDArray[np.intp],
    people_bits: NDArray[np.float64],
    track: Track = untracked,
    *,
    pooled_bits: NDArray[np.float64] | None = None,
) -> ModelComparison:
    """Compare on `condition.symbols[rows]`; `people_bits` has each subject's own loss on each of those rows.

    The places where they differ most are found by `pooled_bits`, the people's loss there as the headline counts it.
    """
    try:
        scores, caveats = predictor.scores(condition, track)
    except FaultyModelError:
        raise
    except LabError as error:
        missing = Estimate.missing(str(error))
        return ModelComparison(missing, missing, missing, missing)
    symbols, ranks = condition.symbols[rows], scores["rank"][rows]
    model_bits, text = losses_of(scores["probability"][rows]), clusters_of(symbols)
    places, place = distinct_symbols(symbols, condition.rules)
    lower = clustered_mean(lower_terms(ranks), text)
    upper = clustered_mean(_guessing_terms(ranks, place, len(condition.rules.alphabet)), text)
    if lower.bits is not None and upper.bits is not None and lower.bits > upper.bits + 1e-9:
        lower = Estimate.missing(_FAR_FROM_IDEAL)
    return ModelComparison(
        clustered_mean(model_bits, text).noting(" ".join(caveats)),
        clustered_difference(people_bits - model_bits, text, symbols["subject"]),
        lower,
        upper,
        *_disagreements(
            condition, places, place, people_bits if pooled_bits is None else pooled_bits, model_bits
        ),
        tuple(caveats),
    )


def _guessing_terms(ranks: NDArray[np.integer], place: NDArray[np.integer], size: int) -> NDArray[np.float64]:
    """The model guesses each place once, however many people did, so the jackknife runs over places."""
    once = np.zeros(int(place.max()) + 1, np.int64)
    once[place] = ranks
    return upper_terms(once, np.ones(len(once), np.bool_), size, jackknife=True).take(place)


def _disagreements(
    condition: Condition,
    places: Symbols,
    place: NDArray[np.integer],
    people_bits: NDArray[np.float64],
    model_bits: NDArray[np.float64],
) -> tuple[tuple[Disagreement, ...], tuple[Disagreement, ...]]:
    """Where the people were furthest ahead, and where the model was. A ruinous bet has no size to rank."""
    responses = np.bincount(place)
    people, model = (np.bincount(place, bits) / responses for bits in (people_bits, model_bits))
    gaps = np.where(np.isfinite(people), people - model, 0.0)

    def described(number: int) -> Disagreement:
        task, position = condition.sessions[places["session"][number]].task, int(places["position"][number])
        span = next(span for span in task.spans if span.start <= position < span.stop)
        seen, text = task.seen(span, position), task.folded
        near = Span(
            max(seen.start, position - _CONTEXT_QUOTED), min(seen.stop, position + 1 + _CONTEXT_QUOTED)
        )
        return Disagreement(
            task.passage.name,
            position,
            text.joined(*near),
            text.units[position],
            int(responses[number]),
            float(people[number]),
            float(model[number]),
        )

    def largest(leads: NDArray[np.float64]) -> tuple[Disagreement, ...]:
        return tuple(described(n) for n in np.argsort(-leads, kind="stable")[:_PLACES_LISTED] if leads[n] > 0)

    return largest(-gaps), largest(gaps)
