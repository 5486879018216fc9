"""The errors that users see. Each message names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class LabError(Exception):
    """Base of every error that is the input's fault or the machine's, and not a bug."""


class StorageError(LabError):
    """The database could not be read or written. Nothing was half-written."""


class WriteError(StorageError):
    """A file could not be written. What stood there before is as it was."""


class WithdrawnError(StorageError):
    """The subject was erased while they played, so there is nothing to add their response to."""


class IllegalMoveError(LabError):
    """A move that the rules do not allow. It costs the subject nothing."""


class RepeatedGuessError(IllegalMoveError):
    """The symbol has already been tried at this position."""


class OutOfStepError(LabError):
    """A response was numbered for another state of the session, as when a second window is ahead."""


def did_you_mean(word: str, known: Iterable[str], closeness: float = 0.6) -> str:
    """A sentence with a leading space that suggests the closest spelling, or nothing."""
    matches = get_close_matches(word, list(known), n=1, cutoff=closeness)
    return f" Did you mean {matches[0]!r}?" if matches else ""


class FaultyModelError(LabError):
    """A user's own model failed, or gave rows that are no distributions. No result may go on without it."""
