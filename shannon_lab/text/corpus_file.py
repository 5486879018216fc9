"""A long text to be counted or trained on, as printed, raw or folded."""

import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import Alphabet, alphabet_for, language_code
from shannon_lab.text.files import read_text
from shannon_lab.text.folding import check_fit, fold_text
from shannon_lab.text.gutenberg import unwrap
from shannon_lab.text.units import SPACE

CORPUS_LIMIT_MB = 200


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A text in a language. Folding waits until it is asked for, since words need no alphabet."""

    printed: str
    """Trimmed and composed (NFC)."""
    language: str = "en"
    alphabet_choice: str | Alphabet | None = None
    name: str = "The text"
    removed: float = 0.0
    """The share of the file that was Project Gutenberg's wrapping."""
    trimmed: tuple[bool, bool] = field(init=False)
    """Whether white space was trimmed from its start, and from its end."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "trimmed", (self.printed[:1].isspace(), self.printed[-1:].isspace()))
        object.__setattr__(self, "printed", unicodedata.normalize("NFC", self.printed.strip()))
        object.__setattr__(self, "language", language_code(self.language))
        if not self.printed:
            cause = (
                "has nothing between Project Gutenberg's header and licence" if self.removed else "is empty"
            )
            raise LabError(f"{self.name} {cause}. Give a file with some text in it.")

    @cached_property
    def alphabet(self) -> Alphabet:
        """The alphabet asked for, refused if the text does not fit it."""
        choice = self.alphabet_choice
        chosen = (
            choice if isinstance(choice, Alphabet) else alphabet_for(self.language, choice, text=self.printed)
        )
        check_fit(self.printed, chosen, self.name)
        return chosen

    @cached_property
    def folded(self) -> str:
        return fold_text(self.printed, self.alphabet)

    @property
    def raw(self) -> str:
        """Unfolded, with line ends as spaces."""
        return self.printed.replace("\n", SPACE)


def read_corpus(path: Path | str, language: str = "en", alphabet: str | Alphabet | None = None) -> Corpus:
    """A text file of up to `CORPUS_LIMIT_MB`, without any Project Gutenberg header and licence."""
    whole = read_text(Path(path), language_code(language), limit_mb=CORPUS_LIMIT_MB)
    book = unwrap(whole)
    removed = 1 - len(book.text) / len(whole) if book.source else 0.0
    return Corpus(book.text, language, alphabet, str(path), removed)
