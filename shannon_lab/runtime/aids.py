"""Shannon's aids: the tables and the dictionary that his subjects could consult."""

import itertools
from collections import Counter
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from shannon_lab.games.view import GameView
from shannon_lab.models.lexicon import Lexicon, lexicon_for
from shannon_lab.text.folding import fold_text
from shannon_lab.text.units import SPACE

_TABLE_WORDS = 20_000
_NEARBY = 60


class Aid(StrEnum):
    LETTERS = "letters"
    DIGRAMS = "digrams"
    TRIGRAMS = "trigrams"
    INITIALS = "initials"
    WORDS = "words"
    DICTIONARY = "dictionary"


class AidTable(NamedTuple):
    query: str
    """The letters that the table was opened at, in reading order."""
    entries: list[tuple[str, float]]
    """Letters or words in reading order with their shares, commonest first."""


def look_up(view: GameView, aid: Aid, query: str | None = None, *, count: int = 60) -> AidTable:
    """An aid, open at the letters nearest the symbol being asked, or at `query`. It uses only text on show.

    Log each use with `Visit.note("aid", ...)`. Raises `LabError` for a language without a word list.
    """
    rules = view.rules
    lexicon = lexicon_for(rules.alphabet, rules.reverse)
    step = -1 if rules.reverse else 1
    if query is None:
        shown = (
            view.recent + view.lead_in[:_NEARBY] if rules.reverse else view.lead_in[-_NEARBY:] + view.recent
        )
        # Letters at both ends keep a space there from being trimmed.
        guard = lexicon.alphabet.unpacked.symbols[0]
        before = fold_text(guard + shown + guard, lexicon.alphabet)[1:-1][::step]
    else:
        before = fold_text(query, lexicon.alphabet).strip()[::step]
    if aid in (Aid.WORDS, Aid.DICTIONARY):
        at = before.rpartition(SPACE)[2] if aid is Aid.DICTIONARY else ""
        entries = lexicon.commonest(at, count)
    else:
        padded = SPACE + before
        at = {Aid.LETTERS: "", Aid.INITIALS: SPACE, Aid.DIGRAMS: padded[-1:], Aid.TRIGRAMS: padded[-2:]}[aid]
        # The tables are of single words, so nothing before a space bears on what follows it.
        within_word = at[at.rfind(SPACE) :] if SPACE in at else at
        followers = _letter_tables(lexicon).get(within_word, Counter())
        lead = "" if aid is Aid.INITIALS else at
        total = followers.total()
        entries = [(lead + symbol, weight / total) for symbol, weight in followers.most_common(count)]
    unpack = lexicon.alphabet.unpack
    return AidTable(unpack(at[::step]), [(unpack(entry[::step]), share) for entry, share in entries])


@lru_cache(maxsize=4)
def _letter_tables(lexicon: Lexicon) -> dict[str, Counter[str]]:
    """What follows each run of up to two symbols in running text, per billion words."""
    tables: dict[str, Counter[str]] = {}
    for word, frequency in itertools.islice(lexicon.frequencies.items(), _TABLE_WORDS):
        padded, weight = SPACE + word + SPACE, round(frequency * 1e9)
        for at in range(1, len(padded)):
            for start in range(max(0, at - 2), at + 1):
                if (before := padded[start:at]) not in tables:
                    tables[before] = Counter()
                tables[before][padded[at]] += weight
    return tables
