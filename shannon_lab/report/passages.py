"""The passages that were played, cut into pieces to be coloured by difficulty."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.findings import PassageDifficulty

LEVEL_EDGES = (1, 2, 4, 6)
"""The bits at which the next shade begins."""
_UNPLAYED_SHOWN = 40
_MOST_SYMBOLS = 6_000


class Piece(NamedTuple):
    text: str
    level: int | None = None
    """`None` for text that was not played."""
    remark: str = ""


class Coloured(NamedTuple):
    name: str
    pieces: list[Piece]


def coloured_passages(passages: Sequence[PassageDifficulty]) -> tuple[list[Coloured], int]:
    """The passages that fit on the page, and the number of played symbols that do not."""
    shown, room = [], _MOST_SYMBOLS
    for passage in passages:
        if room > 0:
            shown.append(Coloured(passage.name, _pieces(passage, room)))
        room -= len(passage.positions)
    return shown, max(0, -room)


def _pieces(passage: PassageDifficulty, most: int) -> list[Piece]:
    text, pieces, done = passage.text, [], 0
    played = (column[:most].tolist() for column in (passage.positions, passage.bits, passage.subjects))
    for position, bits, subjects in zip(*played, strict=True):
        if position - done > 2 * _UNPLAYED_SHOWN:
            after = text[done : done + _UNPLAYED_SHOWN // 2] if done else ""
            pieces.append(Piece(f"{after} … {text[position - _UNPLAYED_SHOWN : position]}".lstrip()))
        elif position > done:
            pieces.append(Piece(text[done:position]))
        loss = f"{bits:.1f} bits" if np.isfinite(bits) else "ruin"
        pieces.append(
            Piece(text[position], bisect_right(LEVEL_EDGES, bits), f"{position}: {loss}, n={subjects}")
        )
        done = position + 1
    return [*pieces, Piece(text[done : done + _UNPLAYED_SHOWN] + " …" * (len(text) > done + _UNPLAYED_SHOWN))]
