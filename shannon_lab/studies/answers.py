"""The keys under which a visit's answers are stored, and how to read them."""

from collections.abc import Mapping

Answers = Mapping[str, Mapping[str, str]]
"""By page, then by question, as `load_answers` gives them."""

CONSENT = "consent"
AGREE = "agree"
DECLINE = "decline"
QUESTIONS_BEFORE = "questions-before"
QUESTIONS_AFTER = "questions-after"
KEYBOARD = "keyboard"
CANNOT_TYPE = "cannot"


def knew_page(ordinal: int) -> str:
    return f"knew-{ordinal}"


def knew_text(answers: Answers, ordinal: int) -> bool:
    """Whether the subject said that they knew the passage of the session with this ordinal."""
    return answers.get(knew_page(ordinal), {}).get("button") == "yes"


def failed_keyboard(answers: Answers) -> bool:
    return any(
        page.startswith(KEYBOARD) and given["button"] == CANNOT_TYPE for page, given in answers.items()
    )


def question_answers(answers: Answers) -> dict[str, str]:
    """The answers to the study's own questions, by their keys."""
    given = {**answers.get(QUESTIONS_BEFORE, {}), **answers.get(QUESTIONS_AFTER, {})}
    given.pop("button", None)
    return given
