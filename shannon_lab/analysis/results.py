"""What an analysis finds, as plain frozen values."""

from dataclasses import dataclass, fields, is_dataclass

from shannon_lab.entropy.estimate import Estimate


@dataclass(frozen=True)
class SubjectResult:
    subject: str
    symbols: int
    flagged: int
    estimates: dict[str, Estimate]
    """Over all of the subject's sessions, flagged or not."""
    models: dict[str, Estimate]


@dataclass(frozen=True)
class ConditionResult:
    study: str
    version: int
    label: str
    game: str
    language: str
    alphabet: str
    alphabet_size: int
    direction: str
    context: str
    feedback: str
    simulated: bool
    subjects: int
    sessions: int
    passages: int
    symbols: int
    """Symbols with a response, over all subjects, unfinished and flagged sessions included."""
    unsolved: int
    flagged: int
    """Sessions so good that the subject probably had the text."""
    left_out: int
    """Sessions left out of `estimates` and `models`."""
    headline: str
    """The name of the estimate to quote."""
    estimates: dict[str, Estimate]
    with_flagged: dict[str, Estimate]
    """The estimates with every session in. Empty where none was left out."""
    models: dict[str, Estimate]
    """Each model's loss on the same symbols."""
    notes: list[str]
    by_subject: list[SubjectResult]


@dataclass(frozen=True)
class Analysis:
    conditions: list[ConditionResult]

    def to_json(self) -> object:
        return as_json(self)


def as_json(value: object) -> object:
    """Results as dictionaries, lists and numbers."""
    if isinstance(value, Estimate):
        return value.to_json()
    if is_dataclass(value):
        return {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value
