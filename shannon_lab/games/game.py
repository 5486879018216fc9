"""What a game declares. Nothing outside a game's own module asks which game it is."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import IllegalMoveError, RepeatedGuessError
from shannon_lab.games.lineups import Lineup
from shannon_lab.games.moves import Move, MoveKind, Outcome, Played
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import Unit

Belief = NDArray[np.float64]
"""A simulated subject's probability for each candidate: the symbols of the alphabet, or some words."""
POINTS_A_DOUBLING = 10


class Bets(Enum):
    """How a game's responses become bets, which decides its estimates."""

    RANKED_GUESSES = auto()
    """Guesses run on to the truth. They give Shannon's bounds, and a regression turns them into bets."""
    SINGLE_GUESS = auto()
    """One guess gives Fano's bound, and the same regression turns it into a bet."""
    STAKES = auto()
    """An outcome's `probability` is the subject's own bet."""
    WORDS = auto()
    """Each subject names one word, and all their answers together are the bet."""
    LINEUPS = auto()
    """An outcome's `payoff` is what the subject won from a model that set the odds."""


class Turn(NamedTuple):
    """The unit that is being asked, and what has been tried on it."""

    position: int
    truth: str
    alphabet: Alphabet
    misses: tuple[str, ...]
    unstaked: float
    """The share of the capital not yet lost on this unit."""
    imported: bool
    """Whether the move comes from another program's log, where the limits of live play do not hold."""
    lineup: Lineup | None = None

    def untried(self, symbol: str | None) -> str:
        """The symbol, if it may be named."""
        if symbol is None or symbol not in self.alphabet:
            raise IllegalMoveError(f"{symbol!r} is not in the alphabet {self.alphabet.name!r}.")
        if symbol in self.misses:
            raise RepeatedGuessError(f"{symbol!r} has already been tried here.")
        return symbol


@dataclass(frozen=True)
class Game(ABC):
    """The rules of one game. It has no state: `GameState` holds a session's."""

    name: ClassVar[str]
    title: ClassVar[str]
    """For the experimenter. Subjects read the strings `game.NAME`, `game.NAME_summary` and `game.NAME_rules`."""
    method: ClassVar[str]
    """What subjects did, as a clause of the methods paragraph."""
    unit: ClassVar[Unit] = Unit.SYMBOL
    moves: ClassVar[frozenset[MoveKind]]
    imported_moves: ClassVar[frozenset[MoveKind]] = frozenset()
    """Further moves that only an imported log may hold."""
    bets: ClassVar[Bets]
    controls: ClassVar[str]
    """Names the part of each face that takes this game's moves."""
    several_moves: ClassVar[bool] = False
    """Whether a unit can take more than one move."""
    may_withhold: ClassVar[bool] = False
    """Whether it can be played without telling the truth, so that an item needs no true word."""
    option_keys: ClassVar[tuple[str, ...]] = ()
    """The keys of a block that are this game's own."""
    usual_length: ClassVar[int]
    """Units in a session of free play."""
    seconds_a_unit: ClassVar[float]
    """An assumption, for a study's rough duration."""

    def __str__(self) -> str:
        return self.name

    @property
    def has_capital(self) -> bool:
        return self.bets in (Bets.STAKES, Bets.LINEUPS)

    @property
    def has_house(self) -> bool:
        """Whether a model draws decoys before play. Its options then hold `house`, `choices` and `phrase`."""
        return self.bets is Bets.LINEUPS

    @abstractmethod
    def judge(self, turn: Turn, move: Move) -> Outcome:
        """What one of the game's own moves comes to. Raises `IllegalMoveError` for one that the rules refuse."""

    @abstractmethod
    def simulated_moves(self, belief: Belief, candidates: Sequence[str]) -> Iterator[Move]:
        """The moves of a simulated subject on one unit. They are taken until the unit is told."""

    def options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The game's own settings, from the keys that a block sets. They become part of the rules."""
        return {key: given[key] for key in self.option_keys if given.get(key)}

    def move_on(self, symbol: str, stake: float | None) -> Move:
        """The move that names one symbol, with a stake if one was given."""
        return Move.guess(symbol) if stake is None else Move.wager(symbol, stake)

    def odds(self, alphabet: Alphabet) -> float:
        """What one coin on the true symbol pays."""
        return len(alphabet)

    def par(self, odds: float) -> float:
        """The payoff that scores no points. It is half of the bits at stake, and so tells nothing of the text."""
        return math.sqrt(odds)

    def points(self, share: float | None, payoff: float | None) -> int:
        """What a bet wins or loses against par. Capital nearly always grows, but points can be lost."""
        if not (share and payoff):
            return 0
        return round(POINTS_A_DOUBLING * math.log2(payoff / self.par(payoff / share)))

    def offers_pass(self, misses: int) -> bool:
        """Whether a face offers to pass after so many misses."""
        return False

    def verdict(self, played: Played) -> tuple[bool, str] | None:
        """Whether a unit went well and the key of the string that says so, where the usual sentences do not suit."""
        return None

    def mark(self, played: Played) -> str:
        """A character or two that say how a unit went."""
        return str(played.guesses) if played.hit else "✗"

    def difficulty(self, played: Played) -> int:
        """How hard a unit was, from 0 (foreseen) to 3 (a surprise)."""
        return sum(played.guesses > guesses for guesses in (1, 3, 7)) if played.hit else 3
