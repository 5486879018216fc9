"""Which sessions are excluded, and why. An exclusion is a flag: the responses stay in the file."""

from dataclasses import dataclass
from typing import Literal

from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import flagged_by_hand, pilot_sessions


@dataclass(frozen=True)
class Exclusion:
    source: Literal["hand", "rule", "pilot"]
    reason: str
    """The same words for every session excluded on the same ground, so that they can be counted."""


def excluded_sessions(snapshot: Database) -> dict[int, list[Exclusion]]:
    """Every ground on which each session is excluded, by session id. Sessions that are kept are absent."""
    found: dict[int, list[Exclusion]] = {}
    for session, reason in flagged_by_hand(snapshot).items():
        found.setdefault(session, []).append(Exclusion("hand", reason))
    for session in pilot_sessions(snapshot):
        found.setdefault(session, []).append(Exclusion("pilot", "pilot"))
    return found
