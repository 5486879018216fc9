"""Lists: which passages a subject plays, under which conditions, in which order."""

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
from shannon_lab.text.passages import Passage

PILOT = "pilot"


@dataclass(frozen=True, eq=False)
class Stock:
    """A block with its passages and alphabet found."""

    block: Block
    variants: dict[str, Block]
    alphabet: Alphabet
    passages: tuple[Passage, ...]
    practice: tuple[Passage, ...]
    books: tuple[Passage, ...] = ()
    """The texts that `passages` were cut from, if they are excerpts."""

    @cached_property
    def conditions(self) -> tuple[Rules, ...]:
        return tuple(
            Rules(
                game_named(v.game),
                self.alphabet,
                v.direction,
                ContextRule.parse(v.context),
                v.feedback,
                label,
            )
            for label, v in self.variants.items()
        )

    @property
    def per_subject(self) -> int:
        return self.block.per_subject or len(self.passages)

    @cached_property
    def pool(self) -> frozenset[str]:
        return frozenset(passage.hash for passage in self.passages)


class Dealer:
    """Blocks with the same passages are dealt from one deck, so nobody meets a passage twice.

    Each list cuts the deck at another place and rotates the conditions, as in a Latin square. Over
    `balanced_lists` lists, each passage stands equally often in each block under each condition.
    """

    def __init__(self, study: Study, stocks: Sequence[Stock]) -> None:
        self.study = study
        self.stocks = tuple(stocks)
        self._decks: dict[frozenset[str], list[Stock]] = {}
        for stock in stocks:
            self._decks.setdefault(stock.pool, []).append(stock)
        self._rotations = math.lcm(*(len(stock.conditions) for stock in stocks))
        cuts = math.lcm(*(len(pool) // _grain(deck) for pool, deck in self._decks.items()))
        self.balanced_lists = cuts * self._rotations
        self.lists = study.lists or min(self.balanced_lists, MOST_LISTS)
        self._spans: dict[tuple[Stock, str], tuple[Span, ...]] = {}
        self._first_span = cache(first_span)

    def deal(self, list_number: int, arrival: int = 0, *, pilot: bool = False) -> tuple[Task, ...]:
        """The tasks of a list, counted from 1, in play order. `arrival` seeds a subject's own order and places."""
        tasks = tuple(task for stock in self.stocks for task in self.hand(stock, list_number, arrival))
        return tuple(map(_as_pilot, tasks)) if pilot else tasks

    def hand(self, stock: Stock, list_number: int, arrival: int = 0) -> list[Task]:
        """One block's part of a list, with practice before each new way of playing."""
        block, conditions = stock.block, stock.conditions
        cut, rotation = divmod(list_number - 1, self._rotations)
        pairs = [
            (passage, conditions[(rotation + (0 if block.between_subjects else slot)) % len(conditions)])
            for slot, passage in enumerate(self._cut(stock, cut))
        ]
        if block.shuffle and len(pairs) > 1:
            # By subject: one order for a whole list would tie conditions to their place in it.
            Random(f"{self.study.seed} {self.stocks.index(stock)} {arrival}").shuffle(pairs)
        tasks, unused, practised = [], list(stock.practice), set()
        for passage, rules in pairs:
            aids = stock.variants[rules.label].aids
            if unused and (rules.game, rules.direction) not in practised:
                practised.add((rules.game, rules.direction))
                text = unused.pop(0)
                tasks.append(
                    Task(rules, text, (self._first_span(text, (rules,), block.practice_symbols),), aids, True)
                )
            spans = self._places(stock, passage, arrival)
            tasks.append(Task(rules, passage, spans[::-1] if rules.reverse else spans, aids))
        return tasks

    def _cut(self, stock: Stock, cut: int) -> list[Passage]:
        deck = self._decks[stock.pool]
        passages, grain = deck[0].passages, _grain(deck)
        whole_hand = sum(other.per_subject for other in deck)
        # Moving on by a whole hand covers the passages soonest, where that still reaches every cut.
        stride = whole_hand if math.gcd(len(passages), whole_hand) == grain else grain
        first = cut * stride + sum(other.per_subject for other in deck[: deck.index(stock)])
        return [passages[(first + slot) % len(passages)] for slot in range(stock.per_subject)]

    def _places(self, stock: Stock, passage: Passage, arrival: int) -> tuple[Span, ...]:
        seed = str(self.study.seed)
        if stock.block.own_places:
            with suppress(LabError):  # In a tight passage some draws fall short; the common one was checked.
                return block_spans(stock.block, stock.conditions, passage, f"{seed} {arrival}")
        if (stock, passage.hash) not in self._spans:
            self._spans[stock, passage.hash] = block_spans(stock.block, stock.conditions, passage, seed)
        return self._spans[stock, passage.hash]


def _grain(deck: Sequence[Stock]) -> int:
    return math.gcd(len(deck[0].passages), *(stock.per_subject for stock in deck))


def _as_pilot(task: Task) -> Task:
    """A pilot's sessions form conditions of their own, so they are never pooled with the subjects'."""
    return replace(task, rules=replace(task.rules, label=f"{task.rules.label} {PILOT}".strip()))
