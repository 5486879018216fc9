"""The log as arrays, cut into conditions: the parts that may be pooled."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.exclusions import excluded_sessions
from shannon_lab.games.moves import MoveKind
from shannon_lab.games.task import Rules
from shannon_lab.stats.intervals import Labels, numbered, text_clusters
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import Exclusion
from shannon_lab.store.responses import response_array
from shannon_lab.store.sessions import SessionRecord, all_sessions
from shannon_lab.store.spreads import spread_array
from shannon_lab.store.studies import StudyRecord, load_studies
from shannon_lab.store.subjects import Subject
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import Folded

SYMBOL_DTYPE = np.dtype(
    [
        ("session", "i4"),  # These three number the condition's own lists, in the order first played.
        ("subject", "i4"),
        ("passage", "i4"),
        ("position", "i4"),
        ("guesses", "i4"),
        ("hit", "?"),
        ("settled", "?"),
        ("probability", "f8"),
        ("payoff", "f8"),
        ("last_response", "i8"),  # Its index in `Condition.responses`.
    ]
)
Symbols = NDArray[Any]
"""One record of `SYMBOL_DTYPE` for each symbol of each session that has a response, in play order."""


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


def load_conditions(db: Database, *, spreads: bool = False) -> list[Condition]:
    """Every condition with a response, people before simulations. Practice is left out."""
    with db.snapshot() as snapshot:
        studies, sessions = load_studies(snapshot), all_sessions(snapshot)
        exclusions, responses = excluded_sessions(snapshot), response_array(snapshot)
        shares = (
            spread_array(snapshot)
            if spreads and any(MoveKind.SPREAD in s.task.rules.game.moves for s in sessions)
            else None
        )
    ids = np.array([session.id for session in sessions], np.int32)
    logged = np.ascontiguousarray(responses["session"])
    bounds = zip(logged.searchsorted(ids), logged.searchsorted(ids, side="right"), strict=True)
    groups: defaultdict[tuple[bool, str, Rules], list[tuple[SessionRecord, NDArray[Any]]]] = defaultdict(list)
    for session, (start, stop) in zip(sessions, bounds, strict=True):
        if stop > start and not session.task.practice:
            groups[session.subject.simulated, session.study, session.task.rules].append(
                (session, responses[start:stop])
            )
    return [
        replace(condition_of(studies[key[1]], groups[key]), exclusions=exclusions, spreads=shares)
        for key in sorted(groups, key=lambda key: key[0])
    ]


def condition_of(study: StudyRecord, logs: Sequence[tuple[SessionRecord, NDArray[Any]]]) -> Condition:
    """Pool sessions that have the same rules, each given with its responses."""
    sessions = [session for session, _ in logs]
    # As bytes, since numpy would compare the fields of every pair of pieces.
    pieces = [np.ascontiguousarray(log).view("u1") for _, log in logs]
    responses = np.concatenate(pieces).view(logs[0][1].dtype)
    session = np.repeat(np.arange(len(logs), dtype=np.int32), [len(log) for _, log in logs])
    last = np.flatnonzero(np.diff(session, append=-1) | np.diff(responses["position"], append=-1))

    subjects: dict[Subject, int] = {}
    passages: dict[str, int] = {}
    subject = np.array([subjects.setdefault(s.subject, len(subjects)) for s in sessions], np.int32)
    passage = np.array([passages.setdefault(s.task.folded.hash, len(passages)) for s in sessions], np.int32)
    symbols = np.empty(len(last), SYMBOL_DTYPE)
    endings, session = (
        (responses, session) if len(last) == len(responses) else (responses.take(last), session[last])
    )
    symbols["last_response"], symbols["session"] = last, session
    symbols["subject"], symbols["passage"] = subject[session], passage[session]
    for name in ("position", "guesses", "hit", "settled", "probability", "payoff"):
        symbols[name] = endings[name]
    first = sessions[0]
    return Condition(
        study, first.task.rules, first.subject.simulated, sessions, list(subjects), responses, symbols
    )


def found_at_once(symbols: Symbols) -> NDArray[np.bool_]:
    at_once: NDArray[np.bool_] = symbols["hit"] & (symbols["guesses"] == 1)
    return at_once


def clusters_of(symbols: Symbols) -> Labels:
    return text_clusters(symbols["passage"], symbols["position"])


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
