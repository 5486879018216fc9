"""Lists: which items a subject plays, under which conditions, in which order."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from random import Random

from shannon_lab.errors import LabError
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import ContextRule, Rules, Span, Task
from shannon_lab.studies.definition import MOST_LISTS, Block, Study
from shannon_lab.studies.places import block_spans, first_span
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.items import Item, Variant
from shannon_lab.text.passages import Passage

PILOT = "pilot"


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
            )
            for label, b in self.by_condition.items()
        )

    @cached_property
    def variants(self) -> tuple[Variant, ...]:
        return tuple(variant for item in self.items for variant in item.variants)

    @cached_property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(variant.passage for variant in self.variants)

    @property
    def rotations(self) -> int:
        """The side of the block's Latin square, in which its conditions cross each item's variants."""
        return len(self.conditions) * math.lcm(*(len(item.variants) for item in self.items))

    @property
    def per_subject(self) -> int:
        return self.block.per_subject or len(self.items)

    @cached_property
    def pool(self) -> frozenset[str]:
        return frozenset(item.id for item in self.items)


class Dealer:
    """Deals items to lists. Blocks with the same items share one pool, so nobody meets an item twice.

    Each list starts at another item of the pool, and rotates the conditions and variants in a Latin square. Over
    `balanced_lists` lists, each variant of an item stands equally often in each block under each condition.
    """

    def __init__(self, study: Study, materials: Sequence[Materials]) -> None:
        self.study = study
        self.materials = tuple(materials)
        self._sharing: dict[frozenset[str], list[Materials]] = {}
        for each in materials:
            self._sharing.setdefault(each.pool, []).append(each)
        self._rotations = math.lcm(*(each.rotations for each in materials))
        shifts = math.lcm(*(len(pool) // _least_shift(blocks) for pool, blocks in self._sharing.items()))
        self.balanced_lists = shifts * self._rotations
        self.lists = study.lists or min(self.balanced_lists, MOST_LISTS)
        self._common_spans = cache(self._draw_spans)
        self._first_span = cache(first_span)

    def deal(self, list_number: int, arrival: int = 0, *, pilot: bool = False) -> tuple[Task, ...]:
        """The tasks of a list, counted from 1, in play order. `arrival` seeds a subject's own order and places."""
        tasks = tuple(task for each in self.materials for task in self.deal_block(each, list_number, arrival))
        return tuple(map(_as_pilot, tasks)) if pilot else tasks

    def deal_block(self, materials: Materials, list_number: int, arrival: int = 0) -> list[Task]:
        """One block's part of a list, with practice before each new game or direction."""
        block, conditions = materials.block, materials.conditions
        shift, rotation = divmod(list_number - 1, self._rotations)
        trials = []
        for slot, item in enumerate(self._items(materials, shift)):
            condition = (rotation + (0 if block.between_subjects else slot)) % len(conditions)
            # Variants slip by one whenever their pairing with conditions would repeat, so that every pair comes up.
            slip = slot // math.lcm(len(conditions), len(item.variants))
            turn = (rotation // len(conditions) + slot + slip) % len(item.variants)
            trials.append((item.variants[turn], conditions[condition]))
        if block.shuffle and len(trials) > 1:
            # By subject: one order for a whole list would tie conditions to their place in it.
            Random(f"{self.study.seed} {self.materials.index(materials)} {arrival}").shuffle(trials)
        tasks, unused, practised = [], list(materials.practice), set()
        for variant, rules in trials:
            aids = materials.by_condition[rules.label].aids
            if unused and (rules.game, rules.direction) not in practised:
                practised.add((rules.game, rules.direction))
                text = unused.pop(0)
                span = self._first_span(text, (rules,), block.practice_symbols)
                tasks.append(Task(rules, text, (span,), aids, practice=True))
            spans = self._spans(materials, variant, arrival)[:: -1 if rules.reverse else 1]
            tasks.append(
                Task(rules, variant.passage, spans, aids, variant=None if variant.is_plain else variant)
            )
        return [replace(task, block=self.materials.index(materials)) for task in tasks]

    def _items(self, materials: Materials, shift: int) -> list[Item]:
        blocks = self._sharing[materials.pool]
        items, least = blocks[0].items, _least_shift(blocks)
        per_subject = sum(other.per_subject for other in blocks)
        # Moving on by all that a subject plays covers the pool soonest, where that still reaches every start.
        stride = per_subject if math.gcd(len(items), per_subject) == least else least
        first = shift * stride + sum(other.per_subject for other in blocks[: blocks.index(materials)])
        return [items[(first + slot) % len(items)] for slot in range(materials.per_subject)]

    def _spans(self, materials: Materials, variant: Variant, arrival: int) -> tuple[Span, ...]:
        if materials.block.own_places:
            with suppress(LabError):  # In a tight passage some draws fall short; the common one was checked.
                return self._draw_spans(materials, variant, f" {arrival}")
        return self._common_spans(materials, variant)

    def _draw_spans(self, materials: Materials, variant: Variant, own_seed: str = "") -> tuple[Span, ...]:
        return block_spans(materials.block, materials.conditions, variant, f"{self.study.seed}{own_seed}")


def _least_shift(blocks: Sequence[Materials]) -> int:
    """The fewest items by which the lists of blocks that share a pool need to differ."""
    return math.gcd(len(blocks[0].items), *(each.per_subject for each in blocks))


def _as_pilot(task: Task) -> Task:
    """A pilot's sessions form conditions of their own, so they are never pooled with the subjects'."""
    return replace(task, rules=replace(task.rules, label=f"{task.rules.label} {PILOT}".strip()))
