"""A model's bits for each printed word of some items, as a table that joins to eye-tracking data."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from shannon_lab.collector import collector_paused
from shannon_lab.models.contexts import has_word_breaks
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.models.word_scorer import TrueWords
from shannon_lab.progress import Track, untracked
from shannon_lab.text.items import Variant
from shannon_lab.text.units import Folded, Unit


class WordRow(NamedTuple):
    variant: Variant
    word_index: int
    """Words are counted between spaces, from 1."""
    word: str
    """As printed, with its punctuation."""
    is_target: bool
    model_bits: float | None
    """`None` for a figure or a mark, which has no letters, and from a blank with no true word on."""


def word_rows(
    predictor: WordPredictor, variants: Sequence[Variant], track: Track = untracked
) -> list[WordRow]:
    """A row for each word, or for the target alone where the sheet gives it a context."""
    texts = [_asked(variant, variant.folded(predictor.alphabet, Unit.WORD)) for variant in variants]
    spaced = has_word_breaks(predictor.alphabet)
    scored, rows = predictor.true_bits(texts, track), list[WordRow]()
    with collector_paused():
        for variant, text, bits in zip(variants, texts, scored, strict=True):
            own = _rows(variant, text.words, dict(zip(text.positions, bits.tolist(), strict=True)), spaced)
            rows += (row for row in own if row.is_target) if _has_context(variant) else own
    return rows


def _has_context(variant: Variant) -> bool:
    columns = dict(variant.metadata)
    return bool(variant.target) and bool(columns.get("context") or not columns.get("sentence"))


def _asked(variant: Variant, words: Folded) -> TrueWords:
    start, stop = variant.positions(words)
    if variant.target and not variant.printed_target:
        positions = range(0 if _has_context(variant) else start)
    else:
        positions = range(start, stop) if _has_context(variant) else range(len(words))
    return TrueWords(words, [at for at in positions if words.units[at]], variant.item, variant.condition)


def _rows(variant: Variant, words: Folded, bits: dict[int, float], spaced: bool) -> Iterator[WordRow]:
    """Units that only a dash parts share a row, unless one is the target or the script has no spaces."""
    target = variant.positions(words)[0] if variant.target else None
    printed, origin = list(re.finditer(r"\S+", words.original)), words.origin.tolist()
    done = 0
    numbers = [index for index, _ in words.printed_words]
    for index, group in groupby(range(len(words)), numbers.__getitem__):
        inside = list(group)
        if index == done + 1 and len(inside) == 1 and inside[0] != target:  # Nearly every word is such a one.
            done = index
            yield WordRow(variant, index, printed[index - 1][0], False, bits.get(inside[0]))
            continue
        yield from (WordRow(variant, n + 1, printed[n][0], False, None) for n in range(done, index - 1))
        parts = [list(part) for _, part in groupby(inside, lambda at: at == target if spaced else at)]
        edges = [printed[index - 1].start(), *(origin[part[0]] for part in parts[1:])]
        done = max(done, index)
        if variant.target and parts[-1] == [target]:  # A target may be several words.
            while done < len(printed) and printed[done].start() < variant.target[1]:
                done += 1
        for part, start, stop in zip(parts, edges, [*edges[1:], printed[done - 1].end()], strict=True):
            is_blank = part == [target] and not variant.printed_target
            total = sum(bits[at] for at in part) if part[0] in bits else None
            yield WordRow(
                variant, index, "" if is_blank else words.original[start:stop], part == [target], total
            )
    yield from (WordRow(variant, n + 1, printed[n][0], False, None) for n in range(done, len(printed)))
