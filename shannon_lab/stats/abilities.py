"""Subjects' mean losses, adjusted for the text that each happened to get.

A loss is the subject's level, plus the difficulty of the item and of the place in it, plus noise. Levels are fixed
effects, so nothing is assumed of who got which text. Difficulties are random effects, about what a model predicts.
"""

from typing import NamedTuple

import numpy as np

from shannon_lab.stats.intervals import Floats, Labels, label_of_each, numbered

_LEAST_VARIANCE = 1e-4
"""Of items and of places, as a share of the noise. It keeps the equations solvable."""
_POOLED_FREEDOM = 12
"""A subject's own noise is drawn towards everyone's, as if that had been measured on this many more blocks."""


class Abilities(NamedTuple):
    scores: Floats
    """Each subject's mean loss, had they all played the same text."""
    errors: Floats
    """The standard error of each score's distance from the mean score."""
    freedom: Floats
    linked: bool
    """Whether shared items join every subject to every other, directly or through others."""

    def reliability(self) -> tuple[float, float, float]:
        """The share of the scores' variance that is not error, with Feldt's 95% interval."""
        from scipy.special import fdtri

        subjects = len(self.scores)
        scatter = max(float(((self.scores - self.scores.mean()) ** 2).sum()), 1e-12)
        quantiles = fdtri(subjects - 1, np.maximum(self.freedom - _POOLED_FREEDOM, 1).sum(), [0.975, 0.025])
        value, low, high = np.clip(1 - (self.errors**2).sum() / scatter * np.r_[1, quantiles], 0, 1).tolist()
        return value, low, high


def abilities(
    losses: Floats,
    subject: Labels,
    item: Labels,
    place: Labels,
    block: Labels,
    predicted: Floats | None = None,
) -> Abilities:
    """All labels are numbered from 0, and there are two subjects or more.

    A place lies in one item. A `block` is a stretch of one subject's plays on one item, whose noise may be correlated.
    `predicted` is a model's loss on each play, which stands in for the other subjects where there are none.
    """
    from scipy.sparse import csr_array

    if predicted is not None:
        spread = _within(predicted, subject)
        slope = max(0.0, float(spread @ losses)) / max(float(spread @ spread), 1e-12)
        losses = losses - slope * (predicted - predicted.mean())
    noise, of_places, of_items = _variances(losses, subject, item, place)
    if _all_joined(_shared_places(subject, place, np.ones(place.max() + 1))):
        # Hard places come in runs. Were places taken to vary little, shared ones would correct too little for that.
        of_places = max(of_places, noise)
    item_of = label_of_each(place, item)
    # What a place's total, and then an item's, says of its difficulty.
    place_pull = 1 / (np.bincount(place) + noise / of_places)
    unexplained = (place_pull * noise / of_places)[place]
    item_pull = 1 / (np.bincount(item, unexplained) + noise / of_items)

    def less_text(values: Floats) -> Floats:
        left = values - (place_pull * np.bincount(place, values))[place]
        rest: Floats = left - unexplained * (item_pull * np.bincount(item, left))[item]
        return rest

    plays = np.bincount(subject)
    on_items = csr_array((unexplained, (subject, item)), (len(plays), item_of.max() + 1))
    shared = _shared_places(subject, place, place_pull) + ((on_items * item_pull) @ on_items.T).toarray()
    inverse = np.linalg.inv(np.diag(plays) - shared)
    scores: Floats = inverse @ np.bincount(subject, less_text(losses))
    residuals = less_text(losses - scores[subject])
    scores += losses.mean() - scores[subject].mean()

    # The noise of a subject's own plays is measured in blocks, since it is neither equal nor independent.
    owner, size = label_of_each(block, subject), np.bincount(block)
    to_item = item_pull[label_of_each(block, item)] * np.bincount(block, unexplained) ** 2
    expected = np.bincount(
        owner, (np.bincount(block, 1 - place_pull[place]) - to_item) * (1 - size / plays[owner])
    )
    observed, blocks = np.bincount(owner, np.bincount(block, residuals) ** 2), np.bincount(owner) - 1
    pooled = observed.sum() / expected.sum() if expected.any() else noise
    freedom: Floats = blocks + np.float64(_POOLED_FREEDOM)
    own = (blocks * observed / np.maximum(expected, 1e-12) + _POOLED_FREEDOM * pooled) / freedom
    centred = np.diag(inverse) - 2 * inverse.mean(axis=1) + inverse.mean()
    excess = (own - noise) / plays
    variance = noise * centred + excess * (1 - 2 / len(plays)) + excess.mean() / len(plays)
    return Abilities(scores, np.sqrt(np.maximum(variance, 0)), freedom, _all_joined(shared))


def _all_joined(shared: Floats) -> bool:
    from scipy.sparse.csgraph import connected_components

    return bool(connected_components(shared > 0, directed=False)[0] == 1)


def _shared_places(subject: Labels, place: Labels, pull: Floats) -> Floats:
    """For each two subjects, the sum of `pull` over the places that both played."""
    from scipy.sparse import csr_array

    # Places with the same players are taken together, which makes a long shared passage one column.
    marks = np.random.default_rng(0).integers(2**40, size=subject.max() + 1)
    _, first, alike = np.unique(np.bincount(place, marks[subject]), return_index=True, return_inverse=True)
    kept = first[alike[place]] == place
    played = csr_array((np.ones(kept.sum()), (subject[kept], alike[place[kept]])), (len(marks), len(first)))
    products: Floats = ((played * np.bincount(alike, pull)) @ played.T).toarray()
    return products


def _variances(losses: Floats, subject: Labels, item: Labels, place: Labels) -> tuple[float, float, float]:
    """Of the noise, of places within an item, and of items, by the method of moments."""
    cell = numbered(subject, item)
    sizes = np.bincount(cell)
    # Where items have one place each, as in a cloze test, the two difficulties are one.
    group = cell if len(losses) > 2 * len(sizes) else subject
    spread = _within(losses, group)
    both = _mean_square(spread, len(losses) - int(group.max()) - 1, otherwise=float(losses.var()))
    repeats = len(losses) - int(place.max()) - 1
    noise = both
    if repeats >= int(group.max()) + 1:
        noise = min(
            both, _mean_square(_within(spread, place), repeats - _linking(group, place), otherwise=both)
        )
    noise = max(noise, 1e-9)
    of_items = 0.0
    if group is cell:
        means, owner = np.bincount(cell, losses) / sizes, label_of_each(cell, subject)
        # With one item a subject, differences between items' subjects are counted too, which widens the errors.
        apart = _within(means, owner) if len(sizes) > owner.max() + 1 else None
        if apart is None:
            means, sizes = np.bincount(item, losses) / np.bincount(item), np.bincount(item)
            of_items = _mean_square(means - means.mean(), len(means) - 1, otherwise=0.0)
        else:
            of_items = _mean_square(apart, len(means) - int(owner.max()) - 1, otherwise=0.0)
            of_items -= both * float((1 / sizes).mean())
    least = _LEAST_VARIANCE * noise
    return noise, max(both - noise, least), max(of_items, least)


def _linking(group: Labels, place: Labels) -> int:
    """The degrees of freedom that the groups' means take from the comparisons within places."""
    return round(float((np.bincount(group, 1 - 1 / np.bincount(place)[place]) / np.bincount(group)).sum()))


def _within(values: Floats, group: Labels) -> Floats:
    centred: Floats = values - (np.bincount(group, values) / np.bincount(group))[group]
    return centred


def _mean_square(residuals: Floats, freedom: int, *, otherwise: float) -> float:
    return float(residuals @ residuals) / freedom if freedom > 0 else otherwise
