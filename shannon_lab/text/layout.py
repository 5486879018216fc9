"""Mending what a file's line ends did to its text. This belongs to reading a file: folding never sees it."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice

_HYPHENATED = re.compile(r"(?<=[^\W\d_])([-‐¬\xad])[ \t]*\n[ \t]*(?=([^\W\d_]+))")
_UNSPACED = "[\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3\u3005\u3041-\u9fff\U00020000-\U000323af]"
_WRAPPED = re.compile(rf"{_UNSPACED}[^\S\n]{{0,40}}(?:\n[^\S\n]*){{1,2}}(?={_UNSPACED})")
_LONGEST_VERSE = 14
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
    lengths = [len(line.strip()) for line in text[:1_000_000].split("\n") if line.strip()]
    # A heading, a line of verse or the end of a paragraph stops well short of the others.
    full = 0.75 * sorted(lengths)[3 * len(lengths) // 4]

    def mended(found: re.Match[str]) -> str:
        start, stop = found.span()
        width = len(text[text.rfind("\n", 0, start) + 1 : start + 1].strip())
        following = len(text[stop : stop + width + 2].partition("\n")[0].strip())
        is_even = width > _LONGEST_VERSE and abs(following - width) <= 1
        return found[0][0] if is_even or (width >= full and found[0].count("\n") == 1) else found[0]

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
        first = self._word_before(found)
        starts_name = second[0].isupper() and not first.isupper()
        return hyphen if starts_name or self._is_compound(first.lower(), second.lower()) else ""

    def _word_before(self, found: re.Match[str]) -> str:
        word: str = _WORD.findall(self._text, max(0, found.start() - _LONGEST_WORD), found.start())[-1]
        return word

    @cached_property
    def _splits_no_words(self) -> bool:
        """Many e-texts end a line at a hyphen only where the word has one."""
        ends = islice(_HYPHENATED.finditer(self._text), 1000)
        leanings = [self._leaning(self._word_before(found).lower(), found[2].lower()) for found in ends]
        return sum(leaning > 0 for leaning in leanings) > 3 + 5 * sum(leaning < 0 for leaning in leanings)

    def _leaning(self, first: str, second: str) -> int:
        """How much more often the text has the two with a hyphen than as one word."""
        return self._written[f"{first}-{second}"] - self._written[first + second]

    @cached_property
    def _written(self) -> Counter[str]:
        """The text's words, and the pairs of them that it joins with a hyphen."""
        head = self._text[:2_000_000].lower().replace("‐", "-")
        return Counter(_WORD.findall(head) + re.findall(r"\b(?=([^\W\d_]+-[^\W\d_]+))", head))

    def _is_compound(self, first: str, second: str) -> bool:
        """As the text spells it elsewhere or, failing that, as the language's word list does."""
        if (leaning := self._leaning(first, second)) or self._splits_no_words:
            return leaning >= 0
        import wordfreq

        if self._language not in wordfreq.available_languages() or self._language in ("zh", "ja", "ko"):
            return False
        whole, *parts = (wordfreq.word_frequency(w, self._language) for w in (first + second, first, second))
        return whole < _USUAL_WORD * min(1, min(parts) / 1e-5) and min(parts) > 10 * _USUAL_WORD
