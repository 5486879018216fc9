"""Spellings: the other ways in which a symbol is written or typed."""

from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

APOSTROPHES = "'’‘ʼ`´"
GLOTTAL_STOPS = "ʻʼꞌ"
HALF_SPACE = "\u200c"
_LOOK_ALIKES = ("șş", "țţ", "یيى", "کك", GLOTTAL_STOPS, "ǝə", "đð", "ɖð")
_LETTER = r"[\p{L}\p{M}]"


class PlaceInWord(StrEnum):
    """Where in a word a spelling holds."""

    ANYWHERE = "anywhere"
    START = "start"
    INSIDE = "inside"
    END = "end"

    def pattern(self, written: str) -> str:
        """For the `regex` library, around a pattern for what is written."""
        if self is PlaceInWord.ANYWHERE:
            return written
        before, after = "!" if self is PlaceInWord.START else "=", "!" if self is PlaceInWord.END else "="
        return f"(?<{before}{_LETTER}){written}(?{after}{_LETTER})"


class Spelling(NamedTuple):
    written: str
    symbols: str
    """What it counts as. If empty, it is dropped without parting the word."""
    place: PlaceInWord = PlaceInWord.ANYWHERE

    @property
    def is_plain(self) -> bool:
        """Whether it is one character, whatever its neighbours."""
        return len(self.written) == 1 and self.place is PlaceInWord.ANYWHERE


def usual_spellings(symbols: Collection[str], language: str) -> tuple[Spelling, ...]:
    """The variants that follow from an alphabet's own letters, less any that is a letter itself."""
    characters = set("".join(symbols))
    found = {(s.written, s.place): s for s in reversed(list(_variants(characters, language)))}
    return tuple(sorted(s for s in found.values() if s.written not in characters or s.written == HALF_SPACE))


def _variants(characters: set[str], language: str) -> Iterator[Spelling]:
    for group in _LOOK_ALIKES:
        if own := next((c for c in group if c in characters), None):
            yield from (Spelling(other, own) for other in group)
    if glottal := next((c for c in "ʼʻꞌ’" if c in characters), None):
        yield from _typed_as(APOSTROPHES, glottal, _glottal_places(glottal, language))
    if language == "uz" and "ʻ" in characters:  # One mark makes oʻ and gʻ, and another is the glottal stop.
        yield from (Spelling(letter + mark, letter + "ʻ") for letter in "og" for mark in APOSTROPHES)
    if "ς" in characters:
        yield Spelling("Σ", "ς", PlaceInWord.END)
    if "א" in characters:  # The geresh and the gershayim, which keyboards give as ' and ".
        yield from _typed_as("׳״", "׳" * ("׳" in characters), [PlaceInWord.ANYWHERE])
        yield from _typed_as('"”“', "", [PlaceInWord.INSIDE])
    if "ا" in characters:
        yield Spelling("ـ", "")
    if HALF_SPACE in characters:
        yield from (Spelling(HALF_SPACE, "", place) for place in (PlaceInWord.START, PlaceInWord.END))
        yield Spelling(HALF_SPACE * 2, HALF_SPACE, PlaceInWord.INSIDE)
    if language == "ca":
        yield from (Spelling("·", "", PlaceInWord.INSIDE), Spelling("ŀ", "l"))


def _glottal_places(glottal: str, language: str) -> list[PlaceInWord]:
    """An ʻokina never ends a word, so there the mark is a closing quotation mark. Uzbek's never begins one."""
    if language in ("uz", "br", "nv"):
        return [PlaceInWord.INSIDE, PlaceInWord.END]
    return [PlaceInWord.INSIDE, PlaceInWord.START, *([] if glottal == "ʻ" else [PlaceInWord.END])]


def _typed_as(characters: str, symbol: str, places: Iterable[PlaceInWord]) -> Iterator[Spelling]:
    return (Spelling(c, symbol, place) for place in places for c in characters if c not in GLOTTAL_STOPS)
