"""Words that an imported design showed to the subjects whom it asked for them, in another item."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.answers import Answers
from shannon_lab.analysis.cloze.tally import Tally
from shannon_lab.analysis.cloze.texts import FURTHEST, words_up_to
from shannon_lab.stats.intervals import Labels, half_width

_IN_TURN = 0.9
_FEWEST_WORDS = 10


def exposed_places(answers: Answers) -> NDArray[np.bool_]:
    """Where some subject was also given a context that runs on through the true word.

    None are, if nearly all such subjects were asked the very next word too: they then read from left to right.
    """
    read = [words_up_to(place, True) for place in answers.places]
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

    exposed = shown(FURTHEST)
    in_turn = shown(1).sum() > _IN_TURN * exposed.sum()
    return np.bincount(answers.place, exposed & ~in_turn) > 0


def exposure_helped(tally: Tally, places: Labels, exposed: NDArray[np.bool_], clusters: Labels) -> bool:
    """Whether subjects agree with the true word, more than with each other, significantly more where it was exposed.

    `exposed` and `clusters` have an entry for each of `places`. No model takes part.
    """
    if min(exposed.sum(), (~exposed).sum()) < _FEWEST_WORDS:
        return False
    counts = tally.counts()
    answers = np.maximum(tally.totals(counts), 2)
    agreement = tally.totals(counts * (counts - 1)) / (answers * (answers - 1))
    lead = (counts[tally.true_entry] / answers - agreement)[places]
    side = exposed.astype(np.intp)
    weights = 1 / np.bincount(side)[side]
    means = np.bincount(side, weights * lead)
    residuals = (2 * side - 1) * weights * (lead - means[side])
    return bool(means[1] - means[0] > half_width(residuals, weights, clusters, side=side))
