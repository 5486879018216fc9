"""What a subject can do, and what comes of it."""

import unicodedata
from enum import StrEnum
from typing import NamedTuple


class MoveKind(StrEnum):
    GUESS = "guess"
    WAGER = "wager"
    SPREAD = "spread"
    PASS = "pass"
    """Give up on a symbol; when gambling, spread what is left evenly."""
    WORD = "word"
    CHOICE = "choice"
    """A stake on one of a lineup's candidates, whose number stands as the symbol."""
    SKIP = "skip"
    """No move of the subject's: the lineup had one candidate, and was not shown."""
    RANK = "rank"
    """Imported only: the number of guesses needed."""
    GAP = "gap"
    """Imported only: the log has no row for this place inside a run, so it is charged as unsolved."""
    PROBABILITY = "probability"
    """Imported only: the share bet on the true symbol."""


class Move(NamedTuple):
    """What a subject does. Make one with `Move.guess`, `Move.wager`, `Move.spread` or `Move.word`."""

    kind: MoveKind
    symbol: str | None = None
    amount: float | None = None
    """A wager's stake as a share of what was left, a rank, or a probability."""
    shares: tuple[tuple[str, float], ...] | None = None
    """A spread's share of the capital for each symbol that it names."""

    @staticmethod
    def guess(symbol: str) -> "Move":
        return Move(MoveKind.GUESS, symbol)

    @staticmethod
    def wager(symbol: str, stake: float) -> "Move":
        return Move(MoveKind.WAGER, symbol, stake)

    @staticmethod
    def word(typed: str) -> "Move":
        """A cloze answer. It is kept as typed, but for the spaces around it."""
        return Move(MoveKind.WORD, unicodedata.normalize("NFC", " ".join(typed.split())))

    @staticmethod
    def choice(candidate: int, stake: float) -> "Move":
        return Move(MoveKind.CHOICE, str(candidate), stake)

    @staticmethod
    def spread(shares: dict[str, float]) -> "Move":
        """Whatever `shares` leaves goes evenly to the symbols that it does not name."""
        return Move(MoveKind.SPREAD, shares=tuple(sorted(shares.items())))


PASS = Move(MoveKind.PASS)
SKIP = Move(MoveKind.SKIP)


class Outcome(NamedTuple):
    """A move as judged: one row of the log."""

    position: int
    move: Move
    guesses: int
    """Symbols named so far at this position."""
    hit: bool
    """Whether the move named the true symbol."""
    settled: bool
    """Whether the true symbol is now told."""
    probability: float | None = None
    """In games with capital, the share on the true symbol, with anything not yet staked spread evenly."""
    payoff: float | None = None
    """What that share multiplies the capital by, once the unit is settled."""


class Played(NamedTuple):
    """A unit that is settled, and how the subject did on it."""

    position: int
    symbol: str
    guesses: int
    hit: bool
    probability: float | None
    payoff: float | None
    snippet: int = 1
    told: bool = True
    """Where the truth is withheld, `symbol` is the subject's own answer, and `hit` says nothing."""
