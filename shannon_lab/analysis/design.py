"""How a condition was run: what its methods paragraph has to say."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from shannon_lab.analysis.conditions import Condition, context_lengths
from shannon_lab.analysis.dataset import Dataset
from shannon_lab.games.task import ContextRule
from shannon_lab.store.exclusions import PILOT_RUN
from shannon_lab.store.sessions import Origin

if TYPE_CHECKING:
    from shannon_lab.studies.definition import Block, Study


@dataclass(frozen=True, eq=False)
class Design:
    study: "Study | None"
    """Free play and imported logs have none."""
    blocks: "list[Block]"
    """The study's blocks that have this condition, as the condition changes them."""
    origins: Counter[Origin]
    """Sessions, by where they were played."""
    aided: int
    """Sessions in which aids were on offer."""
    practised: int
    """Subjects who practised this game in this study."""
    item_conditions: list[str]
    """The conditions of the item sheet that were played, with an empty name for none. Plain passages have no sheet."""
    told: bool
    """Whether subjects learnt the true text as they went."""
    shortest_context: int
    longest_context: int
    n: float
    """Shannon's N, which is the context's length plus one: its geometric mean over the plays."""


def design_of(condition: Condition, dataset: Dataset) -> Design:
    study, game, lengths = condition.study.study, condition.rules.game, context_lengths(condition)
    practised = {
        session.subject
        for session, responses in dataset.logs
        if session.task.practice
        and len(responses)
        and (session.study, session.task.rules.game.name) == (condition.study.hash, game.name)
    }
    variants = (session.task.variant for session in condition.sessions)
    return Design(
        study,
        _blocks(study, condition) if study else [],
        Counter(session.origin for session in condition.sessions),
        sum(session.task.aids for session in condition.sessions),
        len(practised.intersection(condition.subjects)),
        sorted({variant.condition for variant in variants if variant and not variant.is_plain}),
        any(session.task.tells for session in condition.sessions),
        int(lengths.min()),
        int(lengths.max()),
        float(np.exp(np.log1p(lengths).mean())),
    )


def _blocks(study: "Study", condition: Condition) -> "list[Block]":
    rules = condition.rules
    return [
        block
        for written in study.blocks
        for name, block in study.by_condition(written).items()
        if (not name or rules.label in (name, f"{name} {PILOT_RUN}"))
        and (block.game, block.direction, block.feedback)
        == (rules.game.name, rules.direction, rules.feedback)
        and ContextRule.parse(block.context) == rules.context
        and rules.game.options(vars(block)) == dict(rules.options)
    ]
