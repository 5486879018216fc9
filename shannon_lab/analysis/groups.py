"""A condition's estimates for each group of its subjects, and the differences between the groups."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import fields, replace

import numpy as np

from shannon_lab.analysis.comparisons import ALL_PAIRS_UP_TO, compare
from shannon_lab.analysis.conditions import condition_of
from shannon_lab.analysis.findings import Comparison
from shannon_lab.analysis.flags import Mask
from shannon_lab.analysis.results import ConditionResult, Group
from shannon_lab.analysis.screening import Screening
from shannon_lab.text.display import natural_order


def groups_of(
    screening: Screening, values: Mapping[int, str], analysed: Callable[[Screening], ConditionResult]
) -> tuple[list[Group], list[Comparison]]:
    """`values` has each session's, by its id. Subjects who gave none come last, and are compared with nobody."""
    own = np.array([values[session.id] for session in screening.condition.sessions], object)
    in_order = sorted(set(own), key=lambda value: (not value, natural_order(value.casefold())))
    parts = {value: _part(screening, own == value) for value in in_order}
    groups = []
    for value, part in parts.items():
        c = analysed(part)
        members = [subject.name for subject in part.condition.subjects]
        groups.append(
            Group(
                value, c.subjects, c.analysed, c.headline, c.caution, c.estimates, c.models, c.added, members
            )
        )
    kept = {n: part.plays for n, (value, part) in enumerate(parts.items()) if value and part.plays}
    pairs = list(itertools.combinations(kept, 2))[: None if len(kept) <= ALL_PAIRS_UP_TO else len(kept) - 1]
    return groups, [replace(compare(kept, *pair), kind="groups") for pair in pairs]


def _part(screening: Screening, sessions: Mask) -> Screening:
    """Some sessions as a condition of their own. Who is left out has been decided among all of them."""
    whole = screening.condition
    session = whole.symbols["session"]
    ends = whole.symbols["last_response"][np.flatnonzero(np.diff(session, append=-1))] + 1
    logs = list(
        itertools.compress(zip(whole.sessions, np.split(whole.responses, ends[:-1]), strict=True), sessions)
    )
    pooled = condition_of(whole.study, logs)
    condition = replace(
        whole,
        sessions=pooled.sessions,
        subjects=pooled.subjects,
        responses=pooled.responses,
        symbols=pooled.symbols,
    )
    of_sessions = (each.name for each in fields(screening) if each.name not in ("condition", "repeated"))
    masks = {name: getattr(screening, name)[sessions] for name in of_sessions}
    return replace(screening, condition=condition, repeated=screening.repeated[sessions[session]], **masks)
