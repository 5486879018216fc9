"""The log as arrays, cut into conditions: the parts that may be pooled."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.entropy.intervals import Labels, text_clusters
from shannon_lab.games.task import Rules
from shannon_lab.store.database import Database
from shannon_lab.store.responses import response_array
from shannon_lab.store.sessions import SessionRecord, all_sessions
from shannon_lab.store.studies import StudyRecord, load_studies
from shannon_lab.store.subjects import Subject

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


def load_conditions(db: Database) -> list[Condition]:
    """Every condition with a response, people before simulations. Practice is left out."""
    with db.snapshot() as snapshot:
        studies, sessions, responses = (
            load_studies(snapshot),
            all_sessions(snapshot),
            response_array(snapshot),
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
    return [condition_of(studies[key[1]], groups[key]) for key in sorted(groups, key=lambda key: key[0])]


def condition_of(study: StudyRecord, logs: Sequence[tuple[SessionRecord, NDArray[Any]]]) -> Condition:
    """Pool sessions that have the same rules, each given with its responses."""
    sessions = [session for session, _ in logs]
    responses = np.concatenate([log for _, log in logs])
    session = np.repeat(np.arange(len(logs)), [len(log) for _, log in logs])
    last = np.flatnonzero(np.diff(session, append=-1) | np.diff(responses["position"], append=-1))

    subjects: dict[Subject, int] = {}
    passages: dict[str, int] = {}
    subject = np.array([subjects.setdefault(s.subject, len(subjects)) for s in sessions])
    passage = np.array([passages.setdefault(s.task.passage.hash, len(passages)) for s in sessions])
    symbols = np.empty(len(last), SYMBOL_DTYPE)
    symbols["last_response"], symbols["session"] = last, session[last]
    symbols["subject"], symbols["passage"] = subject[session[last]], passage[session[last]]
    for name in ("position", "guesses", "hit", "settled", "probability"):
        symbols[name] = responses[name][last]
    first = sessions[0]
    return Condition(
        study, first.task.rules, first.subject.simulated, sessions, list(subjects), responses, symbols
    )


def clusters_of(symbols: Symbols) -> Labels:
    return text_clusters(symbols["passage"], symbols["position"])


def distinct_symbols(symbols: Symbols, rules: Rules) -> tuple[Symbols, Labels]:
    """One record for each place in the text, in play order, and for each record given the number of its place."""
    along = np.iinfo(np.int32).max - symbols["position"] if rules.reverse else symbols["position"]
    places = symbols["passage"].astype(np.int64) << 32 | along
    _, first, number = np.unique(places, return_index=True, return_inverse=True)
    return symbols[first], number
