"""Finding the items that a survey's questions show, by their text."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import regex

from shannon_lab.exchange.imports.words.questions import shown
from shannon_lab.games.task import Task
from shannon_lab.text.spellings import APOSTROPHES
from shannon_lab.text.units import UNSPACED

Words = tuple[str, ...]
Frame = tuple[Words, Words]
"""What a question says before an item's text and after it, such as an instruction."""
_WORD = regex.compile(rf"{UNSPACED}|[\p{{L}}\p{{M}}\p{{N}}--{UNSPACED}]+", regex.V1)
_NO_APOSTROPHES = str.maketrans("", "", APOSTROPHES)
_SURE_ALONE = 3  # If no two questions share a frame, an item must have this many words to count as found.


def match_questions(texts: Sequence[str], tasks: Sequence[Task]) -> dict[int, list[int]]:
    """The numbers of the tasks that each question answers, by its number. Other questions are left out."""
    by_text: defaultdict[Words, list[int]] = defaultdict(list)
    lists = {}
    for number, task in enumerate(tasks):
        if task.variant and task.variant.target and (words := _words(" ".join(shown(task.variant)))):
            by_text[words].append(number)
            lists[number] = set(task.variant.lists)
    questions: defaultdict[Words, list[int]] = defaultdict(list)
    for question, words in _items_shown(texts, by_text).items():
        questions[words].append(question)
    # A text that several items share is told apart by the lists that the other questions belong to.
    sure = [lists[by_text[words][0]] for words in questions if len(by_text[words]) == 1]
    in_survey = set().union(*(own for own in sure if len(own) == 1))
    matched: defaultdict[int, list[int]] = defaultdict(list)
    for words, asking in questions.items():
        fitting = [n for n in by_text[words] if not lists[n] or lists[n] & in_survey] or by_text[words]
        # These all showed the same thing, so any pairing gives each item answers to its own text.
        for turn in range(max(len(asking), len(fitting))):
            matched[asking[turn % len(asking)]].append(fitting[turn % len(fitting)])
    return matched


def _items_shown(texts: Sequence[str], items: Mapping[Words, object]) -> dict[int, Words]:
    """One sentence may start another, so a text counts only inside a frame that other questions have too."""
    tree: dict[str, Any] = {}
    for words in items:
        node = tree
        for word in words:
            node = node.setdefault(word, {})
    readings = [dict(_readings(_words(_plain(text)), tree, items)) for text in texts]
    framed: defaultdict[Frame, set[Words]] = defaultdict(set)
    for own in readings:
        for frame, words in own.items():
            framed[frame].add(words)
    frames: list[Frame] = []
    shared = max(map(len, framed.values()), default=0) > 1
    for frame in sorted(framed, key=lambda f: (-len(framed[f]), sum(map(len, f)))):
        long_alone = not shared and len(min(framed[frame])) >= _SURE_ALONE
        believed = len(framed[frame]) > 1 or not any(frame) or long_alone
        if believed and not any(
            _extends(frame, known) for known in frames if any(known) or known == frames[0]
        ):
            frames.append(frame)
    fits = [[own[frame] for frame in frames if frame in own] for own in readings]
    return {question: max(own, key=len) for question, own in enumerate(fits) if own}


def _readings(
    words: Words, tree: dict[str, Any], items: Mapping[Words, object]
) -> Iterator[tuple[Frame, Words]]:
    for start in range(len(words)):
        node = tree
        for stop in range(start + 1, len(words) + 1):
            if words[stop - 1] not in node:
                break
            node = node[words[stop - 1]]
            if words[start:stop] in items:
                yield (_unnumbered(words[:start]), _unnumbered(words[stop:])), words[start:stop]


def _extends(frame: Frame, better: Frame) -> bool:
    """Whether `frame` is just `better` plus part of a longer sentence, whose start matched a shorter item."""
    (before, after), (start, end) = frame, better
    return before[: len(start)] == start and after[len(after) - len(end) :] == end


def _unnumbered(words: Words) -> Words:
    return tuple(word for word in words if not re.search(r"\d", word))


def _plain(text: str) -> str:
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", text))


def _words(text: str) -> Words:
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text).casefold().translate(_NO_APOSTROPHES)))
