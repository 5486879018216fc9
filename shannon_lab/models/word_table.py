"""`table:FILE.csv`: the probabilities of words, computed elsewhere."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shannon_lab.errors import LabError
from shannon_lab.models.word_scorer import Bits, Phrase, TrueWords
from shannon_lab.progress import Track
from shannon_lab.text.spellings import APOSTROPHES
from shannon_lab.text.tables import Row, read_table

_TO_BITS: dict[str, Callable[[float], float]] = {
    **dict.fromkeys(("model_bits", "bits"), lambda bits: bits),
    **dict.fromkeys(("log2prob", "log2_prob", "log2_probability"), lambda log: -log),
    **dict.fromkeys(("logprob", "log_prob", "log_probability"), lambda log: -log / math.log(2)),
    "probability": lambda chance: -math.log2(chance) if chance > 0 else math.nan,
}
_ROUNDING = 0.005
_NO_APOSTROPHES = str.maketrans("", "", APOSTROPHES)
_NOT_IN_WORDS = re.compile(r"[\s!-/:-@\[-`{-~¡-¿\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]+")
_Item = tuple[str, str]


class _Entry(NamedTuple):
    word: str
    bits: float
    line: int


class WordTable:
    """A word is found by its item, condition and `word_index`, or else by its context."""

    def __init__(self, path: Path) -> None:
        self._path = path
        table = read_table(path, ("word",))
        value = next((column for column in _TO_BITS if column in table.columns), None)
        if not (value and {"item", "context"} & set(table.columns)):
            raise LabError(
                f"{path} is not a table of words' probabilities. It needs the columns `word`; `context` or `item`; "
                "and `model_bits` (-log2), `logprob` (the natural log) or `probability`."
            )
        self._by_item: dict[_Item, dict[int, dict[str, _Entry]]] = defaultdict(lambda: defaultdict(dict))
        self._by_context: dict[str, dict[str, _Entry]] = defaultdict(dict)
        for row in table.rows:
            bits = _bits(row, value) if row.text(value) not in ("", "NA") else math.nan
            entry = _Entry(_plain(row.name("word", "")), bits, row.line)
            if row.text("item"):
                index = row.integer("word_index") if row.text("word_index") else 0
                _add(self._by_item[row.name("item"), row.name("condition", "")][index], entry, row)
            if "context" in table.columns and not row.text("word_index"):
                _add(self._by_context[_exact(row.name("context", ""))], entry, row)
            elif row.text("context") and row.text("is_target") != "0":
                self._by_context[_exact(row.name("context"))].setdefault(entry.word, entry)
        for entries in (*self._by_context.values(), *(e for i in self._by_item.values() for e in i.values())):
            self._check_sum(list(entries.values()))
        self.has_candidates = any(len(entries) > 1 for entries in self._by_context.values())

    def bits(
        self, contexts: Sequence[str], candidates: Sequence[Sequence[Phrase]], track: Track
    ) -> list[Bits]:
        return [
            np.array([self._after(context, " ".join(phrase)) for phrase in phrases])
            for context, phrases in zip(contexts, candidates, strict=True)
        ]

    def true_bits(self, texts: Sequence[TrueWords], track: Track) -> list[Bits]:
        return [np.array(self._true_bits(text)) for text in texts]

    def draws(
        self,
        contexts: Sequence[str],
        count: int,
        words: int,
        rngs: Sequence[np.random.Generator],
        track: Track,
    ) -> list[list[Phrase]]:
        raise LabError(f"The table {self._path} cannot draw words.")

    def _true_bits(self, text: TrueWords) -> list[float]:
        words, printed = text.words, text.words.printed_words
        rows = self._by_item.get((text.item, text.condition)) or self._with_text(text)
        found = []
        for at in text.positions:
            index, whole = printed[at]
            own = _plain(
                words.original[words.origin[at] : words.origin[at + 1] if at + 1 < len(words) else None]
            )
            entries = rows.get(index) or rows.get(0, {})
            entry = entries.get(own) or entries.get(words.units[at])
            if entry is None and (entry := entries.get(_plain(whole))):
                # Words that only a dash parts have one row, and share its bits.
                parts = sum(number == index for number, _ in printed[max(0, at - 50) : at + 50])
                entry = entry._replace(bits=entry.bits / parts)
            if entry and not math.isnan(entry.bits):
                found.append(entry.bits)
            else:
                place = f"word {index} of item {text.item} {text.condition}".strip() if text.item else ""
                found.append(self._after(words.printed_before(0, at), words.units[at], own, place))
        return found

    def _with_text(self, text: TrueWords) -> dict[int, dict[str, _Entry]]:
        """The rows of an item that has another name, but the same words from the first to the last asked."""
        printed = {index: _plain(word) for index, word in text.words.printed_words}
        last = text.words.printed_words[max(text.positions)][0] if text.positions else 0
        for rows in self._by_item.values():
            if all(word in rows.get(index, ()) for index, word in printed.items() if index <= last):
                return rows
        return {}

    def _after(self, context: str, word: str, printed: str = "", place: str = "") -> float:
        entries = self._by_context.get(_exact(context), {})
        entry = entries.get(printed) or entries.get(_plain(word))
        if entry is None or math.isnan(entry.bits):
            raise LabError(
                f"The table {self._path} has no value for {word!r} after {context.strip()[-60:]!r}"
                f"{place and f' ({place})'}. Add its row, or use a model that scores any word."
            )
        return entry.bits

    def _check_sum(self, entries: list[_Entry]) -> None:
        total = sum(2**-entry.bits for entry in entries if not math.isnan(entry.bits))
        if total > 1 + _ROUNDING:
            raise LabError(
                f"{self._path}, line {entries[0].line}: the probabilities of this word and the {len(entries) - 1} "
                f"others in its place (such as line {entries[1].line}) sum to {total:.4g}, so they are no "
                "distribution. Check the base of the logarithms, and that each word includes its ending."
            )


def _bits(row: Row, column: str) -> float:
    bits = _TO_BITS[column](row.number(column))
    if not bits >= 0:
        raise row.error(
            f"{column} is {row.text(column)}, which stands for no probability above 0 and at most 1. "
            "Bits are positive, and logarithms are negative."
        )
    return bits


def _add(entries: dict[str, _Entry], entry: _Entry, row: Row) -> None:
    earlier = entries.setdefault(entry.word, entry)
    if abs(earlier.bits - entry.bits) > 0.01:
        raise row.error(
            f"{entry.word!r} has another value in the same place on line {earlier.line}. Give it one row, "
            "summed over its capitals and spellings."
        )


def _plain(word: str) -> str:
    """Without capitals and punctuation, which a table may have or lack."""
    return _NOT_IN_WORDS.sub(" ", word.lower().translate(_NO_APOSTROPHES)).strip()


def _exact(context: str) -> str:
    return " ".join(context.split())
