"""Repeats: symbols that were asked of a subject who had already been shown them in the same condition."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, first_of_each
from shannon_lab.games.task import Span, Task
from shannon_lab.stats.intervals import numbered
from shannon_lab.text.repeats import Mask, Seen, SharedText


def repeated_places(condition: Condition) -> Mask:
    """For each of the condition's symbols, whether its subject had played that very place."""
    symbols = condition.symbols
    repeated = np.ones(len(symbols), np.bool_)
    repeated[
        first_of_each(numbered(numbered(symbols["subject"], symbols["passage"]), symbols["position"]))
    ] = False
    return repeated


def repeated_symbols(condition: Condition) -> Mask:
    """For each of the condition's symbols, whether its subject had played it or read it, in any file."""
    symbols, sessions, repeated = condition.symbols, condition.sessions, repeated_places(condition)
    if len(sessions) == len(condition.subjects):
        return repeated
    starts = np.cumsum(np.bincount(symbols["session"], minlength=len(sessions)))[:-1]
    asked = [
        (session.subject.uuid, session.task, positions)
        for session, positions in zip(sessions, np.split(symbols["position"], starts), strict=True)
    ]
    return repeated | already_shown(asked)


def already_shown(asked: Sequence[tuple[Hashable, Task, NDArray[np.integer]]]) -> Mask:
    """For each position, whether an earlier session showed it. Sessions come with their subjects, in play order."""
    shared, meetings = SharedText(task.folded.original for _, task, _ in asked), defaultdict(list)
    for number, (subject, task, _) in enumerate(asked):
        meetings[subject, shared.family[task.folded.original]].append(number)
    starts = np.cumsum([0, *(len(positions) for _, _, positions in asked)])
    repeated = np.zeros(starts[-1], np.bool_)
    for numbers in meetings.values():
        if len(numbers) == 1:
            continue
        seen = Seen(shared)
        for number in numbers:
            _, task, positions = asked[number]
            # A blank with no true word has nothing that could have been shown.
            if not (task.variant and task.variant.target and not task.variant.printed_target):
                repeated[starts[number] : starts[number + 1]] = seen.at(task.folded, positions)
            for shown in _shown(task, positions):
                seen.add(task.folded, *shown)
    return repeated


def _shown(task: Task, positions: NDArray[np.integer]) -> list[Span]:
    """Each run of the positions played, with its context."""
    ordered = np.sort(positions)
    breaks = np.flatnonzero((np.diff(ordered) > 1) & (task.rules.context.extent != "all")) + 1
    runs = [Span(int(run[0]), int(run[-1]) + 1) for run in np.split(ordered, breaks) if len(run)]
    if task.rules.reverse:
        return [Span(run.start, task.seen(run, run.stop - 1).stop) for run in runs]
    return [
        Span(task.seen(run, run.start).start, len(task.folded) if task.after else run.stop) for run in runs
    ]
