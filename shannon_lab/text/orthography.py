"""An alphabet that a user states, in one line or in a small file."""

import re
import unicodedata
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.text.files import read_text
from shannon_lab.text.spellings import HALF_SPACE, Spelling
from shannon_lab.text.units import SPACE

_LONGEST_LETTER = 12
_EXAMPLE = "symbols:a,b,ch,ŋ=ng,_"


def is_list(given: str) -> bool:
    """Whether symbols have commas or spaces between them. One among others is a symbol itself."""
    return given.count(",") > 1 or given.count(SPACE) > 1 or bool(re.fullmatch(r"[^,],[^,]", given))


def read_orthography(path: Path, language: str) -> tuple[list[str], list[Spelling]]:
    lines = read_text(path, language, limit_mb=1).splitlines()
    return parse_orthography("\n".join(line.partition("#")[0] for line in lines), str(path))


def parse_orthography(written: str, where: str) -> tuple[list[str], list[Spelling]]:
    """Letters with commas, spaces or lines between them. `ŋ=ng=ñ` gives ŋ two more spellings; `=·` drops the dot."""
    # A dotted circle is what a lone mark is written on.
    plain = unicodedata.normalize("NFC", written).replace("◌", "")
    joined = re.sub(r"(?<=[^\s,])[ \t]+=[ \t]+|(?<==)[ \t]+", lambda found: found[0].strip(), plain)
    symbols: dict[str, None] = {}
    meanings: dict[str, str] = {}
    for entry in re.findall(r"[^\s,]+", joined):
        letter, *others = ({"_": SPACE, "␣": SPACE}.get(part, part) for part in entry.split("="))
        for part in (letter, *others):
            if len(part) > _LONGEST_LETTER or not part.replace(HALF_SPACE, "").isprintable():
                raise LabError(
                    f"{where}: {part[:40]!r} is no letter. Put commas between them, as in {_EXAMPLE}."
                )
        if "" in others:
            raise LabError(f"{where}: {entry!r} lacks a spelling after =. Write it as in {_EXAMPLE}.")
        symbols.update({letter: None} if letter else {})
        for other in others:
            if meanings.setdefault(other, letter) != letter:
                raise LabError(
                    f"{where}: {other!r} spells both {meanings[other]!r} and {letter!r}. Keep one."
                )
    if both := next(
        (other for other, letter in meanings.items() if other in symbols and other != letter), None
    ):
        raise LabError(f"{where}: {both!r} is a letter, and also a spelling of {meanings[both]!r}. Keep one.")
    if len(symbols) < 2:
        raise LabError(f"{where}: an alphabet needs two or more letters, as in {_EXAMPLE} (_ is the space).")
    return list(symbols), [Spelling(other, letter) for other, letter in meanings.items() if other != letter]
