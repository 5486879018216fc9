"""Items: what a study deals to its subjects, and what intervals are clustered on."""

from dataclasses import dataclass

from shannon_lab.text.passages import Passage


@dataclass(frozen=True)
class Variant:
    """An item as one condition has it."""

    item: str
    """The item's id."""
    condition: str
    passage: Passage
    target: tuple[int, int] | None = None
    """The region that is asked, as offsets into the printed text. Without one, the study chooses where to play."""
    metadata: tuple[tuple[str, str], ...] = ()
    """The experimenter's own columns, which are carried to the results."""

    @property
    def is_plain(self) -> bool:
        """Whether it is a passage and nothing more."""
        return self.item == self.passage.hash


@dataclass(frozen=True)
class Item:
    """A subject meets an item once, in one of its variants."""

    id: str
    variants: tuple[Variant, ...]

    @staticmethod
    def of_passage(passage: Passage) -> "Item":
        return Item(passage.hash, (Variant(passage.hash, "", passage),))
