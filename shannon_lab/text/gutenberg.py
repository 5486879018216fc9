"""Project Gutenberg downloads: the book without the wrapping."""

import re
from dataclasses import dataclass

# The markers are in English whatever the book's language.
_START = re.compile(
    r"^[ \t]*(?:\*{3} ?START OF (?:TH(?:E|IS) )?PROJECT GUTENBERG[^*]{0,400}\*{3}|\*END\*? ?THE SMALL PRINT).*$",
    re.IGNORECASE | re.MULTILINE,
)
_END = re.compile(r"\n[ \t]*(?:\*{3} ?)?END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.IGNORECASE)
_CREDITS = re.compile(
    r"\A(?:(?:produced by|e-?text prepared by|this (?:e-?book|e-?text|file) was (?:produced|prepared))"
    r".*(?:\n[ \t]*\S.*)*\s*)+",
    re.IGNORECASE,
)
_HEADER_LENGTH = 50_000


@dataclass(frozen=True)
class Book:
    text: str
    title: str = ""
    source: str = ""
    """Empty unless the file came from Project Gutenberg."""


def unwrap(text: str) -> Book:
    """Drop a Project Gutenberg header, credits and licence. Any other text comes back as it is."""
    start = _START.search(text, 0, _HEADER_LENGTH)
    if start is None:
        return Book(text)
    header = text[: start.start()]
    end = _END.search(text, start.end())
    body = text[start.end() : end.start() if end else None].strip()

    def field(pattern: str) -> str:
        found = re.search(pattern, header, re.IGNORECASE | re.MULTILINE)
        return found[1].strip() if found else ""

    title = ", ".join(filter(None, (field(r"^Title:(.*)"), field(r"^Author:(.*)"))))
    source = " ".join(filter(None, ("Project Gutenberg", field(r"\[e(?:book|text) (#\d+)"))))
    return Book(_CREDITS.sub("", body), title, source)
