"""The parts of a result that go beyond single estimates: what a report draws."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.estimate import Estimate
from shannon_lab.text.units import Folded

Series = NDArray[np.float64]


@dataclass(frozen=True)
class Sizes:
    subjects: int = 0
    sessions: int = 0
    passages: int = 0
    symbols: int = 0


@dataclass(frozen=True)
class GuessHistogram:
    solved: list[int]
    """Symbols found at guess 1, 2, …"""
    unsolved: list[int]
    """Symbols left after 1, 2, … misses. The lists have one length."""


@dataclass(frozen=True)
class ContextBin:
    """The symbols that were played with `shortest` to `longest` symbols of context on show."""

    shortest: int
    longest: int
    n: float
    """Shannon's N, which is the context's length plus one: the bin's geometric mean."""
    symbols: int
    upper: Estimate
    """The upper bound from guesses, or the gamblers' mean loss."""
    lower: Estimate | None
    model: Estimate | None = None
    """The first model's loss on the same symbols, with the same context."""


@dataclass(frozen=True)
class ContextCurve:
    """Bounds by context length, and the fit scale·n^(exponent - 1) + limit to the upper ones."""

    bins: list[ContextBin]
    limit: Estimate
    scale: float | None = None
    exponent: float | None = None

    def fitted(self, n: Series) -> Series | None:
        if self.scale is None or self.exponent is None or self.limit.bits is None:
            return None
        return self.scale * n ** (self.exponent - 1) + self.limit.bits


@dataclass(frozen=True)
class PooledCurve:
    """One curve over conditions that differ only in how much context they show."""

    conditions: list[int]
    """Indices into `Analysis.conditions`."""
    curve: ContextCurve


@dataclass(frozen=True)
class CalibrationBin:
    stake: float
    """The mean share staked, which is the chance that the gambler claimed."""
    hit_rate: float
    bets: int


@dataclass(frozen=True)
class Calibration:
    bins: list[CalibrationBin]
    overconfidence: float
    """Mean stake less hit rate. Above 0 the gambler stakes too much."""


@dataclass(frozen=True)
class Omission:
    """A session, or the repeated part of one, that the estimates leave out."""

    subject: str
    session: str
    passage: str
    symbols: int
    kind: Literal["flagged", "excluded", "repeated"]
    reason: str


@dataclass(frozen=True)
class Guard:
    """How `committee` is guarded against one dishonest member."""

    without: str | None
    """The member whose absence gives the highest figure, which is `committee`, or several that screening had
    doubts about. `None` where there is no guard."""
    unguarded: Estimate
    """The same committee with every member. `weighted_committee` less this is the gain of voting."""
    voted: bool
    """Whether the members voted. Otherwise their bets were averaged."""
    note: str


@dataclass(frozen=True)
class HouseFindings:
    """How the subjects did against the model that drew the decoys."""

    name: str
    choices: int
    phrase: int
    questions: int
    without_choice: int
    """Questions whose candidates were all the same. They count with a payoff of 1."""
    bets: int
    right: int
    """The bets that backed the truth."""
    ceiling: float
    """The gain, in bits a word, that no subject can pass."""
    near_ceiling: bool
    """If so, the gain is far below what the subjects know."""
    capital_bits: float
    """The log₂ of the capital in the test of whether they know more than the house."""
    p_value: float
    """It holds whenever the study is stopped."""
    beaten: bool
    """At 5%."""


@dataclass(frozen=True)
class WholeText:
    """The headline estimate, corrected for how hard a model finds the played symbols beside the whole text."""

    estimate: Estimate
    model: str = ""
    model_on_played: float | None = None
    model_on_text: float | None = None
    slope: float | None = None
    correlation: float | None = None


@dataclass(frozen=True)
class Comparison:
    first: int
    second: int
    """These two are indices into the conditions, or the groups. In a `direction` comparison the first is forward."""
    kind: Literal["direction", "conditions", "groups"]
    paired_on: list[str]
    """What the conditions share: `symbols`, `subjects`, both or neither."""
    first_bits: Estimate
    second_bits: Estimate
    """The upper bound or the mean loss, on the shared symbols where the pairing is on symbols."""
    difference: Estimate
    """Second less first."""


@dataclass(frozen=True, eq=False)
class CapitalCurve:
    name: str
    steps: NDArray[np.integer]
    """The numbers of the distinct symbols bet on, from 0, in the committee's order of play."""
    log2_capital: Series
    """After each of those bets, from a capital of 1. Ruin is minus infinity."""


@dataclass(frozen=True, eq=False)
class PassageDifficulty:
    name: str
    folded: Folded
    positions: NDArray[np.integer]
    """Those played, in reading order."""
    bits: Series
    """The people's loss on each, by the estimator of the headline. Ruin is infinity."""
    subjects: NDArray[np.integer]
    """How many played each."""
    model_bits: Series | None = None
    """The first model's loss on each."""

    @property
    def text(self) -> str:
        return self.folded.text


@dataclass(frozen=True, eq=False)
class Traces:
    """Results with a value for each symbol. They stay out of the JSON."""

    subjects: list[CapitalCurve]
    committees: list[CapitalCurve]
    """Named as their estimates are. Guesses count as bets, where there are enough of them."""
    difficulty: list[PassageDifficulty]
    model_bits: Series | None = None
    """The first model's loss on each of the condition's symbols."""
