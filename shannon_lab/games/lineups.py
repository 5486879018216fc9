"""Lineups: the true words among decoys that a model, the house, drew."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import NamedTuple

UNNAMED_HOUSE = "house"
"""Stands for the house of an imported log, which does not name it."""


class Candidate(NamedTuple):
    text: str
    odds: float
    """What one coin on it pays if it is the true one."""


class Lineup(NamedTuple):
    """One question. A candidate that was drawn several times stands in it once."""

    position: int
    words: int
    """The length of the truth, and of each decoy."""
    texts: tuple[str, ...]
    """Folded, in the order shown."""
    draws: tuple[int, ...]
    """How often each came up, counting the truth as one draw."""
    bits: tuple[float | None, ...]
    """The house's loss on each, where it is known."""
    truth: int

    @staticmethod
    def shuffled(
        position: int,
        words: int,
        truth: str,
        decoys: Sequence[str],
        bits: Mapping[str, float],
        random: Random,
    ) -> "Lineup":
        counts = Counter([truth, *decoys])
        texts = tuple(random.sample(sorted(counts), len(counts)))
        draws = tuple(counts[text] for text in texts)
        return Lineup(position, words, texts, draws, tuple(map(bits.get, texts)), texts.index(truth))

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        choices = sum(self.draws)
        return tuple(
            Candidate(text, choices / draws) for text, draws in zip(self.texts, self.draws, strict=True)
        )

    @property
    def has_choice(self) -> bool:
        """Without one the question is not shown, and counts with a payoff of 1."""
        return len(self.texts) > 1


@dataclass(frozen=True)
class Lineups:
    """The questions of one task. Subjects who share them saw the same candidates."""

    hash: str
    questions: tuple[Lineup, ...] = field(compare=False)

    @cached_property
    def at(self) -> dict[int, Lineup]:
        return {lineup.position: lineup for lineup in self.questions}


def payoffs(odds: float, stake: float) -> tuple[float, float]:
    """What a stake on one candidate multiplies the capital by if it is right, and if it is wrong.

    The rest lies on the others by their odds, so it pays the same whichever of them is true.
    """
    return stake * odds, (1 - stake) * odds / (odds - 1)
