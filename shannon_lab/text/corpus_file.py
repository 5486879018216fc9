"""A long text to be counted or trained on, as printed, raw or folded."""

import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import DERIVED, LETTERS, Alphabet, alphabet_for, language_code
from shannon_lab.text.folding import check_fit, fold_text
from shannon_lab.text.gutenberg import unwrap
from shannon_lab.text.layout import unbroken
from shannon_lab.text.prose import read_prose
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
    as_saved: str | None = None
    """The text before its line ends were mended, if any were."""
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
        """The alphabet asked for, refused if the text does not fit it. A derived one has all of its letters."""
        choice = self.alphabet_choice
        if isinstance(choice, Alphabet):
            chosen = choice.unpacked
        elif (chosen := alphabet_for(self.language, choice, text=self.printed)).name == DERIVED:
            from shannon_lab.text.alphabet_choice import with_every_letter

            chosen = with_every_letter(chosen, self.printed)
        check_fit(self.printed, chosen, self.name)
        return chosen

    @cached_property
    def folded(self) -> str:
        return fold_text(self.printed, self.alphabet)

    @property
    def packed(self) -> str:
        """Folded, with one code point a symbol."""
        return self.alphabet.pack(self.folded)

    @property
    def raw(self) -> str:
        """Unfolded, with line ends as spaces."""
        saved = unicodedata.normalize("NFC", self.as_saved.strip()) if self.as_saved else self.printed
        return saved.replace("\n", SPACE)


def choice_like(own: Alphabet) -> str | Alphabet | None:
    """What to read a text with, for a model of this alphabet. A derived one serves any text of its language."""
    if own.name != DERIVED:
        return own
    usual = alphabet_for(own.language, text=own.unpacked.characters)
    if isinstance(own.unpacked.symbols, str) and not isinstance(usual.symbols, str):
        return LETTERS
    return None if usual.name == DERIVED else DERIVED


def read_corpus(path: Path | str, language: str = "en", alphabet: str | Alphabet | None = None) -> Corpus:
    """A text file of up to `CORPUS_LIMIT_MB`, without any Project Gutenberg header and licence.

    Parameters
    ----------
    language, alphabet
        A code such as `en`, and an alphabet other than that language's own.

    Returns
    -------
    Corpus
        The text as printed. Its encoding is found from the bytes.

    Examples
    --------
    >>> lab.read_corpus("book.txt").language
    'en'
    """
    whole = read_prose(Path(path), language_code(language), CORPUS_LIMIT_MB)
    book = unwrap(whole)
    removed = 1 - len(book.text) / len(whole) if book.source else 0.0
    text = unbroken(book.text, language_code(language))
    return Corpus(text, language, alphabet, str(path), removed, None if text == book.text else book.text)
