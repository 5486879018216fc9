"""How an alphabet's symbols are typed. Both faces read keys by these tables."""

import unicodedata
from functools import lru_cache

from shannon_lab.text.alphabet import Alphabet

_SPACES = "\u00a0\u202f\u3000"
_TELEX_LETTERS = "aăâeêioôơuưyd"


@lru_cache(maxsize=16)
def symbols_by_key(alphabet: Alphabet) -> dict[str, str]:
    """The symbol for each text that stands for one but is not one itself, such as a capital."""
    written = [*alphabet.symbols, *dict(alphabet.replace), *alphabet.other_spellings]
    cased = (form for text in written for form in (text.upper(), text.capitalize()))
    keys = {unicodedata.normalize("NFC", key) for key in (*written, *cased, "ẞ", *_SPACES)}
    return {key: symbol for key in sorted(keys) if (symbol := alphabet.symbol_for_key(key)) and symbol != key}


@lru_cache(maxsize=16)
def unfinished_spellings(alphabet: Alphabet) -> frozenset[str]:
    """Typed text that a further key may turn into another symbol, as "c" may become "ch"."""
    long = [text for text in (*alphabet.symbols, *alphabet.other_spellings) if len(text) > 1]
    forms = {unicodedata.normalize(form, text) for text in long for form in ("NFC", "NFD")}
    starts = {unicodedata.normalize("NFC", form[:end]) for form in forms for end in range(1, len(form))}
    if alphabet.language == "vi":  # Telex types a plain letter, and then rubs it out for the marked one.
        starts.update(_TELEX_LETTERS)
    return frozenset(cased for start in starts for cased in (start, start.upper(), start.capitalize()))
