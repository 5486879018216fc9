"""Cutting a book into passages, so that one file can fill several blocks and conditions."""

import re
from dataclasses import replace

from shannon_lab.errors import LabError
from shannon_lab.text.passages import Passage

SHORTEST_EXCERPT = 2000
"""In characters. An excerpt runs on from there to the best break before it is twice as long."""
_BREAKS = tuple(map(re.compile, (r"\n\n", r"[.!?][»”’\"]?\s|[。！？]", r"\s")))


def excerpts_of(book: Passage, count: int) -> list[Passage]:
    """`count` of the book's pieces, evenly spread. The cuts do not depend on `count`, so none overlap in part."""
    text, cuts = book.text, [0]
    while len(text) - cuts[-1] >= 3 * SHORTEST_EXCERPT:
        first, last = cuts[-1] + SHORTEST_EXCERPT, cuts[-1] + 2 * SHORTEST_EXCERPT
        breaks = (pattern.search(text, first, last) for pattern in _BREAKS)
        cuts.append(next((found.end() for found in breaks if found), last))
    pieces = len(cuts)
    if count > pieces:
        raise LabError(
            f"{book.name} has room for {pieces:,} of {count:,} excerpts. Ask for fewer, or give a longer text."
        )
    cuts.append(len(text))
    # The middle of each equal share, which keeps clear of a title page and an index.
    chosen = ((2 * share + 1) * pieces // (2 * count) for share in range(count))
    return [replace(book, name=f"{book.name}-{n + 1}", text=text[cuts[n] : cuts[n + 1]]) for n in chosen]
