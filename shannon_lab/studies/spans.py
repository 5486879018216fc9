"""Choosing where in a passage to play."""

from shannon_lab.errors import LabError
from shannon_lab.games.task import Span
from shannon_lab.text.units import SPACE, Folded, Unit

_USUAL_LEAD_IN = {Unit.SYMBOL: 400, Unit.WORD: 70}
_LONGEST_WORD = 40


def exact_span(folded: Folded, start: int, symbols: int, passage_name: str) -> Span:
    if start < 0 or symbols < 1:
        raise LabError(f"A span starts at 0 or later and holds at least one {folded.unit}.")
    if start + symbols > len(folded):
        raise LabError(
            f"{passage_name} has {len(folded):,} {folded.unit}s once folded, so {symbols:,} from position {start:,} "
            f"run past its end. Start earlier, or ask for fewer {folded.unit}s."
        )
    return Span(start, start + symbols)


def clean_span(folded: Folded, symbols: int, unseen: Span, *, reverse: bool = False) -> Span | None:
    """The first span within `unseen` that follows a fair lead-in, starts a word and lost nothing in folding.

    It depends on nothing else, so subjects who give the same command play the same symbols and form a committee.
    """
    size = len(folded)
    # A fiftieth of a book is past its title page and contents.
    lead_in = max(min(_USUAL_LEAD_IN[folded.unit], size // 3), size // 50)
    first, last = (size - unseen.stop, size - unseen.start) if reverse else unseen
    text = folded.units[::-1] if reverse else folded.units
    latest = last - symbols
    preferred = max(first, min(lead_in, latest))
    for at in (*range(preferred, min(latest + 1, preferred + 100_000)), *range(preferred - 1, first - 1, -1)):
        span = Span(size - at - symbols, size - at) if reverse else Span(at, at + symbols)
        starts_word = at == 0 or text[at - 1] == SPACE or SPACE not in text[at : at + _LONGEST_WORD]
        if at <= latest and starts_word and not folded.loses_text(*span):
            return span
    return None
