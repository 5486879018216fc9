"""Alphabets: which symbols are played, and what each written character becomes."""

import json
import os
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.text.scripts import is_accent, is_mark
from shannon_lab.text.spellings import APOSTROPHES, GLOTTAL_STOPS, PlaceInWord, Spelling
from shannon_lab.text.units import SPACE, code_points, compact

DERIVED, LETTERS, JAMO = "derived", "letters", "jamo"
CUSTOM_PREFIX = "symbols:"
# Letters that Unicode does not decompose, for alphabets that lack them.
_SPELLED_OUT = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}
_FIRST_STAND_IN = 0x100000  # The last private plane, which no font or keyboard uses.


@dataclass(frozen=True)
class Alphabet:
    """An ordered set of symbols, with the rules that fold a language's text onto it."""

    name: str
    language: str
    symbols: Sequence[str]
    """A string where each symbol is one code point, and otherwise a tuple."""
    replace: tuple[tuple[str, str], ...] = ()
    spellings: tuple[Spelling, ...] = ()
    rule: int = 1
    """Rule 1 is how format 1 folded, and never changes. Rule 2 keeps as many of a letter's marks as it can."""
    traditional: bool = False
    """Whether Chinese is in traditional characters, which only a word list needs to know."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "symbols", compact(self.symbols))

    def __len__(self) -> int:
        return len(self.symbols)

    def __contains__(self, symbol: object) -> bool:
        return symbol in self.index

    @cached_property
    def index(self) -> dict[str, int]:
        """Each symbol's number."""
        return {symbol: number for number, symbol in enumerate(self.symbols)}

    @cached_property
    def characters(self) -> str:
        """Each code point that the symbols are written with."""
        return "".join(dict.fromkeys("".join(self.symbols)))

    @cached_property
    def _character_set(self) -> frozenset[str]:
        return frozenset(self.characters)

    @cached_property
    def _long_symbol(self) -> re.Pattern[str]:
        return re.compile(_longest_of({symbol for symbol in self.symbols if len(symbol) > 1}) or "(?!)")

    def split(self, folded: str) -> Sequence[str]:
        """A folded text's symbols. The longest that fits is taken."""
        if isinstance(self.symbols, str):
            return folded
        return re.findall(f"{self._long_symbol.pattern}|.", folded, re.DOTALL)

    @cached_property
    def _numbers(self) -> NDArray[np.int32]:
        points = code_points(self.characters)
        numbers = np.zeros(int(points.max()) + 1, np.int32)
        numbers[points] = np.arange(len(points))
        return numbers

    def encode(self, folded: str) -> NDArray[np.int32]:
        """The number of each symbol of a folded text."""
        if isinstance(self.symbols, str):
            return self._numbers[code_points(folded)]
        return self.packed.encode(self.pack(folded))

    @cached_property
    def packed(self) -> "Alphabet":
        """The same alphabet with one code point a symbol, as models need it. A longer symbol gets a private one."""
        if isinstance(self.symbols, str):
            return self
        symbols = [s if len(s) == 1 else chr(_FIRST_STAND_IN + n) for n, s in enumerate(self.symbols)]
        return _Packed(**self._fields(symbols=symbols), source=self)

    @property
    def unpacked(self) -> "Alphabet":
        return self

    @cached_property
    def _stand_ins(self) -> dict[str, str]:
        return dict(zip(self.unpacked.symbols, self.packed.symbols, strict=True))

    @cached_property
    def _stood_for(self) -> dict[int, str]:
        return {ord(stand_in): symbol for symbol, stand_in in self._stand_ins.items()}

    def pack(self, folded: str) -> str:
        """Folded text, in reading order, with one code point a symbol."""
        if self.packed is self.unpacked:
            return folded
        return self.unpacked._long_symbol.sub(lambda found: self._stand_ins[found[0]], folded)

    def unpack(self, packed: str) -> str:
        if self.packed is self.unpacked:
            return packed
        return packed.translate(self._stood_for)

    def lower(self, character: str) -> str:
        """Lower case by this alphabet's rules, unless the character is a symbol as it stands."""
        return character if character in self else dict(self.replace).get(character, character).lower()

    @cached_property
    def _spelled_characters(self) -> dict[str, str]:
        return {s.written: s.symbols for s in self.spellings if s.is_plain}

    def fold_character(self, character: str) -> str | None:
        """The symbols that a character becomes: none for an apostrophe, `None` for a break between words."""
        own = self._character_set
        if character in own:
            return character
        if self.rule > 1 and (respelled := self._respelled(character)) is not None:
            return respelled
        if character in APOSTROPHES:
            return "'" if "'" in self else ""
        if is_accent(character) or (unicodedata.category(character) == "Cf" and character != "\u200b"):
            return ""
        spellings = [self.lower(character)]
        if character.isalpha() or character == "…":
            plain = "".join(c for c in unicodedata.normalize("NFKD", character) if not is_accent(c))
            spellings.append("".join(map(self.lower, plain)))
        for spelling in spellings:
            symbols = "".join(c if c in own else _SPELLED_OUT.get(c, c) for c in spelling)
            if symbols and own.issuperset(symbols):
                return symbols
        return None

    def _respelled(self, character: str) -> str | None:
        """Rule 2. A letter that the alphabet lacks is taken apart, and loses only the marks that it must."""
        own, spelled = self._character_set, self._spelled_characters
        if (found := spelled.get(character, spelled.get(self.lower(character)))) is not None:
            return found
        if character in APOSTROPHES and "'" in own:
            return "'"
        if is_mark(character):
            return ""
        if not character.isalpha():
            return None
        symbols = ""
        for part in unicodedata.normalize("NFKD", self.lower(character)):
            if (composed := unicodedata.normalize("NFC", symbols[-1:] + part)) in own:
                symbols = symbols[:-1] + composed
            elif part in own or not is_mark(part):
                symbols += spelled.get(part, self.lower(part))
        return symbols if symbols and own.issuperset(symbols) else None

    @cached_property
    def other_spellings(self) -> dict[str, str]:
        """The symbol for each text that may be typed in its place."""
        typed = {
            s.written: s.symbols for s in self.spellings if s.symbols in self and not s.written.isupper()
        }
        for symbol in self.symbols if not isinstance(self.symbols, str) else ():
            for letter in set(symbol) & {*APOSTROPHES, *GLOTTAL_STOPS}:
                typed |= {symbol.replace(letter, other): symbol for other in APOSTROPHES + GLOTTAL_STOPS}
        return {written: symbol for written, symbol in typed.items() if written not in self}

    def symbol_for_key(self, key: str) -> str | None:
        """The symbol that typed text stands for, if any. Every face reads keys through this."""
        composed = unicodedata.normalize("NFC", key)
        forms = (composed, SPACE if composed.isspace() else self.lower(composed))
        symbols = (self.other_spellings.get(form, form) for form in forms)
        return next((symbol for symbol in symbols if symbol in self), None)

    def _fields(self, **changed: object) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(Alphabet)} | changed

    def to_json(self) -> str:
        return self.unpacked._json

    @cached_property
    def _json(self) -> str:
        # What format 1 lacked is left out while unset, so that its alphabets keep their hashes.
        unset = {each.name for each in fields(Alphabet)[4:] if getattr(self, each.name) == each.default}
        return json.dumps({k: v for k, v in self._fields().items() if k not in unset}, ensure_ascii=False)

    @staticmethod
    @cache
    def from_json(stored: str) -> "Alphabet":
        """Raises `ValueError`, `TypeError` or `KeyError` for what `to_json` did not write."""
        given = json.loads(stored)
        spellings = tuple(Spelling(a, b, PlaceInWord(place)) for a, b, place in given.get("spellings", ()))
        alphabet = Alphabet(
            **given | {"replace": tuple(map(tuple, given["replace"])), "spellings": spellings}
        )
        sound = all(s.written.encode() and set(s.symbols) <= alphabet._character_set for s in spellings)
        if not (sound and alphabet.rule in (1, 2) and all(alphabet.symbols)):
            raise ValueError(stored)
        return alphabet


@dataclass(frozen=True, kw_only=True)
class _Packed(Alphabet):
    source: Alphabet

    @property
    def unpacked(self) -> Alphabet:
        return self.source


def _longest_of(texts: set[str]) -> str:
    """A pattern for the longest of these texts that fits. It is a tree, since a script may have thousands."""
    rests: defaultdict[str, set[str]] = defaultdict(set)
    for text in texts - {""}:
        rests[text[0]].add(text[1:])
    firsts: defaultdict[str, str] = defaultdict(str)
    for first in sorted(rests):
        firsts[_longest_of(rests[first])] += re.escape(first)
    branches = "|".join(f"[{characters}]{rest}" for rest, characters in firsts.items())
    return branches and f"(?:{branches}){'?' * ('' in texts)}"


@cache
def built_in_alphabets() -> dict[str, Alphabet]:
    tables = tomllib.loads(files("shannon_lab.text").joinpath("alphabets.toml").read_text("utf-8"))
    return {
        name: Alphabet(name, t.get("language", name), t["symbols"], tuple(t.get("replace", {}).items()))
        for name, t in tables.items()
    }


def language_code(given: str) -> str:
    """The bare language of a code such as `pt-BR` or `EN`."""
    code = given.strip().lower().replace("_", "-").split("-")[0]
    if not (code.isascii() and code.isalpha() and 2 <= len(code) <= 3):
        known = ", ".join(sorted({alphabet.language for alphabet in built_in_alphabets().values()}))
        raise LabError(f"{given!r} is not a language code. Give two or three letters, such as {known} or zh.")
    return code


def alphabet_for(language: str = "en", choice: str | None = None, *, text: str = "") -> Alphabet:
    """The alphabet that a user asked for or, without a `choice`, the language's own.

    `choice` is a built-in name, `derived`, `letters`, `jamo`, `symbols:` followed by the symbols, or a file of them.
    `text` shows which script is meant, and whether the language's usual letters will do.

    Parameters
    ----------
    language
        A code such as `en` or `zh`.

    Returns
    -------
    Alphabet
        Its symbols, the space among them, and its rules of folding.

    Examples
    --------
    >>> len(lab.alphabet_for("en"))
    27
    """
    language = language_code(language)
    built_in = built_in_alphabets()
    if (choice or language) in built_in:
        return built_in[choice or language]
    from shannon_lab.text import alphabet_choice

    if not choice or choice in (DERIVED, LETTERS):
        return alphabet_choice.derived_alphabet(language, choice, text)
    if choice == JAMO:
        return alphabet_choice.jamo_alphabet()
    if choice.startswith(CUSTOM_PREFIX) or os.path.isfile(os.path.expanduser(choice)):  # noqa: PTH111, PTH113
        return alphabet_choice.stated_alphabet(language, choice)
    names = [*built_in, DERIVED, LETTERS, JAMO]
    raise LabError(
        f"There is no alphabet or file {choice!r}.{did_you_mean(choice, names)} Choose one of "
        f"{', '.join(names)}, or list your own as in symbols:a,b,ch,_ (_ is the space)."
    )
