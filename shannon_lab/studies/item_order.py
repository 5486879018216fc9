"""Which of a sheet's items one subject gets, and in what order."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random

from shannon_lab.games.task import Task
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.items import FILLER, Variant
from shannon_lab.text.units import Unit

Answered = Mapping[tuple[str, str], int]
"""How many subjects have each item in each condition, counting those who are still playing."""
_Phrase = tuple[str, ...]
_CONTEXT_WORDS = 6
_COMMON_OPENING = 3  # Many sentences begin alike, and to meet one of them gives nothing away.


def least_answered(tasks: Sequence[Task], cap: int, answered: Answered, random: Random) -> list[Task]:
    """`cap` experimental items, with fillers in proportion and every check. Ties are shared among conditions."""
    variants = [task.variant for task in tasks if task.variant]
    turns: Counter[tuple[str, int]] = Counter()
    ranked: dict[str | None, list[tuple[int, int, int, int]]] = defaultdict(list)
    for drawn, number in enumerate(random.sample(range(len(tasks)), len(tasks))):
        variant = variants[number]
        count = answered.get((variant.item, variant.condition), 0)
        turns[variant.condition, count] += 1
        ranked[variant.role].append((count, turns[variant.condition, count], drawn, number))
    caps = {None: cap, FILLER: round(len(ranked[FILLER]) * cap / max(cap, len(ranked[None])))}
    kept = (entry[-1] for role, entries in ranked.items() for entry in sorted(entries)[: caps.get(role)])
    return [tasks[number] for number in sorted(kept)]


def unspoiled(tasks: Sequence[Task], earlier: Sequence[Task]) -> list[Task]:
    """The tasks in the order nearest their own in which none asks for a word that another has shown.

    An item that no order can save, or whose word an `earlier` task has shown, is left out.
    """
    seen = {phrase for task in earlier for phrase in _shown(task)}
    tasks = [task for task in tasks if seen.isdisjoint(_asked(task))]
    asking = defaultdict(list)
    for number, task in enumerate(tasks):
        for phrase in _asked(task):
            asking[phrase].append(number)
    # For each task, those that it would spoil, which therefore come first.
    waits_for = [
        {other for phrase in _shown(task) for other in asking.get(phrase, ())} - {number}
        for number, task in enumerate(tasks)
    ]
    return [tasks[number] for number in _in_order(waits_for)]


def _in_order(waits_for: list[set[int]]) -> Iterator[int]:
    awaited_by = defaultdict(list)
    for number, others in enumerate(waits_for):
        for other in others:
            awaited_by[other].append(number)
    left = set(range(len(waits_for)))
    ready = [number for number in sorted(left) if not waits_for[number]]
    while left:
        number = heapq.heappop(ready) if ready else min(left, key=lambda n: (len(waits_for[n]), n))
        yield number
        gone = {number, *waits_for[number]}
        left -= gone
        for other in gone:
            for waiting in awaited_by[other]:
                waits_for[waiting].remove(other)
                if waiting in left and not waits_for[waiting]:
                    heapq.heappush(ready, waiting)


def _asked(task: Task) -> list[_Phrase]:
    if (variant := task.variant) is None:
        return []
    phrases, first, stop = _phrases(variant, task.rules.alphabet)
    return phrases[first:stop] if variant.target else phrases[_COMMON_OPENING:]


def _shown(task: Task) -> list[_Phrase]:
    if (variant := task.variant) is None:
        return []
    phrases, first, stop = _phrases(variant, task.rules.alphabet)
    # An item with no true word is spoiled by any word that goes on from its context.
    shown = phrases[: stop if task.tells else first] + (phrases[stop:] if task.after else [])
    return shown + [(*phrase[:-1], "") for phrase in shown]


@lru_cache(maxsize=50_000)
def _phrases(variant: Variant, alphabet: Alphabet) -> tuple[list[_Phrase], int, int]:
    """Each word with those just before it, and the numbers of the first word asked and of the last plus one."""
    folded = variant.folded(alphabet, Unit.WORD)
    words = folded.units
    phrases = [tuple(words[max(0, at - _CONTEXT_WORDS) : at + 1]) for at in range(len(words))]
    return phrases, *variant.positions(folded)
