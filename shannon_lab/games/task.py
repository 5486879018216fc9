"""What one session asks of a subject: a game, on spans of a passage, under a context rule."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.folding import Folded
from shannon_lab.text.passages import Passage


class GameName(StrEnum):
    GUESS = "guess"
    ONCE = "once"
    GAMBLE = "gamble"
    SPREAD = "spread"

    @property
    def has_capital(self) -> bool:
        return self in (GameName.GAMBLE, GameName.SPREAD)


class Direction(StrEnum):
    FORWARD = "forward"
    REVERSE = "reverse"


class Span(NamedTuple):
    """Positions `start` up to but not including `stop` of a folded text, whichever way they are played."""

    start: int
    stop: int


@dataclass(frozen=True)
class ContextRule:
    """How much of the text the subject sees.

    `all`: everything on the known side. `window`: the nearest `size` symbols. `snippet`: `size` symbols before
    the span, and what has been played of it.
    """

    extent: Literal["all", "window", "snippet"] = "all"
    size: int = 0
    printed: bool = True

    def __str__(self) -> str:
        extent = self.extent if self.extent == "all" else f"{self.extent}:{self.size}"
        return f"{extent} {'printed' if self.printed else 'folded'}"

    @staticmethod
    def parse(written: str) -> "ContextRule":
        """The inverse of `str`: `all`, `window:N` or `snippet:N`, then `printed` (the default) or `folded`."""
        found = re.fullmatch(
            r"(?:all|(window|snippet):(\d{1,9}))(?: +(printed|folded))?", written.strip().lower()
        )
        if found is None:
            raise LabError(
                f"{written!r} is no context rule. Write all, window:N or snippet:N, then printed or folded."
            )
        printed = found[3] != "folded"
        if found[1] is None:
            return ContextRule(printed=printed)
        return ContextRule("window" if found[1] == "window" else "snippet", int(found[2]), printed)


@dataclass(frozen=True)
class Rules:
    """How a session is played. Sessions of one study with equal rules may be pooled."""

    game: GameName
    alphabet: Alphabet
    direction: Direction = Direction.FORWARD
    context: ContextRule = ContextRule()
    feedback: str = ""
    """The model whose score the subject sees after each symbol, if any."""
    label: str = ""
    """The study's own name for the condition, if it has several."""

    @property
    def reverse(self) -> bool:
        return self.direction is Direction.REVERSE


@dataclass(frozen=True)
class Task:
    rules: Rules
    passage: Passage
    spans: tuple[Span, ...]
    aids: bool = True
    practice: bool = False

    @property
    def folded(self) -> Folded:
        return self.passage.folded(self.rules.alphabet)

    @property
    def length(self) -> int:
        return sum(stop - start for start, stop in self.spans)

    def positions(self, span: Span) -> range:
        """A span's positions in play order."""
        return range(*span)[:: -1 if self.rules.reverse else 1]

    def seen(self, span: Span, position: int) -> Span:
        """The part of the folded text on show while `position` of `span` is asked."""
        rule, end = self.rules.context, len(self.folded)
        if self.rules.reverse:
            reach = {"all": end, "window": position + 1 + rule.size, "snippet": span.stop + rule.size}
            return Span(position + 1, min(end, reach[rule.extent]))
        reach = {"all": 0, "window": position - rule.size, "snippet": span.start - rule.size}
        return Span(max(0, reach[rule.extent]), position)

    def in_play_order(self, part: Span) -> str:
        """Folded text as a model reads it: backwards in reverse play."""
        return self.folded.text[part.start : part.stop][:: -1 if self.rules.reverse else 1]

    def shown(self, part: Span) -> str:
        """A lead-in as the subject reads it."""
        if not self.rules.context.printed:
            return self.folded.text[part.start : part.stop]
        return (self.folded.printed_after if self.rules.reverse else self.folded.printed_before)(*part)
