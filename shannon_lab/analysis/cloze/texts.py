"""Which places are one text. Their words depend on each other, so they share a fold and count once in an interval."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.answers import Answers, Place
from shannon_lab.stats.intervals import Labels

_SHARED_WORDS = 8
_FURTHEST = 60
_IN_TURN = 0.9


def texts_of(places: Sequence[Place], *, by_truth: bool = True) -> Labels:
    """Places are one text if they are of one item, if one's context runs on into another's, or if they share a run.

    Without `by_truth` only the contexts are read, so that the answer does not depend on the true words.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    read = [_words(place, by_truth) for place in places]
    whole = set(read)
    numbers: dict[Hashable, int] = {}
    links = [
        (number, numbers.setdefault(mark, len(places) + len(numbers)))
        for number, (place, words) in enumerate(zip(places, read, strict=True))
        for mark in _marks(place, words, whole)
    ]
    size = len(places) + len(numbers)
    graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), shape=(size, size))
    labels: Labels = connected_components(graph, directed=False)[1][: len(places)]
    return labels


def _words(place: Place, by_truth: bool) -> tuple[str, ...]:
    units = place.task.folded.units[max(0, place.position - _FURTHEST) : place.position + by_truth]
    # In a script with no spaces a unit is a whole clause, so its characters stand in for words.
    return tuple(units) if len(units) > 2 or "".join(units).isascii() else tuple("".join(units))


def _marks(place: Place, words: tuple[str, ...], whole: set[tuple[str, ...]]) -> Iterable[Hashable]:
    """What two places have in common if they are one text."""
    yield place.task.item
    yield from (words[:stop] for stop in range(1, len(words) + 1) if words[:stop] in whole)
    yield from _runs(words)


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (words[start : start + _SHARED_WORDS] for start in range(len(words) - _SHARED_WORDS + 1))


def exposed_places(answers: Answers) -> NDArray[np.bool_]:
    """Where some subject was also given a context that runs on through the true word.

    None are, if nearly all such subjects were asked the very next word too: they then read from left to right.
    """
    read = [_words(place, True) for place in answers.places]
    asked_at = defaultdict(list)
    for number, words in enumerate(read):
        asked_at[words].append(number)
    subjects = np.split(
        answers.subject[np.argsort(answers.place)], np.cumsum(np.bincount(answers.place))[:-1]
    )
    width = int(answers.subject.max()) + 1

    def shown(nearest: int) -> NDArray[np.bool_]:
        pairs = [
            number * width + own
            for own, words in zip(subjects, read, strict=True)
            for stop in range(max(2, len(words) - nearest), len(words))
            for number in asked_at.get(words[:stop], ())
        ]
        return np.isin(answers.place * width + answers.subject, np.concatenate(pairs) if pairs else [])

    exposed = shown(_FURTHEST)
    in_turn = shown(1).sum() > _IN_TURN * exposed.sum()
    return np.bincount(answers.place, exposed & ~in_turn) > 0


def folded_text(places: Sequence[Place]) -> str:
    """All that the places are in, for a model to check against its training text."""
    return " ".join({place.task.folded.hash: place.task.folded.text for place in places}.values())
