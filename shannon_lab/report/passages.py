"""The passages that were played, cut into pieces to be shaded by difficulty and marked where people beat the model."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.findings import PassageDifficulty
from shannon_lab.text.display import marked
from shannon_lab.text.units import Unit


class Scale(NamedTuple):
    edges: tuple[int, ...]
    """The bits at which the next shade begins."""
    lead: float
    """The bits by which one side must beat the other to be marked."""
    unplayed: int
    """Units shown on either side of those played."""


SCALES = {Unit.SYMBOL: Scale((1, 2, 4, 6), 0.5, 40), Unit.WORD: Scale((2, 5, 9, 14), 1, 20)}
_MOST_UNITS = 6_000
MOST_PASSAGES = 100


class Piece(NamedTuple):
    text: str
    classes: str = ""
    """Empty for text that was not played."""
    remark: str = ""


class Coloured(NamedTuple):
    name: str
    pieces: list[Piece]


def coloured_passages(passages: Sequence[PassageDifficulty], whose: str) -> tuple[list[Coloured], int]:
    """The passages that fit on the page, and the number of played units that do not.

    Of too many, those come first in which the people beat the model by most.
    """
    if len(passages) > MOST_PASSAGES:
        passages = sorted(
            passages, key=lambda p: 0 if p.model_bits is None else np.mean(p.bits - p.model_bits)
        )
    shown, room = [], _MOST_UNITS
    for passage in passages[:MOST_PASSAGES]:
        if room > 0:
            shown.append(Coloured(passage.name, _pieces(passage, room, whose)))
            room -= min(room, len(passage.positions))
    return shown, sum(len(passage.positions) for passage in passages) - (_MOST_UNITS - room)


def _pieces(passage: PassageDifficulty, most: int, whose: str) -> list[Piece]:
    folded, pieces, done = passage.folded, [], 0
    scale = SCALES[folded.unit]
    for index, position in enumerate(passage.positions[:most].tolist()):
        if position - done > 2 * scale.unplayed:
            after = folded.joined(done, done + scale.unplayed // 2) if done else ""
            pieces.append(Piece(f"{after} … {folded.joined(position - scale.unplayed, position)}".lstrip()))
        elif position > done:
            pieces.append(Piece(folded.joined(done, position)))
        pieces.append(_played(passage, index, whose))
        if folded.unit is Unit.WORD:
            pieces.append(Piece(" "))
        done = position + 1
    end = done + scale.unplayed
    return [*pieces, Piece(folded.joined(done, end) + " …" * (len(folded) > end))]


def _played(passage: PassageDifficulty, index: int, whose: str) -> Piece:
    position, bits, scale = passage.positions[index], passage.bits[index], SCALES[passage.folded.unit]
    text, classes = passage.folded.units[position], f"d{bisect_right(scale.edges, bits)}"
    remark = f"“{marked(text)}” at {position:,}: {whose.lower()} {f'{bits:z.1f} bits' if np.isfinite(bits) else 'ruin'}"
    if passage.model_bits is not None:
        model = passage.model_bits[index]
        classes += " ahead" * bool(model - bits >= scale.lead) + " behind" * bool(bits - model >= scale.lead)
        remark += f", model {model:z.1f}"
    return Piece(text, classes, f"{remark}; {passage.subjects[index]:,} played")
