"""What an adaptive model has counted by the time it reaches each position, for all positions at once.

Sorted by context and then by time, the counts so far are running sums. So no loop steps through the text, and
nothing has to be compiled before the first prediction.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from shannon_lab.models.blocks import both
from shannon_lab.models.contexts import Keys, Places, Reach, Stretch, spread
from shannon_lab.models.tally import Amounts, Chain, Tally
from shannon_lab.models.timeline import RECENT, Flags, Timeline


class Evidence(NamedTuple):
    """Counts for one reach of context, one row per position.

    `counts` and `recent_counts` have a column for every symbol, or only for the true one.
    """

    counts: Amounts
    recent_counts: Amounts
    total: Amounts
    recent_total: Amounts
    kinds: Amounts
    """How many different symbols have followed the context."""


def gather(
    tallies: Sequence[Tally],
    chain: Chain,
    stretch: Stretch,
    first: int,
    *,
    rows: bool,
    learn: range | None = None,
) -> list[Evidence]:
    """The evidence at each level for a stretch's positions from `first` on.

    `tallies` counts all before the stretch or, given `learn`, all before those positions, which are then added.
    """
    counted = np.ones(len(stretch), np.bool_)
    counted[: learn.start if learn else 0] = False
    # Such a stretch begins with text that is too old to matter even as recent.
    may_follow = learn is not None and learn.start > RECENT
    level: _Level | None = _Level(stretch, chain[-1]) if chain else None
    evidence = []
    for number in reversed(range(len(chain))):
        assert level is not None
        lower = chain[number - 1] if number else None
        follows = may_follow and chain[number].words is None and lower == Reach(chain[number].symbols - 1)
        (new, counts), (next_level, contexts) = both(
            partial(level.of_symbols, tallies[number], counted, first, rows=rows),
            partial(level.prepare_next, lower, follows=follows),
            len(stretch),
        )
        evidence.append(Evidence(*counts, *level.of_contexts(tallies[number], contexts, counted, new, first)))
        if learn:
            level.add_to(tallies[number], counted, learn.stop)
        level, counted = next_level, new
    return evidence[::-1]


class _Level:
    """A stretch's contexts of one reach, each with the symbol that followed it."""

    def __init__(self, stretch: Stretch, reach: Reach) -> None:
        self._stretch = stretch
        self._keys = stretch.keys(reach)
        self._pairs = Timeline(self._keys, stretch.mask)

    def of_symbols(
        self, tally: Tally, counted: Flags, first: int, *, rows: bool
    ) -> tuple[Flags, tuple[Amounts, Amounts]]:
        """The positions that count one level down, and the counts from those that are `counted` here."""
        pairs = self._pairs
        self._places, self._earlier = tally.find(pairs.distinct)
        self._below = pairs.running(counted)
        counts = pairs.so_far(self._below, self._earlier)
        new = counted & (counts == 0)
        if not rows:
            return new, (counts[first:, None], pairs.recent()[first:, None])
        keys, asked = self._keys[first:], np.arange(first, len(counted))
        earlier = tally.look_up(keys, self._stretch, rows=True).counts
        return new, by_symbol(pairs, counted, earlier, keys, asked, self._stretch.mask)

    def prepare_next(self, lower: Reach | None, *, follows: bool) -> tuple["_Level | None", Timeline]:
        """The level below, and this level's contexts, which may follow from that level's pairs."""
        below = None if lower is None else _Level(self._stretch, lower)
        if below and follows:
            return below, below._pairs.following()
        contexts = Timeline(self._keys & ~self._stretch.mask, np.uint64(0))
        contexts.recent()
        return below, contexts

    def of_contexts(
        self, tally: Tally, contexts: Timeline, counted: Flags, new: Flags, first: int
    ) -> list[Amounts]:
        lowest, stop = tally.entries(self._keys.take(contexts.firsts), self._stretch.mask)
        total, kinds = both(
            lambda: contexts.so_far(contexts.running(counted), tally.totals(lowest, stop)),
            lambda: contexts.so_far(contexts.running(new), stop - lowest),
            len(counted),
        )
        return [amounts[first:, None] for amounts in (total, contexts.recent(), kinds)]

    def add_to(self, tally: Tally, counted: Flags, stop: int) -> None:
        """Add the counted positions before `stop`, which is near the end."""
        distinct = self._pairs.distinct
        added = np.diff(self._below.take(self._pairs.starts), append=self._below[-1])
        np.subtract.at(added, distinct.searchsorted(self._keys[stop:][counted[stop:]]), 1)
        tally.add_found(distinct, added, self._places, self._earlier > 0)


def by_symbol(
    pairs: Timeline,
    counted: Flags,
    counts: Amounts,
    keys: Keys,
    asked: Places,
    mask: np.uint64,
    recent_from: Places | None = None,
) -> tuple[Amounts, Amounts]:
    """`counts` with what the stretch has added by each position, and the recent counts."""
    recent = np.zeros(counts.shape, np.int32)
    row, group = spread(*Tally(pairs.distinct, pairs.starts).entries(keys, mask))
    symbol, times = pairs.distinct.take(group) & mask, asked.take(row)
    now, below = pairs.members_before(group, times), pairs.running(counted)
    counts[row, symbol] += below.take(now) - below.take(pairs.starts.take(group))
    since = times - RECENT if recent_from is None else recent_from.take(row)
    recent[row, symbol] = now - pairs.members_before(group, since)
    return counts, recent
