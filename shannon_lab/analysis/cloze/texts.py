"""Which places are one text. Their words depend on each other, so they share a fold and count once in an interval."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np

from shannon_lab.analysis.cloze.answers import Place
from shannon_lab.stats.intervals import Labels
from shannon_lab.text.repeats import linked_groups

_SHARED_WORDS = 8
FURTHEST = 60


def texts_of(places: Sequence[Place], *, by_truth: bool = True) -> Labels:
    """Places are one text if they are of one item, if one's context runs on into another's, or if they share a run.

    Without `by_truth` only the contexts are read, so that the answer does not depend on the true words.
    """
    read = [words_up_to(place, by_truth) for place in places]
    whole = set(read)
    numbers: dict[Hashable, int] = {}
    links = [
        (number, numbers.setdefault(mark, len(places) + len(numbers)))
        for number, (place, words) in enumerate(zip(places, read, strict=True))
        for mark in _marks(place, words, whole)
    ]
    return linked_groups(len(places) + len(numbers), np.array(links).T)[: len(places)]


def words_up_to(place: Place, by_truth: bool) -> tuple[str, ...]:
    units = place.task.folded.units[max(0, place.position - FURTHEST) : place.position + by_truth]
    # In a script with no spaces a unit is a whole clause, so its characters stand in for words.
    return tuple(units) if len(units) > 2 or "".join(units).isascii() else tuple("".join(units))


def _marks(place: Place, words: tuple[str, ...], whole: set[tuple[str, ...]]) -> Iterable[Hashable]:
    """What two places have in common if they are one text."""
    yield place.task.item
    yield from (words[:stop] for stop in range(1, len(words) + 1) if words[:stop] in whole)
    yield from _runs(words)


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (words[start : start + _SHARED_WORDS] for start in range(len(words) - _SHARED_WORDS + 1))


def folded_text(places: Sequence[Place]) -> str:
    """All that the places are in, for a model to check against its training text."""
    return " ".join({place.task.folded.hash: place.task.folded.text for place in places}.values())
