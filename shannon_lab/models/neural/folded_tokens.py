"""Tokens folded onto an alphabet and sorted, so that those with one prefix are one range."""

import codecs
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE

_PAST_ALL_SYMBOLS = "\U0010ffff"
_SPACES = re.compile(" +")


class Fork(NamedTuple):
    """The tokens whose spelling has some prefix: first those that end there, then a run for each next symbol."""

    start: int
    ended: int
    stop: int
    symbols: NDArray[np.intp]
    runs: NDArray[np.intp]
    """Where each symbol's run begins, counted from `ended`."""


class TokenTable:
    """The tokens that may come next, in the order of their spellings."""

    def __init__(self, entries: list[tuple[str, int, bytes]], alphabet: Alphabet) -> None:
        entries.sort()
        self._alphabet = alphabet
        self._spellings = [spelling for spelling, _, _ in entries]
        self.tokens = np.array([token for _, token, _ in entries], np.int64)
        self.unfinished = [unfinished for _, _, unfinished in entries]
        """For each token, the bytes of a character that it leaves for the next token to finish."""
        self.fork = lru_cache(maxsize=50_000)(self._fork)

    def _fork(self, prefix: str) -> Fork:
        spellings = self._spellings
        start, ended = bisect_left(spellings, prefix), bisect_right(spellings, prefix)
        stop = bisect_left(spellings, prefix + _PAST_ALL_SYMBOLS, ended)
        symbols, runs, at = [], [], ended
        while at < stop:
            symbol = spellings[at][len(prefix)]
            symbols.append(self._alphabet.index[symbol])
            runs.append(at - ended)
            at = bisect_left(spellings, prefix + symbol + _PAST_ALL_SYMBOLS, at, stop)
        return Fork(start, ended, stop, np.array(symbols, np.intp), np.array(runs, np.intp))


class Speller:
    """How one vocabulary's tokens fold onto one alphabet."""

    def __init__(self, written: dict[int, bytes], alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self._written = written
        # Only a token that opens with a continuation byte can finish a character.
        self._finishers = {token: data for token, data in written.items() if b"\x80" <= data < b"\xc0"}
        self._fold_character = cache(self._spelling_of)
        self.table = cache(self._table_after)
        begun: defaultdict[bytes, list[int]] = defaultdict(list)
        for number, symbol in enumerate(alphabet.symbols):
            forms = [form.encode() for form in (symbol, symbol.upper())]
            for beginning in {form[:length] for form in forms for length in range(1, len(form))}:
                begun[beginning].append(number)
        self.symbols_begun_by = {
            beginning: np.array(numbers, np.intp) for beginning, numbers in begun.items()
        }
        """The symbols whose UTF-8 begins with some bytes and goes on."""

    def fold(self, text: str) -> str:
        """A piece of a text, folded. Unlike a whole text, it keeps a space at either end."""
        return _SPACES.sub(SPACE, "".join(map(self._fold_character, unicodedata.normalize("NFC", text))))

    def is_plain(self, token: int) -> bool:
        """Whether a token is written as it is spelled: with no capital, mark or part of a character."""
        text = self._written.get(token, b"").decode(errors="replace")
        return bool(text.strip()) and self.fold(text) == text

    def _spelling_of(self, character: str) -> str:
        spelling = self.alphabet.fold_character(character)
        return SPACE * (SPACE in self.alphabet) if spelling is None else spelling

    def _table_after(self, unfinished: bytes) -> TokenTable:
        entries = []
        for token, data in (self._finishers if unfinished else self._written).items():
            data = unfinished + data
            try:
                text, used = codecs.utf_8_decode(data, "strict", False)
            except UnicodeDecodeError:
                continue  # No text has these bytes here.
            entries.append((self.fold(text), token, data[used:]))
        return TokenTable(entries, self.alphabet)
