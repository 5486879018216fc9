"""A guess at the paths that the beam will ask for, so that one pass of the network can score several words.

A pass costs as much as twenty more tokens in it. The guess is taken from the text ahead, but it only fills a cache:
the beam never learns of it, and the scores after a token depend on that token's own path alone.
"""

import re

from shannon_lab.models.neural.vocabulary import TokenVocabulary
from shannon_lab.text.units import SPACE

_SYMBOLS_AHEAD = 32
_SENTENCE_END = re.compile(rb"[.?!]")


def likely_tokens(vocabulary: TokenVocabulary, text: str, last_token: int, position: int) -> list[int]:
    """How the folded `text` is probably written from `position` on, where `last_token` ended."""
    ahead = text[position : position + _SYMBOLS_AHEAD]
    if position + _SYMBOLS_AHEAD < len(text):
        ahead = ahead.rpartition(SPACE)[0]
    if text[position - 1 : position] == SPACE:
        last = vocabulary.written.get(last_token, b"")
        if _SENTENCE_END.search(last):
            ahead = ahead[:1].upper() + ahead[1:]
        if not last.startswith((b" ", b"\n")):
            ahead = SPACE + ahead
    return vocabulary.encode_continuation(ahead.replace(" i ", " I ")) if ahead.strip() else []
