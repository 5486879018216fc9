"""What the analysis asks of each kind of bets."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.committees import Assisted
from shannon_lab.analysis.conditions import Condition, Symbols, found_at_once
from shannon_lab.analysis.findings import Calibration, Guard, GuessHistogram
from shannon_lab.analysis.flags import Mask, evidence_of_copying
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.repeats import repeated_symbols
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, Labels

Estimates = dict[str, Estimate]
FIRST_GUESS_SHARE = 0.95
NO_MODEL = "It takes a model, and none was asked for."
ALL_EXCLUDED = Estimate.missing("Every session is excluded.")


@dataclass(frozen=True, eq=False)
class Summary:
    """A condition's pooled estimates. This much is quick enough to show while people play."""

    headline: str
    """The name of the estimate to quote. The design decides it, and the figures do not."""
    estimates: Estimates
    losses: Floats | None = None
    """The subjects' losses as bettors on each play, where they have any."""
    committees: dict[str, Floats] = field(default_factory=dict)
    """Each committee's loss on each place."""
    fit_influence: Floats | float = 0.0
    """Added to the losses of `committee`, so that its interval allows for the error of a regression."""
    guard: Guard | None = None
    assist: Callable[[ModelView], Assisted] | None = None
    """Sets a model to work with the people. It is called once for each model."""
    added: Estimate | None = None
    """The assisting model's loss less `assisted`."""

    def helped_by(self, model: ModelView | str) -> "Summary":
        """With `assisted` and `added`, from a model or the reason why there is none."""
        if self.assist is None:
            return self
        if isinstance(model, str):
            missing = Estimate.missing(model)
            return replace(self, estimates=self.estimates | {"assisted": missing}, added=missing)
        found = self.assist(model)
        return replace(
            self,
            estimates=self.estimates | {"assisted": found.estimate},
            committees=self.committees | {"assisted": found.losses},
            added=found.added,
        )

    def terms(self, plays: Plays) -> Floats:
        """The people's loss on each place: the committee's, or without one the subjects' mean."""
        if not self.committees:
            return plays.at_each_place(plays.losses)
        return self.committees["committee"] + self.fit_influence


class Estimators(ABC):
    """The estimators of one condition."""

    own: ClassVar[str]
    """The name of a subject's own estimate."""
    main: ClassVar[tuple[str, ...]]
    """The estimates that a short summary gives, the mean of `losses` first."""
    simplest_headline: ClassVar[str]
    rescores_parts: ClassVar[bool] = True
    """Whether a part of the plays, such as one length of context, is scored afresh by itself."""
    lengths: Labels | None = None
    """The units in each of the condition's symbols, where one question may ask several."""

    def __init__(self, condition: Condition) -> None:
        self.condition = condition

    @cached_property
    def is_bet(self) -> Mask:
        """For each of the condition's symbols, whether it has a loss. A blank with no true word has none."""
        return np.ones(len(self.condition.symbols), np.bool_)

    def units_in(self, rows: NDArray[np.intp]) -> int:
        return len(rows) if self.lengths is None else int(self.lengths[rows].sum())

    def units_of(self, symbols: Symbols) -> Labels:
        """The units in each of some symbols. Games with `lengths` take one response a question, so it indexes them."""
        return (
            np.ones(len(symbols), np.intp) if self.lengths is None else self.lengths[symbols["last_response"]]
        )

    def units_by(self, group: Labels, counted: Mask | bool = True) -> Labels:
        """The units played in each group. Both have an entry for each of the condition's symbols."""
        weights = np.broadcast_to(counted, len(group)) if self.lengths is None else self.lengths * counted
        return np.bincount(group, weights).astype(np.intp)

    def plays(self, rows: NDArray[np.intp]) -> Plays | None:
        every = self.condition.symbols
        symbols = every if len(rows) == len(every) else every.take(rows)
        return Plays(self.condition, rows, symbols, self.losses(symbols)) if len(rows) else None

    def summary(
        self,
        plays: Plays | None,
        model: ModelView | str = NO_MODEL,
        *,
        quick: bool = False,
        track: Track = untracked,
    ) -> Summary:
        """`model` is the one that assists, or the reason why none does. `quick` fits no regression."""
        if plays is None:
            return Summary(self.simplest_headline, dict.fromkeys(self.main, ALL_EXCLUDED))
        return self._summary(plays, quick, track).helped_by(model)

    @abstractmethod
    def _summary(self, plays: Plays, quick: bool, track: Track) -> Summary:
        """Of the people alone."""

    @abstractmethod
    def losses(self, symbols: Symbols, group: Labels | None = None) -> Floats:
        """What each symbol cost its subject. With `group`, each group is scored by itself."""

    @abstractmethod
    def by_subject(self, symbols: Symbols, subject: Labels, text: Labels) -> list[Estimates]:
        """Each subject's own estimates. `text` has each subject's own clusters."""

    def repeated(self) -> Mask:
        """For each of the condition's symbols, whether its subject had been shown it before."""
        return repeated_symbols(self.condition)

    def evidence_of_copying(self, excluded: Mask, repeated: Mask) -> Floats:
        """In nats, for each session."""
        return evidence_of_copying(self.condition, self.successes(), self.flawless(), excluded, repeated)

    def successes(self) -> list[NDArray[np.bool_]]:
        """The ways of being right that screening looks at, each with an entry for each of the condition's symbols."""
        return [found_at_once(self.condition.symbols)]

    def flawless(self) -> Floats:
        """A margin for each of the condition's symbols. A long session whose mean is 0 or more is flagged outright."""
        return found_at_once(self.condition.symbols).astype(np.float64) - FIRST_GUESS_SHARE

    def lower_bound(self, symbols: Symbols, upper: Estimate) -> Estimates:
        """`upper` with the `lower` that goes with it, where the game has one."""
        return {"upper": upper}

    def classic(self, symbols: Symbols) -> Estimates:
        """Figures for comparison with the literature, which are given with the flagged sessions in."""
        return {}

    def histogram(self, symbols: Symbols) -> GuessHistogram | None:
        return None

    def calibrations(self, plays: Plays | None) -> tuple[Calibration | None, list[Calibration | None]]:
        """Of the plays as a whole, and of each of the condition's subjects."""
        return None, [None] * len(self.condition.subjects)

    def unsolved(self) -> int:
        return int((~self.condition.symbols["settled"]).sum())

    def caution(self, plays: Plays) -> str:
        """Why these responses give no figure to quote, if they do not."""
        return ""
