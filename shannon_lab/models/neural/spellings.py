"""Words as a tokenizer writes them, and tokens read back as words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import chain, product

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.neural.vocabulary import TokenVocabulary
from shannon_lab.models.word_lists import marked_words
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE

Tokens = tuple[int, ...]
_HYPHENS = "-‐‑"
_BETWEEN_WORDS = (" ", ", ", "; ", ". ", "? ", "! ")
_SENTENCE_END = re.compile(r"""(?:\A|[.?!]\W*|["“‘])\s*\Z""")
_MOST_PARTS = 3
# In a sketch of a text each character is a letter (a), a hyphen (-), silent (') or a break ( ).
_ENDED_WORD = re.compile(r"a[a']*(?:-'*a[a']*)*(?= |-'*[- ])")
_ENDS_WORD = re.compile(r"'*(?: |-'*[- ])").match


class Spellings:
    """For one vocabulary and one alphabet. Each list of spellings has the likeliest first."""

    def __init__(self, vocabulary: TokenVocabulary, alphabet: Alphabet) -> None:
        self._vocabulary = vocabulary
        self._alphabet = alphabet
        self._fold_character = cache(alphabet.fold_character)
        self._kind = cache(self._kind_of)
        self._tokens = lru_cache(maxsize=200_000)(self._tokens_of)

    def of_folded(self, word: str, context: str, gap: str) -> list[Tokens]:
        """`gap` is the space, if one comes between the context and the word."""
        return self._written(gap, self._cased(self._unfolded(word), context), context)

    def of_later_word(self, word: str) -> list[Tokens]:
        """A word inside a phrase, with the marks that may come before it."""
        forms = self._unfolded(word)
        gaps = [gap for gap in _BETWEEN_WORDS if not self._fold(gap).strip()]
        written = (self._written(gap, self._cased(forms, "a" + gap), gap) for gap in gaps)
        return list(dict.fromkeys(chain.from_iterable(written)))

    def of_printed(self, printed: str, context: str, gap: str) -> list[Tokens]:
        """`printed` begins with the word, and may go on with marks and figures."""
        sketch = self._sketch(printed)
        word = printed[: sketch.rfind("a") + 1]
        closed = printed[: len(word) + sketch.startswith("'", len(word))]
        forms = [closed, word, word.replace("’", "'")]
        cased = [form for form in self._cased(forms, context) if self._fold(form) == self._fold(word)]
        return self._written(gap, [*forms, *cased], context)

    def ended_words(self, tokens: Iterable[int]) -> list[str]:
        """The folded words that some tokens spell, but for one that may yet go on."""
        written = self._vocabulary.written
        data = b"".join(written.get(token, b" ") for token in tokens)
        text = unicodedata.normalize("NFC", data.decode(errors="ignore"))
        found = _ENDED_WORD.finditer(self._sketch(text))
        return [self._fold(text[word.start() : word.end()]) for word in found]

    @cached_property
    def endings(self) -> NDArray[np.bool_]:
        """For each token, whether it surely ends a word that it follows. A hyphen or an apostrophe may not."""
        ends = np.ones(self._vocabulary.size, np.bool_)
        for token, data in self._vocabulary.written.items():
            ends[token] = data.startswith(b" ") or bool(
                _ENDS_WORD(self._sketch(data.decode(errors="ignore")))
            )
            ends[token] &= not b"\x80" <= data < b"\xc0"  # It would finish some other character.
        return ends

    def _unfolded(self, word: str) -> list[str]:
        """The word with the apostrophes, accents and hyphens that folding may have taken."""
        parts = word.split(SPACE)
        if len(parts) > _MOST_PARTS:
            return ["-".join(parts)]
        forms = map("-".join, product(*([part, *self._marked.get(part, ())] for part in parts)))
        return [marked for form in forms for marked in dict.fromkeys((form, form.replace("'", "’")))]

    def _cased(self, forms: list[str], context: str) -> list[str]:
        small = [self._lower(form) for form in forms]
        capital = [self._upper(form[:1]) + form[1:] for form in small]
        cased = capital + small if _SENTENCE_END.search(context[-20:]) else small + capital
        cased += ["-".join(self._upper(part[:1]) + part[1:] for part in form.split("-")) for form in small]
        cased += [odd for form in small for odd in self._odd_casings.get(form, ())]
        if len(small[0]) <= 1 or context[-8:].isupper():
            cased += map(self._upper, small)
        folded = {self._fold(form) for form in forms}
        return [form for form in dict.fromkeys(cased) if self._fold(form) in folded]

    def _written(self, gap: str, forms: list[str], context: str) -> list[Tokens]:
        found = (self._tokens(gap + form, bool(context)) for form in forms)
        return list(dict.fromkeys(filter(None, found)))

    def _tokens_of(self, text: str, goes_on: bool) -> Tokens:
        """None, if the tokenizer cannot write it."""
        vocabulary = self._vocabulary
        for encode in (vocabulary.encode_continuation, vocabulary.encode)[not goes_on :]:
            tokens = encode(text)
            read = vocabulary.decode(tokens).decode(errors="ignore")
            if self._fold(read).split() == self._fold(text).split():
                return tuple(tokens)
        return ()

    @cached_property
    def _marked(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for word in marked_words(self._alphabet):
            spellings[self._fold(word)].append(word)
        return spellings

    @cached_property
    def _odd_casings(self) -> dict[str, list[str]]:
        """Words such as TV and iPhone, where they are whole tokens."""
        casings = defaultdict(list)
        for data in self._vocabulary.written.values():
            if data.startswith(b" ") and not data[2:].islower():
                word = data[1:].decode(errors="replace")
                casings[word.lower()].append(word)
        return casings

    def _lower(self, text: str) -> str:
        return (
            text.lower() if text.isascii() and not self._alphabet.replace else "".join(map(self._small, text))
        )

    def _small(self, character: str) -> str:
        return self._alphabet.lower(character) if character.isupper() else character

    def _upper(self, text: str) -> str:
        capitals = {small: capital for capital, small in self._alphabet.replace if capital.isupper()}
        return "".join(capitals.get(character) or character.upper() for character in text)

    def _fold(self, text: str) -> str:
        folded = map(self._fold_character, text)
        return "".join(SPACE if symbols is None else symbols for symbols in folded)

    def _sketch(self, text: str) -> str:
        return "".join(map(self._kind, text))

    def _kind_of(self, character: str) -> str:
        symbols = self._fold_character(character)
        if symbols is None or symbols == SPACE:
            return "-" if character in _HYPHENS else SPACE
        return "a" if symbols else "'"
