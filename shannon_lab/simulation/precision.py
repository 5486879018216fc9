"""How wide a design's intervals would be. Simulated cell means are given to the interval that `analyze` uses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shannon_lab.simulation.variation import Variation
from shannon_lab.stats.intervals import FEWEST_PASSAGES, Floats, Labels, block_count, half_width

ASSURANCE = 0.8
"""A reported half-width is one that this share of the simulated studies reach."""
_RUNS = 100


@dataclass(frozen=True)
class Layout:
    subjects: int
    passages: int
    passages_each: int
    symbols: int
    """On each passage."""
    own_places: bool = False
    """Each subject plays another part of a passage."""


def mean_precision(layout: Layout, variation: Variation) -> float:
    """The half-width for `upper` or `average_subject`, where both subjects and text are samples."""
    blocks = _blocks(layout)
    plays = np.arange(layout.subjects * layout.passages_each)
    sitting = np.repeat(plays, blocks)
    subject, passage = sitting // layout.passages_each, sitting % layout.passages
    text = passage * blocks + np.tile(np.arange(blocks), len(plays))
    cell, scale = np.arange(len(text)), math.sqrt(blocks / layout.symbols)
    parts = [
        (subject, variation.subject),
        (passage, variation.passage),
        (sitting, variation.sitting),
        (cell if layout.own_places else text, variation.place * scale),
        (cell, variation.rest * scale),
    ]
    return _simulated(parts, text, subject)


def committee_precision(layout: Layout, variation: Variation) -> float:
    """The half-width for `committee`, where only the text is a sample."""
    blocks = _blocks(layout)
    text = np.arange(layout.passages * blocks)
    sittings = layout.subjects * layout.passages_each / layout.passages
    players = sittings if layout.own_places else 1
    # A committee's loss varies between passages for two reasons: the text itself, and who happened to play it.
    # Only the second part shrinks as more subjects play each passage.
    of_text = min(variation.passage, variation.committee_passage) ** 2
    of_members = (variation.committee_passage**2 - of_text) * variation.members / sittings
    place = variation.committee_place * math.sqrt(blocks / (layout.symbols * players))
    return _simulated([(text // blocks, math.sqrt(of_text + of_members)), (text, place)], text, None)


def _blocks(layout: Layout) -> int:
    """The clusters of text in each passage."""
    if layout.passages >= FEWEST_PASSAGES:
        return 1
    return max(math.ceil(block_count(np.array(layout.passages * layout.symbols)) / layout.passages), 2)


def _simulated(parts: Sequence[tuple[Labels, float]], text: Labels, subject: Labels | None) -> float:
    rng, weights = np.random.default_rng(0), np.full(len(text), 1 / len(text))
    halves = []
    # The intervals of large studies hardly vary, so fewer runs do.
    for _ in range(int(np.clip(200_000 // len(text), 10, _RUNS))):
        means: Floats = np.sum([rng.normal(0, sd, labels.max() + 1)[labels] for labels, sd in parts], axis=0)
        halves.append(half_width(weights * (means - means.mean()), weights, text, subject))
    return float(np.quantile(halves, ASSURANCE))
