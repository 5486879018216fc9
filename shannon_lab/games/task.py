"""What one session asks of a subject: a game, on spans of a passage, under a context rule."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from shannon_lab.errors import LabError
from shannon_lab.games.game import Game
from shannon_lab.games.lineups import Lineups
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.items import Variant
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import Folded, Unit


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

    game: Game
    alphabet: Alphabet
    direction: Direction = Direction.FORWARD
    context: ContextRule = ContextRule()
    feedback: str = ""
    """The model whose score the subject sees after each symbol, if any."""
    label: str = ""
    """The study's own name for the condition, if it has several."""
    options: tuple[tuple[str, Any], ...] = ()
    """The game's own settings, sorted by name. Each value is plain JSON."""

    @property
    def reverse(self) -> bool:
        return self.direction is Direction.REVERSE

    @property
    def odds(self) -> float:
        return self.game.odds(self.alphabet)

    @property
    def house(self) -> str | None:
        """The model that draws the decoys, in a game that has them."""
        return dict(self.options).get("house")

    @property
    def choices(self) -> int:
        """In a game with a house, the draws in a lineup: the truth and its decoys."""
        return int(dict(self.options)["choices"])

    @cached_property
    def stride(self) -> int:
        """How many units one question asks."""
        return int(dict(self.options).get("phrase", 1))

    def folded(self, passage: Passage) -> Folded:
        """A passage in the units that are played."""
        return passage.folded(self.alphabet, self.game.unit)


@dataclass(frozen=True)
class Task:
    rules: Rules
    passage: Passage
    spans: tuple[Span, ...]
    aids: bool = True
    practice: bool = False
    variant: Variant | None = None
    """The item's variant whose passage this is. A plain passage has none."""
    stored_text: Folded | None = field(default=None, compare=False, repr=False)
    """The passage as it was segmented when the session began, so that no change to folding moves a position."""
    block: int = field(default=0, compare=False, repr=False)
    """Which of its study's blocks dealt it, from 0."""
    lineups: Lineups | None = field(default=None, repr=False)

    @cached_property
    def folded(self) -> Folded:
        if self.stored_text is not None:
            return self.stored_text
        return (self.variant or self.passage).folded(self.rules.alphabet, self.rules.game.unit)

    @property
    def tells(self) -> bool:
        """Whether the subject learns the truth. Running text cannot go on without it, but an item's target can."""
        if not (self.rules.game.may_withhold and self.variant and self.variant.target):
            return True
        return bool(dict(self.rules.options).get("tell") and self.variant.printed_target)

    @property
    def after(self) -> str:
        """The text on show after an item's blank. A game that tells every unit shows none."""
        return self.variant.after if self.variant and self.rules.game.may_withhold else ""

    @property
    def item(self) -> str:
        """The id of the item, which for a plain passage is its hash."""
        return self.variant.item if self.variant else self.passage.hash

    @property
    def role(self) -> str | None:
        """`FILLER`, `CHECK` or `PRACTICE`, if its sheet says so. Such a task is in no estimate."""
        return self.variant.role if self.variant else None

    @property
    def length(self) -> int:
        return sum(stop - start for start, stop in self.spans)

    def positions(self, span: Span) -> range:
        """A span's positions in play order."""
        return range(*span, self.rules.stride)[:: -1 if self.rules.reverse else 1]

    @cached_property
    def places(self) -> list[int]:
        """The positions of all its spans, in play order."""
        return [position for span in self.spans for position in self.positions(span)]

    def seen(self, span: Span, position: int) -> Span:
        """The part of the folded text on show while `position` of `span` is asked."""
        rule, end = self.rules.context, len(self.folded)
        if self.rules.reverse:
            reach = {"all": end, "window": position + 1 + rule.size, "snippet": span.stop + rule.size}
            return Span(position + 1, min(end, reach[rule.extent]))
        reach = {"all": 0, "window": position - rule.size, "snippet": span.start - rule.size}
        return Span(max(0, reach[rule.extent]), position)

    def in_play_order(self, part: Span) -> str:
        """Folded text as a model reads it: one code point a symbol, and backwards in reverse play."""
        return self.rules.alphabet.pack(self.folded.joined(*part))[:: -1 if self.rules.reverse else 1]

    def contexts(self) -> list[str]:
        """For each position in play order, the text before it that the subject reads."""
        return [
            self.shown(self.seen(span, position)) for span in self.spans for position in self.positions(span)
        ]

    def as_played(self, part: Span) -> str:
        """Played text as the subject reads it. Words keep their punctuation, without which sentences run together."""
        folded = self.folded
        if folded.unit is Unit.WORD and self.rules.context.printed:
            return folded.printed_before(*part)[0 if part.start else folded.origin[0] :]
        return folded.joined(*part)

    def shown(self, part: Span) -> str:
        """A lead-in as the subject reads it."""
        return _lead_in(self.folded, part, self.rules.context.printed, self.rules.reverse)


@lru_cache(maxsize=64)  # Subjects on one passage share one copy of a long lead-in.
def _lead_in(folded: Folded, part: Span, printed: bool, reverse: bool) -> str:
    if not printed:
        return folded.joined(*part)
    if part.stop == 0 and folded.unit is Unit.WORD:
        return folded.original[: folded.origin[0]]  # Such as a number, which is no word of the alphabet.
    return folded.printed_after(*part) if reverse else folded.printed_before(*part)
