"""The alphabets that are made on request: a language's own, Korean by jamo, and those that users state."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import CUSTOM_PREFIX, DERIVED, JAMO, LETTERS, Alphabet
from shannon_lab.text.languages import letters_for, usual_code, usual_script, written_letters
from shannon_lab.text.orthography import is_list, parse_orthography, read_orthography
from shannon_lab.text.scripts import is_traditional, jamo, main_script, script_of, syllables
from shannon_lab.text.spellings import Spelling, usual_spellings
from shannon_lab.text.units import SPACE

_TURKIC_CASE = (("I", "ı"), ("İ", "i"))
_TURKIC = ("tr", "az", "kk", "tt", "crh", "gag", "kaa")


def derived_alphabet(language: str, choice: str | None, text: str) -> Alphabet:
    """The language's letters in the text's script. Asked for by name, it serves the text's other scripts too."""
    language, text = usual_code(language), unicodedata.normalize("NFC", text)
    script = main_script(text) or usual_script(language)
    if script is None:
        raise LabError(f"There are no letters to derive an alphabet for {language!r} from. Give a text.")
    others = {script_of(letter[0]) for letter in written_letters(text)} - {script, ""} if choice else set()
    sets = tuple(
        tuple(letters_for(language, each, text, every_letter=bool(choice)))
        for each in (script, *sorted(others))
    )
    traditional = script == "CJK" and language != "ja" and is_traditional(text)
    return _of_letters(language, sets, choice != LETTERS, traditional)


@lru_cache(maxsize=16)
def _of_letters(language: str, sets: Sequence[Sequence[str]], graphemes: bool, traditional: bool) -> Alphabet:
    symbols = {
        symbol for letters in sets for symbol in (*letters, *(syllables(letters) if graphemes else ()))
    }
    ordered = sorted(symbols, key=lambda symbol: unicodedata.normalize("NFD", symbol))
    return replace(_alphabet(DERIVED, language, [*ordered, SPACE]), traditional=traditional)


def with_every_letter(alphabet: Alphabet, text: str) -> Alphabet:
    """Widened by whatever else a text holds. This is for counting a text, and never for predicting it."""
    spelled = {spelling.written for spelling in alphabet.spellings}
    added = sorted(x for x in written_letters(text) if x not in alphabet and x not in spelled)
    return replace(alphabet, symbols=[*alphabet.symbols, *added]) if added else alphabet


def jamo_alphabet() -> Alphabet:
    parts = jamo()
    spellings = [Spelling(part, letters) for part, letters in parts.items()]
    return _alphabet(JAMO, "ko", [*sorted(set("".join(parts.values()))), SPACE], spellings)


def stated_alphabet(language: str, choice: str) -> Alphabet:
    """From `symbols:…`, or from the file of that name."""
    if not choice.startswith(CUSTOM_PREFIX):
        return _alphabet("custom", language, *read_orthography(Path(choice).expanduser(), language))
    given = unicodedata.normalize("NFC", choice.removeprefix(CUSTOM_PREFIX))
    if is_list(given):
        return _alphabet("custom", language, *parse_orthography(given, choice[:60]))
    symbols = "".join(dict.fromkeys(given.replace("_", SPACE)))
    if len(symbols) < 2 or not symbols.isprintable():
        raise LabError(
            "An alphabet needs two or more printable symbols, as in symbols:abc_ (_ is the space)."
        )
    alphabet = _alphabet("custom", language, symbols)
    return alphabet if alphabet.spellings else replace(alphabet, rule=1)


def _alphabet(name: str, language: str, symbols: Sequence[str], own: Iterable[Spelling] = ()) -> Alphabet:
    stated = {spelling.written: spelling for spelling in own}
    usual = (spelling for spelling in usual_spellings(symbols, language) if spelling.written not in stated)
    casing = _TURKIC_CASE if language == "tr" or (language in _TURKIC and "ı" in symbols) else ()
    return Alphabet(name, language, symbols, casing, (*stated.values(), *usual), rule=2)
