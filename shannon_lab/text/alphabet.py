"""Alphabets: which symbols are played, and what each written character becomes."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.text.units import SPACE, Offsets, code_points, compact

APOSTROPHES = "'’‘ʼ`´"
DERIVED = "derived"
CUSTOM_PREFIX = "symbols:"
# Letters that Unicode does not decompose, for alphabets that lack them.
_SPELLED_OUT = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ"}
_VOWEL_SIGNS_START = 0x900  # From Devanagari on, a combining mark is a vowel or tone and not an accent.


@dataclass(frozen=True)
class Alphabet:
    """An ordered set of symbols, with the rules that fold a language's text onto it."""

    name: str
    language: str
    symbols: Sequence[str]
    """A string where each symbol is one code point, and otherwise a tuple."""
    replace: tuple[tuple[str, str], ...] = ()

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
    def _longest_symbol(self) -> re.Pattern[str]:
        return re.compile("|".join([*map(re.escape, sorted(self.symbols, key=len, reverse=True)), "."]))

    def starts_in(self, folded: str) -> Offsets:
        """Where each symbol of a folded text starts. The longest that fits is taken."""
        return np.fromiter((found.start() for found in self._longest_symbol.finditer(folded)), np.int64)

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
        return np.fromiter(map(self.index.__getitem__, self._longest_symbol.findall(folded)), np.int32)

    def lower(self, character: str) -> str:
        """Lower case by this alphabet's rules, unless the character is a symbol as it stands."""
        return character if character in self else dict(self.replace).get(character, character).lower()

    def fold_character(self, character: str) -> str | None:
        """The symbols that a character becomes: none for an apostrophe, `None` for a break between words."""
        if character in self.characters:
            return character
        if character in APOSTROPHES:
            return "'" if "'" in self else ""
        if _is_accent(character) or (unicodedata.category(character) == "Cf" and character != "\u200b"):
            return ""
        spellings = [self.lower(character)]
        if character.isalpha() or character == "…":
            plain = "".join(c for c in unicodedata.normalize("NFKD", character) if not _is_accent(c))
            spellings.append("".join(map(self.lower, plain)))
        for spelling in spellings:
            symbols = "".join(c if c in self.characters else _SPELLED_OUT.get(c, c) for c in spelling)
            if symbols and all(c in self.characters for c in symbols):
                return symbols
        return None

    def symbol_for_key(self, key: str) -> str | None:
        """The symbol that typed text stands for, if any. Every face reads keys through this."""
        composed = unicodedata.normalize("NFC", key)
        symbol = SPACE if composed.isspace() else self.lower(composed)
        return symbol if symbol in self else None

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @staticmethod
    @cache
    def from_json(stored: str) -> "Alphabet":
        fields = json.loads(stored)
        return Alphabet(**fields | {"replace": tuple(map(tuple, fields["replace"]))})


def _is_accent(character: str) -> bool:
    return unicodedata.category(character) == "Mn" and ord(character) < _VOWEL_SIGNS_START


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
    """The alphabet that a user asked for.

    `choice` is a built-in name, `symbols:` followed by the symbols, or `derived` for the letters of `text`.
    Without one, a language has its built-in alphabet or, if there is none, the derived one.
    """
    language = language_code(language)
    built_in = built_in_alphabets()
    choice = choice or (language if language in built_in else DERIVED)
    if choice in built_in:
        return built_in[choice]
    replace = built_in[language].replace if language in built_in else ()
    if choice == DERIVED:
        casing = Alphabet(DERIVED, language, SPACE, replace)
        written = {casing.lower(c) for c in set(unicodedata.normalize("NFC", text)) - set(APOSTROPHES)}
        letters = {c for c in "".join(written) if unicodedata.category(c)[0] in "LM" and not _is_accent(c)}
        if not letters:
            raise LabError(f"There are no letters to derive an alphabet for {language!r} from. Give a text.")
        return Alphabet(DERIVED, language, "".join(sorted(letters)) + SPACE, replace)
    if choice.startswith(CUSTOM_PREFIX):
        given = unicodedata.normalize("NFC", choice.removeprefix(CUSTOM_PREFIX)).replace("_", SPACE)
        symbols = "".join(dict.fromkeys(given))
        if len(symbols) < 2 or not symbols.isprintable():
            raise LabError(
                "An alphabet needs two or more printable symbols, as in symbols:abc_ (_ is the space)."
            )
        return Alphabet("custom", language, symbols, replace)
    raise LabError(
        f"There is no alphabet {choice!r}.{did_you_mean(choice, [*built_in, DERIVED])} Choose one of "
        f"{', '.join(built_in)}, or {DERIVED}, or list your own as in symbols:abc_ (_ is the space)."
    )
