"""Mending what a file's line ends did to its text. This belongs to reading a file: folding never sees it."""

import re
import statistics
from collections import Counter
from functools import cached_property

from shannon_lab.text.scripts import script_of

_UNSPACED_SCRIPTS = ("CJK", "THAI", "LAO", "KHMER", "MYANMAR")
_HYPHENATED = re.compile(r"(?<=[^\W\d_])([-‐¬\xad])[ \t]*\n[ \t]*(?=([^\W\d_]+))")
_WRAPPED = re.compile(r"\n(?<=[\u0e00-\U000323af]\n)(?=[\u0e00-\U000323af])")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_WORD = 60
_USUAL_WORD = 1e-7  # A share of running text.


def unbroken(text: str, language: str) -> str:
    """Join words that were split at a line's end, and lines that were wrapped in a script without spaces."""
    if any(hyphen in text for hyphen in ("-\n", "- \n", "‐", "¬", "\xad")):
        text = _HYPHENATED.sub(_Hyphens(text, language).mended, text)
    return text if text.isascii() else _unwrapped(text)


def _unwrapped(text: str) -> str:
    if not _WRAPPED.search(text):
        return text
    lengths = [len(line) for line in text[:1_000_000].split("\n") if line.strip()]
    # A heading, a line of verse or the end of a paragraph stops well short of the others.
    full = 0.75 * statistics.quantiles(lengths, method="inclusive")[2] if len(lengths) > 1 else 0

    def mended(found: re.Match[str]) -> str:
        at = found.start()
        is_unspaced = all(script_of(c) in _UNSPACED_SCRIPTS for c in text[at - 1 : at + 2 : 2])
        return "" if is_unspaced and at - text.rfind("\n", 0, at) > full else "\n"

    return _WRAPPED.sub(mended, text)


class _Hyphens:
    """Tells a printer's hyphen, as in wait-ing, from a word's own, as in well-known."""

    def __init__(self, text: str, language: str) -> None:
        self._text = text
        self._language = language

    def mended(self, found: re.Match[str]) -> str:
        hyphen, second = found.groups()
        if hyphen in "¬\xad":
            return ""
        first = _WORD.findall(self._text, max(0, found.start() - _LONGEST_WORD), found.start())[-1]
        starts_name = second[0].isupper() and not first.isupper()
        return hyphen if starts_name or self._is_compound(first.lower(), second.lower()) else ""

    @cached_property
    def _written(self) -> Counter[str]:
        """The text's words, and the pairs of them that it joins with a hyphen."""
        head = self._text[:2_000_000].lower().replace("‐", "-")
        return Counter(_WORD.findall(head) + re.findall(r"\b(?=([^\W\d_]+-[^\W\d_]+))", head))

    def _is_compound(self, first: str, second: str) -> bool:
        """As the text spells it elsewhere or, failing that, as the language's word list does."""
        joined, hyphenated = self._written[first + second], self._written[f"{first}-{second}"]
        if joined or hyphenated:
            return hyphenated > joined
        import wordfreq

        if self._language not in wordfreq.available_languages() or self._language in ("zh", "ja", "ko"):
            return False
        whole, *parts = (wordfreq.word_frequency(w, self._language) for w in (first + second, first, second))
        return whole < _USUAL_WORD * min(1, min(parts) / 1e-5) and min(parts) > 10 * _USUAL_WORD
