"""Typed answers as arrays, with the words that they were asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.vocabulary import vocabulary_of
from shannon_lab.analysis.conditions import Condition, first_of_each, numbers_of
from shannon_lab.games.task import Span, Task
from shannon_lab.stats.intervals import Labels, numbered
from shannon_lab.store.words import TaskAnswers, WordCounts
from shannon_lab.studies.lists import PILOT
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.display import natural_order
from shannon_lab.text.units import units_of

NOBODY = -1
"""The subject of answers that came as counts."""


@dataclass(frozen=True, eq=False)
class Place:
    """A word that was asked for."""

    task: Task
    position: int

    @cached_property
    def seen(self) -> Span:
        around = (span for span in self.task.spans if span.start <= self.position < span.stop)
        return self.task.seen(next(around, self.task.spans[0]), self.position)

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for two places whose answers may be pooled."""
        shown = (self.task.folded.hash, self.seen, self.task.rules.context.printed)
        return self.item, self.heading, self.position, *shown

    @property
    def item(self) -> str:
        return self.task.variant.item if self.task.variant else self.task.passage.name

    @property
    def condition(self) -> str:
        """The sheet's."""
        return self.task.variant.condition if self.task.variant else ""

    @property
    def heading(self) -> str:
        """The condition as tables give it: the sheet's, and the study's own if it has several."""
        label = self.task.rules.label.removesuffix(PILOT).strip()
        return " ".join(filter(None, (self.condition, label)))

    @property
    def is_target(self) -> bool:
        return bool(self.task.variant and self.task.variant.target)

    @property
    def word_index(self) -> int:
        return self.task.folded.printed_words[self.position][0]

    @property
    def word(self) -> str:
        """As printed. A blank with no true word has none."""
        variant = self.task.variant
        return (
            variant.printed_target
            if variant and variant.target
            else self.task.folded.printed_words[self.position][1]
        )

    @property
    def unit(self) -> str:
        return self.task.folded.units[self.position]

    @property
    def truth(self) -> str:
        """What an answer has to be, once both are folded."""
        return self.word if self.is_target else self.unit

    @property
    def context(self) -> str:
        """All the text that was on show before it. A model that read less would make people seem to add more."""
        return self.task.shown(self.seen)

    @cached_property
    def is_bet(self) -> bool:
        """Whether it has a true word that the alphabet can write, and subjects saw nothing after it."""
        variant, key = self.task.variant, vocabulary_of(self.task.rules.alphabet).key
        return bool(self.unit) and key(self.unit) == key(self.truth) and not (variant and variant.looks_ahead)


@dataclass(frozen=True, eq=False)
class Answers:
    """The arrays have an entry for each answer or, in counts, for each different answer at a place."""

    places: list[Place]
    strings: Sequence[str]
    place: Labels
    typed: Labels
    """Indexes `strings`."""
    count: Labels
    subject: Labels

    @property
    def alphabet(self) -> Alphabet:
        return self.places[0].task.rules.alphabet

    def only(self, kept: NDArray[np.bool_]) -> "Answers":
        """Some of the entries, at least one, and the places that they leave."""
        places = [self.places[number] for number in np.unique(self.place[kept]).tolist()]
        arrays = {name: getattr(self, name)[kept] for name in ("typed", "count", "subject")}
        return replace(self, places=places, place=numbered(self.place[kept]), **arrays)


def pooled(answers: Answers) -> Answers:
    """Places with the same identity become one. They are put in order of item, whatever the order of play."""
    orders = [(natural_order(place.item), *place.identity) for place in answers.places]
    distinct = dict(sorted(dict(zip(orders, answers.places, strict=True)).items(), key=itemgetter(0)))
    numbers = {order: number for number, order in enumerate(distinct)}
    place = np.array([numbers[order] for order in orders], np.intp)[answers.place]
    return replace(answers, places=list(distinct.values()), place=place)


def answers_in(found: Iterable[TaskAnswers | WordCounts]) -> Answers:
    """With their entries in the order given."""
    places, strings = list[Place](), dict[str, int]()
    place, typed, count, subject = (list[int]() for _ in range(4))
    for each in found:
        if isinstance(each, WordCounts):
            positions, texts = [each.task.spans[0].start] * len(each.counts), list(each.counts)
            count += each.counts.values()
            subject += [NOBODY] * len(texts)
        else:
            positions, texts = each.positions, each.typed
            count += [1] * len(texts)
            subject += each.subjects
        numbers = {position: number for number, position in enumerate(set(positions), len(places))}
        places += [Place(each.task, position) for position in numbers]
        place += map(numbers.__getitem__, positions)
        typed += (strings.setdefault(text, len(strings)) for text in texts)
    return pooled(
        Answers(places, list(strings), *(np.array(c, np.intp) for c in (place, typed, count, subject)))
    )


def answers_of(condition: Condition) -> Answers:
    """With an entry for each of the condition's symbols."""
    symbols, tasks = condition.symbols, {id(session.task): session.task for session in condition.sessions}
    task = numbers_of([id(session.task) for session in condition.sessions], {})[symbols["session"]]
    place, listed = numbered(task, symbols["position"]), list(tasks.values())
    places = [Place(listed[task[row]], int(symbols["position"][row])) for row in first_of_each(place)]
    codes, typed = np.unique(condition.responses["symbol"][symbols["last_response"]], return_inverse=True)
    subject = symbols["subject"].astype(np.intp)
    return pooled(
        Answers(places, units_of(codes.tolist()), place, typed, np.ones(len(place), np.intp), subject)
    )
