"""Materials: a block of a study together with the items and the alphabet that it names."""

import math
from dataclasses import dataclass
from functools import cached_property

from shannon_lab.games.registry import game_named
from shannon_lab.games.task import ContextRule, Rules
from shannon_lab.studies.definition import Block
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.items import Item, Variant
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import Unit


@dataclass(frozen=True, eq=False)
class Materials:
    """A block with its items and alphabet."""

    block: Block
    by_condition: dict[str, Block]
    alphabet: Alphabet
    items: tuple[Item, ...]
    practice: tuple[Passage, ...] = ()
    books: tuple[Passage, ...] = ()
    """The texts that the items were cut from, if they are excerpts."""

    @cached_property
    def conditions(self) -> tuple[Rules, ...]:
        return tuple(
            Rules(
                game_named(b.game),
                self.alphabet,
                b.direction,
                ContextRule.parse(b.context),
                b.feedback,
                label,
                tuple(sorted(game_named(b.game).options(vars(b)).items())),
            )
            for label, b in self.by_condition.items()
        )

    def offers_aids(self, rules: Rules) -> bool:
        """The aids are tables of letters, which say nothing about words."""
        return self.by_condition[rules.label].aids and rules.game.unit is Unit.SYMBOL

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        return tuple(variant for item in self.items for variant in item.variants)

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(variant.passage for variant in self.variants)

    @cached_property
    def rotations(self) -> int:
        """The side of the block's Latin square, in which its conditions cross each item's variants."""
        unlisted = (sum(not variant.lists for variant in item.variants) for item in self.items)
        return len(self.conditions) * math.lcm(*filter(None, (len(self.list_names), *unlisted)))

    @cached_property
    def list_names(self) -> list[str]:
        """The lists that the sheet names, with numbers in their order."""
        return sorted({name for v in self.variants for name in v.lists}, key=lambda name: (len(name), name))

    @property
    def per_subject(self) -> int:
        return self.block.per_subject or len(self.items)

    @cached_property
    def pool(self) -> frozenset[str]:
        return frozenset(item.id for item in self.items)
