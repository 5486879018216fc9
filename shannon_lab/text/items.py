"""Items: what a study deals to its subjects, and what intervals are clustered on."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import SPACE, Folded, Unit

BLANK = re.compile(r"[_＿]{2,}")
NO_WORD = "___"
"""Stands in a passage where the sheet gives no true word."""
FILLER, CHECK, PRACTICE = "filler", "check", "practice"
_ROLES = {"fillers": FILLER, "attention": CHECK, "attention check": CHECK, "catch": CHECK} | {
    role: role for role in (FILLER, CHECK, PRACTICE)
}


@lru_cache(maxsize=1024)
def role_of(condition: str) -> str | None:
    return _ROLES.get(re.sub(r"[\s_-]+", " ", condition.casefold()))


@dataclass(frozen=True)
class Variant:
    """An item as one condition has it."""

    item: str
    """The item's id."""
    condition: str
    passage: Passage
    target: tuple[int, int] | None = None
    """The region that is asked, as offsets into the printed text. It is empty for a blank with no true word.
    Without one, the study chooses where to play."""
    metadata: tuple[tuple[str, str], ...] = ()
    """The experimenter's own columns, which are carried to the results."""

    @property
    def is_plain(self) -> bool:
        """Whether it is a passage and nothing more."""
        return self.item == self.passage.hash

    @property
    def role(self) -> str | None:
        """`FILLER`, `CHECK` or `PRACTICE` where its condition says so. Such items are in no estimate."""
        return role_of(self.condition)

    @property
    def lists(self) -> list[str]:
        """The lists that the sheet puts it in. With none, it is in all."""
        return re.findall(r"[^,;\s][^,;]*", dict(self.metadata).get("list", ""))

    @property
    def printed_target(self) -> str:
        return self.passage.text[slice(*self.target)] if self.target else ""

    @property
    def after(self) -> str:
        """The text on show after the target. There is some only where the sheet's sentence has a blank."""
        columns = dict(self.metadata)
        if not self.target or columns.get("context") or not BLANK.search(columns.get("sentence", "")):
            return ""
        return self.passage.text[self.target[1] :].removeprefix("" if self.printed_target else NO_WORD)

    @property
    def looks_ahead(self) -> bool:
        """Whether subjects see words after the target. Their answers then bound no entropy of running text."""
        return any(map(str.isalnum, self.after))

    def folded(self, alphabet: Alphabet, unit: Unit = Unit.SYMBOL) -> Folded:
        """The passage in units. Among words the target is one unit, which is empty where there is no true word."""
        if self.target is None or unit is not Unit.WORD:
            return self.passage.folded(alphabet, unit)
        if alphabet not in self._words:
            self._words[alphabet] = self.passage.folded(alphabet).words_with(*self.target)
        return self._words[alphabet]

    def positions(self, folded: Folded) -> tuple[int, int]:
        """The first position that is asked, and the last plus one."""
        if self.target is None:
            return 0, len(folded)
        start, stop = folded.positions_in_print(*self.target)
        if folded.unit is Unit.WORD:
            return start, start + 1
        # The space after it is asked too, since a word is not known until it has ended.
        return start, stop + (
            start < stop < len(folded) and folded.units[stop] == SPACE != folded.units[stop - 1]
        )

    @cached_property
    def _words(self) -> dict[Alphabet, Folded]:
        return {}


@dataclass(frozen=True)
class Item:
    """A subject meets an item once, in one of its variants."""

    id: str
    variants: tuple[Variant, ...]

    @staticmethod
    def of_passage(passage: Passage) -> "Item":
        return Item(passage.hash, (Variant(passage.hash, "", passage),))
