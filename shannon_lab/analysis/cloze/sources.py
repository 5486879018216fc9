"""What stands in for the answers that nobody gave: word frequency, other items' answers, and a model."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.cloze.answers import Place
from shannon_lab.analysis.cloze.related import related
from shannon_lab.analysis.cloze.tally import NONE, Tally
from shannon_lab.analysis.cloze.texts import texts_of
from shannon_lab.analysis.cloze.vocabulary import vocabulary_of
from shannon_lab.analysis.conditions import numbers_of
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.models.word_scorer import TrueWords
from shannon_lab.progress import Track
from shannon_lab.stats.intervals import Floats, Labels
from shannon_lab.stats.smoothing import Cases, fit_smoothing
from shannon_lab.text.folding import fold_text

_CONTEXT_WORDS_AT_ONCE = 5_000_000


class Evidence(NamedTuple):
    """Each entry of a tally as a word to be predicted."""

    cases: Cases
    less_one: Cases
    """The same with one fewer of that answer, for a leave-one-out fit. It is meaningless where nobody gave it."""

    def with_model(self, chances: Floats) -> "Evidence":
        return Evidence(*(cases._replace(bases=np.vstack((cases.bases, chances))) for cases in self))


class Sources:
    def __init__(self, tally: Tally, text: Labels) -> None:
        self._tally, self._text = tally, text

    def evidence(self, counts: Floats) -> Evidence:
        """The bases are word frequency and the two that `related` gives."""
        tally, frequency = self._tally, self._frequency
        pooled, similar, less_one = related(tally, counts, self._text, self._previous, frequency)
        answers, distinct = tally.totals(counts)[tally.place], tally.totals(counts > 0)[tally.place]
        return Evidence(
            Cases(counts, answers, distinct, np.array([frequency, pooled, similar])),
            Cases(counts - 1, answers - 1, distinct - (counts == 1), np.array([frequency, pooled, less_one])),
        )

    @cached_property
    def _previous(self) -> Labels:
        """A label for the word before each place, if it was on show."""
        places = self._tally.answers.places
        words = [p.task.folded.units[p.position - 1] * (p.seen.start < p.position) for p in places]
        return numbers_of(words, {}).astype(np.intp)

    @cached_property
    def _frequency(self) -> Floats:
        return vocabulary_of(self._tally.answers.alphabet).frequencies(self._tally.keys)[self._tally.word]


def human_bits(tally: Tally, model: Floats | None) -> Floats:
    """-log2 of the chance that one more subject gives each true word, or NaN. The true words have no part in the fit.

    `model` has a model's chance of each entry.
    """
    counts = tally.counts()
    if not counts.any() or (tally.true_entry == NONE).all():
        return np.full(len(tally.true_entry), np.nan)
    evidence = Sources(tally, texts_of(tally.answers.places, by_truth=False)).evidence(counts)
    evidence = evidence if model is None else evidence.with_model(model)
    smoothing = fit_smoothing(evidence.less_one.at(counts > 0), counts[counts > 0])
    bits: Floats = -np.log2(np.append(smoothing.chances(evidence.cases), np.nan)[tally.true_entry])
    return bits


def model_chances(predictor: WordPredictor, tally: Tally, track: Track) -> Floats:
    """For each entry. It is 0 for a word that the alphabet cannot write, and for one that has another's letters."""
    alphabet, places = tally.answers.alphabet, tally.answers.places
    key, forms = vocabulary_of(alphabet).key, sorted(set(tally.forms))
    plain = {
        form: form if set(form) <= set(alphabet.characters) else fold_text(form, alphabet).strip()
        for form in forms
    }
    spelled = {form: word if key(word) == key(form) else "" for form, word in plain.items()}
    candidates = [spelled[form] for form in tally.forms]
    edges = tally.place.searchsorted(np.arange(len(places) + 1)).tolist()
    by_place = [candidates[start:stop] for start, stop in pairwise(edges)]
    return np.exp2(-candidate_bits(predictor, places, by_place, track))


def candidate_bits(
    predictor: WordPredictor, places: Sequence[Place], candidates: Sequence[Sequence[str]], track: Track
) -> Floats:
    """Of each place's candidates in turn. Contexts may each be a novel, so only some are held at once."""
    lots = np.cumsum([place.seen.stop - place.seen.start for place in places]) // _CONTEXT_WORDS_AT_ONCE
    found = []
    for start, stop in pairwise([0, *(np.flatnonzero(np.diff(lots)) + 1).tolist(), len(places)]):
        found += predictor.bits(
            [place.context for place in places[start:stop]], candidates[start:stop], track
        )
    return np.concatenate(found)


def true_bits(predictor: WordPredictor, places: Sequence[Place], track: Track) -> Floats:
    """The model's bits for each true word as it is printed, or NaN where that has no letters."""
    asked: dict[tuple[str, str, str], list[int]] = {}
    for number, place in enumerate(places):
        if place.unit:
            asked.setdefault((place.task.folded.hash, place.item, place.condition), []).append(number)
    groups = [sorted(numbers, key=lambda n: places[n].position) for numbers in asked.values()]
    texts = [
        TrueWords(places[own[0]].task.folded, [places[n].position for n in own], item, condition)
        for (_, item, condition), own in zip(asked, groups, strict=True)
    ]
    bits = np.full(len(places), np.nan)
    for own, found in zip(groups, predictor.true_bits(texts, track), strict=True):
        bits[own] = found
    return bits
