"""Passages: the texts that subjects play, with where they came from."""

import hashlib
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.result import Abridged
from shannon_lab.text.alphabet import Alphabet, alphabet_for, language_code
from shannon_lab.text.folding import fold
from shannon_lab.text.gutenberg import unwrap
from shannon_lab.text.layout import unbroken
from shannon_lab.text.prose import check_not_table, read_prose
from shannon_lab.text.units import Folded, Unit

PASSAGE_LIMIT_MB = 20
_GUTENBERG_LICENCE = "Project Gutenberg text; check its copyright in your country"


@dataclass(frozen=True)
class Passage(Abridged):
    """A text as printed. Its identity is the hash of that text."""

    name: str
    text: str
    language: str = "en"
    title: str = ""
    source: str = ""
    licence: str = ""
    alphabet: Alphabet | None = field(default=None, compare=False, repr=False)
    """The one that it was added to the library with, if one was named."""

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


def alphabet_of(passages: Sequence[Passage], language: str, choice: str | None = None) -> Alphabet:
    """The alphabet asked for or, failing that, the one that the passages were added with, or the language's."""
    own = {p.alphabet: p.name for p in passages if p.alphabet and p.language == language and not choice}
    if len(own) > 1:
        first, second, *_ = own.values()
        raise LabError(f"{first} and {second} were added with different alphabets. Name one with --alphabet.")
    return next(iter(own), None) or alphabet_for(language, choice, text="\n".join(p.text for p in passages))


def read_passage(path: Path | str, language: str = "en", *, mend_lines: bool = True) -> tuple[Passage, float]:
    """A text file as a passage, and the share of the file that was Project Gutenberg's wrapping.

    Parameters
    ----------
    mend_lines
        Join lines and words that the file's layout has broken.

    Returns
    -------
    tuple[Passage, float]
        The passage is named after the file.

    Examples
    --------
    >>> passage, wrapping = lab.read_passage("book.txt")
    >>> passage.name, wrapping
    ('book', 0.0)
    """
    path, language = Path(path), language_code(language)
    whole = read_prose(path, language, PASSAGE_LIMIT_MB)
    book = unwrap(whole)
    if not book.text.strip():
        cause = "has nothing between Project Gutenberg's header and licence" if book.source else "is empty"
        raise LabError(f"{path} {cause}. Give a file with the text to be played.")
    licence = _GUTENBERG_LICENCE if book.source else ""
    check_not_table(path, book.text)
    text = unbroken(book.text, language) if mend_lines else book.text
    passage = Passage(path.stem, text, language, book.title, book.source or path.name, licence)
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
