"""The lab at one moment. It holds no text of any passage, so a subject who sees it learns nothing."""

from dataclasses import dataclass
from enum import StrEnum

from shannon_lab.stats.estimate import Estimate


class State(StrEnum):
    PLAYING = "playing"
    IDLE = "idle"
    LEFT = "left"
    """Idle for so long that they have probably gone."""
    DONE = "done"


@dataclass(frozen=True)
class SessionStatus:
    """One passage, or one run of items."""

    game: str
    passage: str
    practice: bool
    played: int
    length: int
    finished: bool
    pace: float | None
    """Symbols a minute of thinking time."""
    bits: float | None
    warnings: tuple[str, ...]
    exclusions: tuple[str, ...]


@dataclass(frozen=True)
class SubjectStatus:
    """One subject in one study."""

    key: str
    name: str
    short_id: str
    study: str
    list_number: int | None
    simulated: bool
    state: State
    quiet_s: float | None
    """Since they last did anything. An imported log does not say."""
    parts: tuple[SessionStatus, ...]
    at: int
    """The index of the part in play or next, and then of the last."""

    @property
    def progress(self) -> float:
        done = sum(part.length if part.finished else part.played for part in self.parts)
        return done / sum(part.length for part in self.parts)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(warning for part in self.parts for warning in part.warnings))

    @property
    def needs_a_look(self) -> bool:
        return self.state is State.IDLE or bool(self.warnings)


@dataclass(frozen=True)
class RunningEstimate:
    condition: str
    simulated: bool
    subjects: int
    symbols: int
    name: str
    """As `analyze` names it."""
    estimate: Estimate


@dataclass(frozen=True)
class Overview:
    seats: list[SubjectStatus]
    """Those at work first, and the newest first among them."""
    estimates: list[RunningEstimate]
    responses: int
