"""A condition: the sessions that may be pooled, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from shannon_lab.games.task import Rules
from shannon_lab.stats.intervals import Labels, numbered, text_clusters
from shannon_lab.store.exclusions import Exclusion
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.store.studies import StudyRecord
from shannon_lab.store.subjects import Subject
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import Folded

SYMBOL_DTYPE = np.dtype(
    [
        ("session", "i4"),  # These four number the condition's own lists, in the order first played.
        ("subject", "i4"),
        ("passage", "i4"),
        ("item", "i4"),
        ("position", "i4"),
        ("guesses", "i4"),
        ("hit", "?"),
        ("settled", "?"),
        ("probability", "f8"),
        ("payoff", "f8"),
        ("last_response", "i8"),  # Its index in `Condition.responses`.
    ]
)
Key = TypeVar("Key", str, int)
Symbols = NDArray[Any]
"""One record of `SYMBOL_DTYPE` for each symbol of each session that has a response, in play order."""
Log = tuple[SessionRecord, NDArray[Any]]
"""A session with its responses."""


@dataclass(frozen=True, eq=False)
class Condition:
    study: StudyRecord
    rules: Rules
    simulated: bool
    sessions: list[SessionRecord]
    subjects: list[Subject]
    responses: NDArray[Any]
    """Records of `RESPONSE_DTYPE`, session after session."""
    symbols: Symbols
    exclusions: Mapping[int, Sequence[Exclusion]] = field(default_factory=dict)
    """Why sessions are excluded, by session id."""
    spreads: NDArray[Any] | None = None
    """Records of `SPREAD_DTYPE`, where they were asked for."""
    waived: Mapping[int, Sequence[Exclusion]] = field(default_factory=dict)
    """Exclusions that the analyst has asked to ignore."""

    @property
    def passages(self) -> list[Passage]:
        return list({session.task.folded.hash: session.task.passage for session in self.sessions}.values())

    @property
    def texts(self) -> list[Folded]:
        """Each of `passages` in the units that were played."""
        return list({session.task.folded.hash: session.task.folded for session in self.sessions}.values())

    def at_symbols(self, values: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """From a value for each position of each passage, the one for each of `symbols`."""
        starts = np.cumsum([0, *map(len, values)])
        index: Labels = starts[self.symbols["passage"]] + self.symbols["position"]
        return np.concatenate(values)[index]


def condition_of(study: StudyRecord, logs: Sequence[Log]) -> Condition:
    """Pool sessions that have the same rules, each given with its responses."""
    sessions = [session for session, _ in logs]
    # As bytes, since numpy would compare the fields of every pair of pieces.
    pieces = [np.ascontiguousarray(log).view("u1") for _, log in logs]
    responses = np.concatenate(pieces).view(logs[0][1].dtype)
    session = np.repeat(np.arange(len(logs), dtype=np.int32), [len(log) for _, log in logs])
    last = np.flatnonzero(np.diff(session, append=-1) | np.diff(responses["position"], append=-1))

    symbols = np.empty(len(last), SYMBOL_DTYPE)
    endings, session = (
        (responses, session) if len(last) == len(responses) else (responses.take(last), session[last])
    )
    symbols["last_response"], symbols["session"] = last, session
    for name, keys in session_keys(sessions).items():
        symbols[name] = numbers_of(keys, {})[session]
    for name in ("position", "guesses", "hit", "settled", "probability", "payoff"):
        symbols[name] = endings[name]
    first, subjects = sessions[0], list(dict.fromkeys(s.subject for s in sessions))
    return Condition(study, first.task.rules, first.subject.simulated, sessions, subjects, responses, symbols)


def session_keys(sessions: Sequence[SessionRecord]) -> dict[str, list[str]]:
    """What identifies each session's subject, passage and item."""
    return {
        "subject": [session.subject.uuid for session in sessions],
        "passage": [session.task.folded.hash for session in sessions],
        "item": [session.task.item for session in sessions],
    }


def numbers_of(keys: Sequence[Key], known: dict[Key, int]) -> Labels:
    """Number keys in the order first met, carrying on from those that are `known`."""
    return np.array([known.setdefault(key, len(known)) for key in keys], np.int32)


def found_at_once(symbols: Symbols) -> NDArray[np.bool_]:
    at_once: NDArray[np.bool_] = symbols["hit"] & (symbols["guesses"] == 1)
    return at_once


def clusters_of(symbols: Symbols, group: Labels | None = None) -> Labels:
    """The clusters of text for intervals and folds: items, or blocks of them where they are few."""
    # An item's variants are different places, even where their targets stand at one position.
    return text_clusters(symbols["item"], numbered(symbols["passage"], symbols["position"]), group)


def distinct_symbols(symbols: Symbols, rules: Rules) -> tuple[Symbols, Labels]:
    """One record for each place in the text, in play order, and for each record given the number of its place."""
    along = symbols["position"].max() - symbols["position"] if rules.reverse else symbols["position"]
    number = numbered(symbols["passage"], along)
    return symbols.take(first_of_each(number)), number


def first_of_each(number: Labels) -> NDArray[np.intp]:
    """Where each of the numbers 0, 1, … first stands."""
    first = np.full(int(number.max()) + 1, len(number))
    np.minimum.at(first, number, np.arange(len(number)))
    return first


def context_lengths(condition: Condition) -> NDArray[np.intp]:
    """How many symbols of text were on show for each of `condition.symbols`."""
    symbols, rules = condition.symbols, condition.rules
    position = symbols["position"].astype(np.intp)
    ends = np.array([len(text) for text in condition.texts])
    lengths = ends[symbols["passage"]] - 1 - position if rules.reverse else position
    if rules.context.extent == "all":
        return lengths
    reach = rules.context.size + (_steps_into_span(condition) if rules.context.extent == "snippet" else 0)
    return np.minimum(lengths, reach)


def _steps_into_span(condition: Condition) -> NDArray[np.intp]:
    symbols = condition.symbols
    spans = [(number, *span) for number, s in enumerate(condition.sessions) for span in sorted(s.task.spans)]
    session, start, stop = np.array(spans).T
    keys = symbols["session"].astype(np.int64) << 32 | symbols["position"]
    span = np.searchsorted(session << 32 | start, keys, side="right") - 1
    position = symbols["position"]
    steps: NDArray[np.intp] = stop[span] - 1 - position if condition.rules.reverse else position - start[span]
    return steps
