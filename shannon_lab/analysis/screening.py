"""What the estimates leave out: excluded sessions, subjects who had the text, and symbols met twice."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.estimators.base import Estimators
from shannon_lab.analysis.estimators.registry import estimators_for
from shannon_lab.analysis.findings import Omission
from shannon_lab.analysis.flags import Mask, flags_are_rare
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.copying import CONVINCING_NATS, DOUBT_NATS


@dataclass(frozen=True, eq=False)
class Screening:
    """`repeated` has an entry for each of the condition's symbols, and the other masks one for each session."""

    condition: Condition
    excluded: Mask
    flagged: Mask
    left_out: Mask
    """The flagged sessions, unless they and their subjects are half or more: then the text may be easy."""
    repeated: Mask
    doubted: Mask
    """Sessions that are suspiciously good, though not enough so to be flagged."""

    @cached_property
    def estimators(self) -> Estimators:
        return estimators_for(self.condition)

    @cached_property
    def plays(self) -> Plays | None:
        """Those to estimate from, if any are left."""
        return self.plays_without(self.left_out | self.excluded)

    @property
    def flagged_ids(self) -> set[int]:
        return {self.condition.sessions[number].id for number in np.flatnonzero(self.flagged)}

    def plays_without(self, sessions: Mask) -> Plays | None:
        session = self.condition.symbols["session"]
        plays = self.estimators.plays(np.flatnonzero(~sessions[session] & ~self.repeated))
        return plays and replace(plays, doubted_sessions=self.doubted)

    def omissions(self) -> list[Omission]:
        condition, session = self.condition, self.condition.symbols["session"]
        played, repeats = self.estimators.units_by(session), self.estimators.units_by(session, self.repeated)
        found = []
        for number in np.flatnonzero(self.excluded | self.left_out | (repeats > 0)):
            record = condition.sessions[number]
            who = (record.subject.name, record.uuid, record.task.passage.name)
            if self.excluded[number]:
                reason = "; ".join(ground.reason for ground in condition.exclusions[record.id])
                found.append(Omission(*who, int(played[number]), "excluded", reason))
            elif self.left_out[number]:
                reason = "implausibly good"
                found.append(Omission(*who, int(played[number]), "flagged", reason))
            else:
                reason = "the subject had played these symbols before"
                found.append(Omission(*who, int(repeats[number]), "repeated", reason))
        return found


def screen(condition: Condition) -> Screening:
    excluded = np.array([session.id in condition.exclusions for session in condition.sessions])
    estimators = estimators_for(condition)
    repeated = estimators.repeated()
    evidence = estimators.evidence_of_copying(excluded, repeated)
    flagged = evidence > CONVINCING_NATS
    subject = np.array([session.subject.uuid for session in condition.sessions])
    rare = flags_are_rare(flagged[~excluded], np.flatnonzero(~excluded), subject[~excluded])
    return Screening(
        condition, excluded, flagged, flagged & rare, repeated, ~flagged & (evidence > DOUBT_NATS)
    )
