"""The words that were given at each place, once the answers are cleaned."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.answers import Answers, Place
from shannon_lab.analysis.cloze.cleaning import Cleaned, Cleaner
from shannon_lab.analysis.cloze.vocabulary import vocabulary_of
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.intervals import Floats, Labels

NONE = -1
Corrections = Mapping[Place, Mapping[str, str]]
"""What the experimenter would count an answer as, by its place and how it was typed."""


@dataclass(frozen=True, eq=False)
class Tally:
    """An entry is one word at one place: a word that was given there, or the true one. They are in order of place."""

    answers: Answers
    cleaned: list[dict[str, tuple[int, Cleaned]]]
    """For each place, each answer as typed, with its count and what became of it."""
    keys: list[str]
    place: Labels
    word: Labels
    """Indexes `keys`."""
    forms: list[str]
    """How each entry is written."""
    entry: Labels
    """For each of `answers`, or `NONE` where it does not count."""
    true_entry: Labels
    """For each place, or `NONE` where it has no true word."""

    def counts(self, present: NDArray[np.bool_] | None = None) -> Floats:
        """For each entry, from all the answers or from some."""
        times = self.answers.count if present is None else self.answers.count * present
        return np.bincount(self.entry + 1, times, len(self.place) + 1)[1:].astype(np.float64)

    def totals(self, values: NDArray[np.generic]) -> Floats:
        """From a value for each entry, their sum at each place."""
        return np.bincount(self.place, values, len(self.answers.places)).astype(np.float64)


def tally_of(answers: Answers, corrections: Corrections | None = None, track: Track = untracked) -> Tally:
    cleaner, key_of = Cleaner(answers.alphabet), vocabulary_of(answers.alphabet).key
    pairs, pair = np.unique(answers.place * len(answers.strings) + answers.typed, return_inverse=True)
    at, typed = np.divmod(pairs, len(answers.strings))
    texts = [answers.strings[number] for number in typed.tolist()]
    counts = np.bincount(pair, answers.count).astype(int).tolist()
    slices = list(pairwise(at.searchsorted(np.arange(len(answers.places) + 1)).tolist()))
    every, entries, entry_of_pair, true_entries = [], list[tuple[int, str, str]](), list[int](), []
    for number, place in enumerate(track(answers.places, "Cleaning answers")):
        start, stop = slices[number]
        given = dict(zip(texts[start:stop], counts[start:stop], strict=True))
        cleaned = cleaner.clean(given, max(1, len(place.word.split())))
        for text, word in (corrections or {}).get(place, {}).items():
            if (new := cleaner.corrected(word)).word != cleaned[text].word:
                cleaned[text] = new
        forms = {key_of(place.truth): place.unit} | {key: word for key, word, _ in cleaned.values()}
        own = {key: n for n, key in enumerate(sorted(filter(None, forms)), len(entries))}
        entries += [(number, key, forms[key]) for key in own]
        entry_of_pair += [own.get(cleaned[text].key, NONE) for text in given]
        true_entries.append(own.get(key_of(place.truth), NONE))
        every.append({text: (count, cleaned[text]) for text, count in given.items()})
    keys = sorted({key for _, key, _ in entries})
    numbers = {key: number for number, key in enumerate(keys)}
    return Tally(
        answers,
        every,
        keys,
        np.array([place for place, _, _ in entries], np.intp),
        np.array([numbers[key] for _, key, _ in entries], np.intp),
        [form for _, _, form in entries],
        np.array(entry_of_pair, np.intp)[pair],
        np.array(true_entries, np.intp),
    )
