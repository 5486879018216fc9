"""The letters of a language that has no built-in alphabet.

They come from Unicode's data and not from the passage: a list of a passage's letters would tell a subject what is
still to come, and would make any model's score too good. A text only chooses among a few fixed sets.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from string import ascii_lowercase
from typing import NamedTuple

from shannon_lab.text.scripts import ACCENTED_SCRIPTS, between, is_accent, script_of, whole_script
from shannon_lab.text.spellings import APOSTROPHES, GLOTTAL_STOPS, HALF_SPACE, usual_spellings

_WITH_HALF_SPACE = ("fa", "mzn", "lrc", "bqi")
_FOREIGN_SHARE, _FOREIGN_LETTERS = 0.02, 3  # Up to either, odd letters are taken for those of foreign names.


class _Letters(NamedTuple):
    own: list[str]
    further: list[str]


@cache
def _table() -> dict[str, dict[str, _Letters]]:
    """By language and script."""
    table: dict[str, dict[str, _Letters]] = {}
    for line in files("shannon_lab.text").joinpath("letters.tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            language, script, own, further = line.split("\t")
            table.setdefault(language, {})[script] = _Letters(own.split(), further.split())
    return table


def usual_code(language: str) -> str:
    """The code that Unicode's data know a language by: `yo` for `yor`, and `zh` for `cmn`."""
    if usual_script(language):
        return language
    from langcodes import Language

    return Language.get(language).prefer_macrolanguage().language or language


def usual_script(language: str) -> str | None:
    whole = {"zh": "CJK", "yue": "CJK", "ja": "CJK", "ko": "HANGUL"}
    return whole.get(language) or next(iter(_table().get(language, ())), None)


def is_listed(language: str, script: str) -> bool:
    """Whether the language's own letters in this script are known."""
    return script in ("CJK", "HANGUL") or script in _table().get(language, ())


def letters_for(language: str, script: str, text: str, *, every_letter: bool) -> list[str]:
    """The first fixed set that serves the text. Without `every_letter`, a listed language may lose foreign ones."""
    if script in ("CJK", "HANGUL"):
        return [*ascii_lowercase, *_characters(language, script, text)]
    written = written_letters(text, script)
    spare = max(_FOREIGN_SHARE * len(text), _FOREIGN_LETTERS)
    for letters in _fixed_sets(language, script):
        known = {*letters, *(spelling.written for spelling in usual_spellings(letters, language))}
        lost = sum(max(written[letter], text.count(letter)) for letter in written if letter not in known)
        if letters and lost <= (spare if is_listed(language, script) and not every_letter else 0):
            break
    return letters


def written_letters(text: str, script: str | None = None) -> Counter[str]:
    """A text's letters in lower case, of one script or all. Only those with separate accents are counted."""
    characters = set(text)
    lowered = {c.lower()[0] for c in characters - set(APOSTROPHES)}
    letters = Counter({c: 1 for c in lowered if unicodedata.category(c)[0] in "LM" and not is_accent(c)})
    if any(map(is_accent, characters)):
        import regex

        accented = regex.findall(r"\p{L}[\u0300-\u036f]+", text)
        letters.update(x.lower() for x in accented if script_of(x[0]) in ACCENTED_SCRIPTS)
    plain = (x for x in letters if x == unicodedata.normalize("NFKC", x))
    return Counter({x: letters[x] for x in plain if script in (None, script_of(x[0]))})


def _fixed_sets(language: str, script: str) -> Iterator[list[str]]:
    """From narrow to wide: the language's, with its further letters, every language's, and all of the script."""
    base = list(ascii_lowercase) if script == "LATIN" else []
    if listed := _table().get(language, {}).get(script):
        base += listed.own + [HALF_SPACE] * (language in _WITH_HALF_SPACE)
        spelled = {spelling.written for spelling in usual_spellings(base, language)}
        further = [letter for letter in listed.further if letter not in spelled]
        if script in ACCENTED_SCRIPTS:  # Elsewhere the further letters hold everyday ones, such as Urdu's ں.
            yield base
        yield base + further
    elif base:
        base.append("ʼ")  # In an unlisted language an apostrophe is likelier a letter than not.
        yield base
    others = [each[script] for each in _table().values() if script in each]
    shared = {letter for own, further in others for letter in own + further if letter not in GLOTTAL_STOPS}
    yield base + sorted(shared)
    yield base + sorted(shared) + whole_script(script)


def _characters(language: str, script: str, text: str) -> list[str]:
    if script == "HANGUL":
        return between(0xAC00, 0xD7A3)
    is_japanese = language == "ja" or (language not in ("zh", "yue") and "の" in text)
    kana = [*between(0x3041, 0x3096), *between(0x30A1, 0x30FA), *"ゝゞヽヾー〆"] if is_japanese else []
    return [*"々〇", *kana, *between(0x4E00, 0x9FFF)]
