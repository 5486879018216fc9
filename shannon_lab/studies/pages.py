"""Pages: the steps of a visit that are not games. Every face draws them the same way."""

from dataclasses import dataclass

LONGEST_ANSWER = 2000


@dataclass(frozen=True)
class Choice:
    value: str
    label: str


@dataclass(frozen=True)
class Question:
    key: str
    prompt: str
    choices: tuple[Choice, ...] = ()
    """Without choices, the answer is a line of text."""
    required: bool = True


@dataclass(frozen=True)
class Page:
    """Plain text, perhaps questions, and a row of buttons. The button pressed is the answer `button`."""

    key: str
    title: str
    paragraphs: tuple[str, ...]
    buttons: tuple[Choice, ...]
    questions: tuple[Question, ...] = ()
