"""Where in a passage a block is played."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from shannon_lab.errors import LabError
from shannon_lab.games.task import Rules, Span
from shannon_lab.studies.definition import Block
from shannon_lab.studies.spans import clean_span, exact_span
from shannon_lab.text.items import Variant
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import Folded, Unit

USUAL_SYMBOLS = 75
USUAL_SNIPPET = 15
_TRIES_A_SNIPPET = 50
_CLEAN = "without digits or foreign letters, which folding loses"


def block_spans(block: Block, conditions: Sequence[Rules], variant: Variant, seed: str) -> tuple[Span, ...]:
    """A variant's spans in reading order. All conditions get the same ones, so that they can be compared."""
    passage, rules = variant.passage, conditions[0]
    folded = variant.folded(rules.alphabet, rules.game.unit)
    if not variant.is_plain:
        return (_item_span(variant, folded, conditions),)
    if passage.name in block.spans:
        return _listed_spans(folded, block.spans[passage.name], passage.name)
    if block.snippets:
        symbols = block.length or (USUAL_SNIPPET if folded.unit is Unit.SYMBOL else 1)
        before = max((rules.context.size for rules in conditions if not rules.reverse), default=0)
        after = max((rules.context.size for rules in conditions if rules.reverse), default=0)
        spans = _random_spans(
            folded, block.snippets, symbols, before, after, Random(f"{seed} {passage.hash}")
        )
        if len(spans) < block.snippets:
            raise LabError(
                f"{passage.name} has room for {len(spans):,} of {block.snippets:,} snippets with their context, "
                f"{_CLEAN}. Ask for fewer, or give a longer passage."
            )
        return spans
    symbols = block.length or (USUAL_SYMBOLS if folded.unit is Unit.SYMBOL else rules.game.usual_length)
    if block.start is not None:
        return (exact_span(folded, block.start, symbols, passage.name),)
    return (first_span(passage, conditions, symbols),)


def first_span(passage: Passage, conditions: Sequence[Rules], symbols: int) -> Span:
    folded = conditions[0].folded(passage)
    reverse = all(rules.reverse for rules in conditions)
    span = clean_span(folded, symbols, Span(0, len(folded)), reverse=reverse)
    if span is None:
        raise LabError(
            f"{passage.name} has {len(folded):,} {folded.unit}s, and no stretch of {symbols:,} {_CLEAN}. "
            "Ask for fewer, or give a longer passage."
        )
    return span


def _item_span(variant: Variant, folded: Folded, conditions: Sequence[Rules]) -> Span:
    start, stop = variant.positions(folded)
    needing_truth = [rules.game for rules in conditions if not (rules.game.may_withhold and variant.target)]
    if needing_truth and not folded.joined(start, stop).strip():
        raise LabError(
            f"Item {variant.passage.name} has no true word in the alphabet, which the game {needing_truth[0]} needs. "
            "Give it a `target`, or leave the row out."
        )
    return Span(start, stop)


def _listed_spans(folded: Folded, listed: Sequence[tuple[int, int]], name: str) -> tuple[Span, ...]:
    spans = tuple(exact_span(folded, start, stop - start, name) for start, stop in sorted(listed))
    if not spans or any(earlier.stop > later.start for earlier, later in pairwise(spans)):
        raise LabError(f"Give {name} one or more spans that do not overlap, as in [[400, 450], [600, 650]].")
    return spans


def _random_spans(
    folded: Folded, count: int, symbols: int, before: int, after: int, random: Random
) -> tuple[Span, ...]:
    """Up to `count` clean spans, none of which shows another as its context."""
    width = before + symbols + after
    first = len(folded) // 50  # A fiftieth of a book is past its title page and contents.
    spare = max(0, len(folded) - first - count * width)
    # A grid with a random offset gives every position the same chance, and cannot overlap.
    offset = first + random.randint(0, min(spare, width - 1))
    starts = range(offset + before, len(folded) - symbols - after + 1, width)
    drawn = random.sample(starts, min(len(starts), count * _TRIES_A_SNIPPET))
    clean = (Span(start, start + symbols) for start in drawn if not folded.loses_text(start, start + symbols))
    return tuple(sorted(span for _, span in zip(range(count), clean, strict=False)))
