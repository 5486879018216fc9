"""Lists: which items a subject plays, under which conditions, in which order."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random

from shannon_lab.errors import LabError
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.studies.definition import MOST_LISTS, Study
from shannon_lab.studies.item_order import Answered, least_answered, unspoiled
from shannon_lab.studies.materials import Materials
from shannon_lab.studies.places import block_spans, first_span
from shannon_lab.text.items import PRACTICE, Item, Variant
from shannon_lab.text.passages import Passage

PILOT = "pilot"


class Dealer:
    """Deals items to lists. Blocks with the same items share one pool, so nobody meets an item twice.

    Each list starts at another item of the pool, and rotates the conditions and variants in a Latin square. Over
    `balanced_lists` lists, each variant of an item stands equally often in each block under each condition.
    A sheet's items are not shared out by list: under a cap, each subject gets those that have fewest answers.
    """

    def __init__(self, study: Study, materials: Sequence[Materials]) -> None:
        self.study = study
        self.materials = tuple(materials)
        self._sharing: dict[frozenset[str], list[Materials]] = {}
        for each in materials:
            if not each.block.items:
                self._sharing.setdefault(each.pool, []).append(each)
        self._rotations = math.lcm(*(each.rotations for each in materials))
        shifts = math.lcm(*(len(pool) // _least_shift(blocks) for pool, blocks in self._sharing.items()))
        self.balanced_lists = shifts * self._rotations
        self.lists = study.lists or min(self.balanced_lists, MOST_LISTS)
        self._common_spans = cache(self._draw_spans)
        self._first_span = cache(first_span)

    @property
    def caps_items(self) -> bool:
        """Whether what a subject is dealt depends on what others have answered."""
        return any(each.block.items and each.per_subject < len(each.items) for each in self.materials)

    def deal(
        self, list_number: int, arrival: int = 0, *, pilot: bool = False, answered: Answered | None = None
    ) -> tuple[Task, ...]:
        """The tasks of a list, counted from 1, in play order. `arrival` seeds a subject's own order and places."""
        tasks: list[Task] = []
        for each in self.materials:
            tasks += self.deal_block(each, list_number, arrival, tasks, answered)
        return tuple(map(_as_pilot, tasks) if pilot else tasks)

    def deal_block(
        self,
        materials: Materials,
        list_number: int,
        arrival: int = 0,
        earlier: Sequence[Task] = (),
        answered: Answered | None = None,
    ) -> list[Task]:
        """One block's part of a list, with practice before each new game or direction."""
        block, number = materials.block, self.materials.index(materials)
        shift, rotation = divmod(list_number - 1, self._rotations)
        items = materials.items if block.items else self._items(materials, shift)
        trials = [
            self._task(materials, variant, rules, arrival)
            for variant, rules in _latin_square(materials, items, rotation)
        ]
        # By subject: one order for a whole list would tie conditions to their place in it.
        random = Random(f"{self.study.seed} {number} {arrival}")
        if block.items:
            trials = _of_sheet(materials, trials, earlier, answered or {}, random)
        elif block.shuffle:
            random.shuffle(trials)
        tasks, unused, practised = [], list(materials.practice), set()
        for trial in trials:
            rules = trial.rules
            if unused and (rules.game, rules.direction) not in practised:
                practised.add((rules.game, rules.direction))
                tasks.append(self._practice(materials, unused.pop(0), rules))
            tasks.append(trial)
        return tasks

    def every_task(self) -> list[Task]:
        """Whatever some list may hold, apart from places that each subject draws."""
        tasks = []
        for each in self.materials:
            for rules in each.conditions:
                tasks += [self._practice(each, passage, rules) for passage in each.practice]
                tasks += [self._task(each, variant, rules, 0) for variant in each.variants]
        return tasks

    def _practice(self, materials: Materials, passage: Passage, rules: Rules) -> Task:
        span = self._first_span(passage, (rules,), materials.block.practice_symbols)
        aids, block = materials.offers_aids(rules), self.materials.index(materials)
        return Task(rules, passage, (span,), aids, practice=True, block=block)

    def _task(self, materials: Materials, variant: Variant, rules: Rules, arrival: int) -> Task:
        return Task(
            rules,
            variant.passage,
            self._spans(materials, variant, arrival)[:: -1 if rules.reverse else 1],
            materials.offers_aids(rules),
            practice=variant.role == PRACTICE,
            variant=None if variant.is_plain else variant,
            block=self.materials.index(materials),
        )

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


def _latin_square(
    materials: Materials, items: Sequence[Item], rotation: int
) -> Iterator[tuple[Variant, Rules]]:
    """One row of the square: each item in one variant, under one condition."""
    conditions, names = materials.conditions, materials.list_names
    own_list = names[rotation // len(conditions) % len(names)] if names else None
    slots: Counter[tuple[str, ...]] = Counter()
    for item in items:
        variants = [v for v in item.variants if own_list in v.lists] or [
            v for v in item.variants if not v.lists
        ]
        if not variants:
            continue
        # Items take turns among those of their own design, so fillers between them upset nothing.
        variants.sort(key=lambda variant: variant.condition)
        design = tuple(variant.condition for variant in variants)
        slot, slots[design] = slots[design], slots[design] + 1
        condition = (rotation + (0 if materials.block.between_subjects else slot)) % len(conditions)
        # Variants slip by one whenever their pairing with conditions would repeat, so that every pair comes up.
        slip = slot // math.lcm(len(conditions), len(variants)) if len(conditions) > 1 else 0
        yield variants[(rotation // len(conditions) + slot + slip) % len(variants)], conditions[condition]


def _of_sheet(
    materials: Materials, trials: Sequence[Task], earlier: Sequence[Task], answered: Answered, random: Random
) -> list[Task]:
    """A subject's share of a list: under each of the rules in turn, the practice items and then the rest."""
    own = {variant.passage.hash for variant in materials.variants}
    met = {(task.item, task.role) for task in earlier if task.variant and task.passage.hash in own}
    trials = [task for task in trials if (task.item, task.role) not in met]
    if materials.per_subject < len(materials.items):
        trials = least_answered(trials, materials.per_subject, answered, random)
    if materials.block.shuffle:
        random.shuffle(trials)
    tasks: list[Task] = []
    for rules in dict.fromkeys(task.rules for task in trials):
        for practice in (True, False):
            run = [task for task in trials if task.rules == rules and task.practice == practice]
            tasks += unspoiled(run, [*earlier, *tasks])
    return tasks


def _least_shift(blocks: Sequence[Materials]) -> int:
    """The fewest items by which the lists of blocks that share a pool need to differ."""
    return math.gcd(len(blocks[0].items), *(each.per_subject for each in blocks))


def _as_pilot(task: Task) -> Task:
    """A pilot's sessions form conditions of their own, so they are never pooled with the subjects'."""
    return replace(task, rules=replace(task.rules, label=f"{task.rules.label} {PILOT}".strip()))
