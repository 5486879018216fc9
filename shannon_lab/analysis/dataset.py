"""The log cut into conditions. `analyze`, the export, the monitor and the projector all read it through here."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, Log, condition_of
from shannon_lab.analysis.exclusions import excluded_sessions
from shannon_lab.games.moves import MoveKind
from shannon_lab.games.task import Rules
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import PILOT_RUN, Exclusion
from shannon_lab.store.responses import response_array
from shannon_lab.store.sessions import SessionRecord, all_sessions
from shannon_lab.store.spreads import spread_array
from shannon_lab.store.studies import StudyRecord, load_studies

ConditionKey = tuple[bool, str, Rules]
"""Whether the subjects are simulated, the study's hash, and the rules."""


@dataclass(frozen=True, eq=False)
class Dataset:
    studies: Mapping[str, StudyRecord]
    logs: list[Log]
    """In the order in which the sessions were started."""
    exclusions: Mapping[int, Sequence[Exclusion]]
    spreads: NDArray[Any] | None = None

    def groups(self) -> dict[ConditionKey, list[Log]]:
        """The sessions that may be pooled, people before simulations. Practice, fillers and checks are not."""
        groups = defaultdict(list)
        for session, responses in sorted(self.logs, key=lambda log: log[0].subject.simulated):
            if len(responses) and not (session.task.practice or session.task.role):
                key = (session.subject.simulated, session.study, session.task.rules)
                groups[key].append((session, responses))
        return groups

    def condition(self, logs: Sequence[Log]) -> Condition:
        pooled = condition_of(self.studies[logs[0][0].study], logs)
        return replace(pooled, exclusions=self.exclusions, spreads=self.spreads)

    def conditions(self) -> list[Condition]:
        return [self.condition(logs) for logs in self.groups().values()]

    def with_pilots(self) -> "Dataset":
        """The same, where being a pilot excludes nobody."""
        kept = {
            session: grounds for session, grounds in self.exclusions.items() if set(grounds) - {PILOT_RUN}
        }
        return replace(self, exclusions=kept)


def load_dataset(
    db: Database,
    sessions: Sequence[SessionRecord] | None = None,
    *,
    in_play: bool = False,
    spreads: bool = False,
) -> Dataset:
    """Every session of a snapshot or, read one by one so that no commit waits long, some of a live database.

    While people are `in_play`, nobody is excluded for what they may yet do.
    """
    if sessions is None:
        sessions, responses = all_sessions(db), response_array(db)
        ids, logged = np.array([s.id for s in sessions], np.int32), np.ascontiguousarray(responses["session"])
        logs = [responses[own] for own in map(slice, logged.searchsorted(ids), logged.searchsorted(ids + 1))]
    else:
        logs = [response_array(db, session.id) for session in sessions]
    spreads = spreads and any(MoveKind.SPREAD in session.task.rules.game.moves for session in sessions)
    return Dataset(
        load_studies(db),
        list(zip(sessions, logs, strict=True)),
        excluded_sessions(db, in_play=in_play),
        spread_array(db) if spreads else None,
    )


def load_conditions(db: Database, *, spreads: bool = False) -> list[Condition]:
    with db.snapshot() as snapshot:
        return load_dataset(snapshot, spreads=spreads).conditions()
