"""Passages: the texts that subjects play, with where they came from."""

import hashlib
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import Alphabet, language_code
from shannon_lab.text.files import read_text
from shannon_lab.text.folding import fold
from shannon_lab.text.gutenberg import unwrap
from shannon_lab.text.units import Folded, Unit

PASSAGE_LIMIT_MB = 20
_GUTENBERG_LICENCE = "Project Gutenberg text; check its copyright in your country"


@dataclass(frozen=True)
class Passage:
    """A text as printed. Its identity is the hash of that text."""

    name: str
    text: str
    language: str = "en"
    title: str = ""
    source: str = ""
    licence: str = ""

    def __post_init__(self) -> None:
        # How a file was saved must not change the passage's hash.
        lines = unicodedata.normalize("NFC", self.text).replace("\0", " ").strip().splitlines()
        object.__setattr__(self, "text", "\n".join(line.rstrip() for line in lines))

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @cached_property
    def _foldings(self) -> dict[Alphabet, Folded]:
        return {}

    def folded(self, alphabet: Alphabet, unit: Unit = Unit.SYMBOL) -> Folded:
        if alphabet not in self._foldings:
            self._foldings[alphabet] = fold(self.text, alphabet)
        return self._foldings[alphabet].words if unit is Unit.WORD else self._foldings[alphabet]


def read_passage(path: Path, language: str = "en") -> tuple[Passage, float]:
    """A text file as a passage, and the share of the file that was Project Gutenberg's wrapping."""
    language = language_code(language)
    whole = read_text(path, language, limit_mb=PASSAGE_LIMIT_MB)
    book = unwrap(whole)
    if not book.text.strip():
        cause = "has nothing between Project Gutenberg's header and licence" if book.source else "is empty"
        raise LabError(f"{path} {cause}. Give a file with the text to be played.")
    licence = _GUTENBERG_LICENCE if book.source else ""
    passage = Passage(path.stem, book.text, language, book.title, book.source or path.name, licence)
    return passage, 1 - len(book.text) / len(whole) if book.source else 0.0


@cache
def starter_passages() -> dict[str, Passage]:
    """The model-written passages that ship with the package, by name."""
    package = Path(__file__).parents[1]
    shipped = package / "starter_passages"
    folder = shipped if shipped.is_dir() else package.parent / "passages"
    index = tomllib.loads((folder / "provenance.toml").read_text("utf-8"))
    return {
        name: Passage(name, (folder / f"{name}.txt").read_text("utf-8"), **index["all"], **fields)
        for name, fields in index["passages"].items()
    }
