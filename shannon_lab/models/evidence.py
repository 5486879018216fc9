"""What an adaptive model has counted by the time it reaches each position, for all positions at once.

Sorted by context and then by time, the counts so far are running sums. So no loop steps through the text, and
nothing has to be compiled before the first prediction.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.blocks import both
from shannon_lab.models.contexts import Keys, Places, Stretch, run_starts, sort_keys, spread
from shannon_lab.models.tally import Amounts, Chain, Tally

RECENT = 4000
"""How many symbols back the text counts as recent."""
Flags = NDArray[np.bool_]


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


class Timeline:
    """Positions grouped by key, each group in order of time."""

    def __init__(self, keys: Keys, mask: np.uint64) -> None:
        ordered, self.places = sort_keys(keys, mask)
        self.starts = run_starts(ordered)
        self.distinct = ordered.take(self.starts)
        self.firsts = self.places.take(self.starts)
        self._lengths = np.diff(self.starts, append=len(keys))
        # Far enough apart that looking back from one group never reaches the one before.
        self._pace = len(keys) + RECENT
        self._moments = self.for_members(np.arange(len(self.starts)) * self._pace) + self.places

    def for_members(self, values: Amounts) -> Amounts:
        return np.repeat(values, self._lengths)

    def running(self, flags: Flags) -> Amounts:
        """How many flagged positions come before each place in the sorted order, and before its end."""
        below = np.zeros(len(flags) + 1, np.int32)
        np.cumsum(flags.take(self.places), out=below[1:])
        return below

    def so_far(self, flags: Flags, earlier: Amounts | int) -> Amounts:
        """For each position, its group's `earlier` and the flagged members before it."""
        below = self.running(flags)
        return self._in_time(below[:-1] + self.for_members(earlier - below.take(self.starts)))

    def recent(self) -> Amounts:
        """For each position, the members of its group in the recent past."""
        # Merging each moment with the one at which it stops being recent is twice as fast as searching for it.
        count = len(self._moments)
        events = np.empty(2 * count, np.int64)
        np.multiply(self._moments, 2, events[:count])
        np.add(events[:count], 2 * RECENT + 1, events[count:])
        events.sort(kind="stable")
        arrivals = np.flatnonzero(events.astype(np.uint8) & 1 == 0)
        return self._in_time(np.arange(0, 2 * count, 2) - arrivals)

    def members_before(self, groups: Places, times: Places) -> Places:
        """Where in the sorted order each group reaches each time."""
        return self._moments.searchsorted(groups * self._pace + times)

    def _in_time(self, values: Amounts) -> Amounts:
        restored = np.empty(len(values), np.int32)
        restored[self.places] = values
        return restored


def gather(
    tallies: Sequence[Tally], chain: Chain, stretch: Stretch, asked: Places, *, rows: bool
) -> list[Evidence]:
    """The evidence at each level for some of a stretch's positions. `tallies` counts all before the stretch."""
    evidence, counted = [], np.ones(len(stretch), np.bool_)
    for reach, tally in zip(chain[::-1], tallies[::-1], strict=True):
        found, counted = _level(tally, stretch.keys(reach), stretch, asked, counted, rows=rows)
        evidence.append(found)
    return evidence[::-1]


def _level(
    tally: Tally, keys: Keys, stretch: Stretch, asked: Places, counted: Flags, *, rows: bool
) -> tuple[Evidence, Flags]:
    """The evidence from the positions that are `counted` here, and those that count one level down."""
    mask, own = stretch.mask, keys + stretch.salt

    def column(values: Amounts) -> Amounts:
        return values.take(asked)[:, None]

    def of_symbols() -> tuple[Flags, tuple[Amounts, Amounts]]:
        pairs = Timeline(own, mask)
        counts = pairs.so_far(counted, tally.counts_of(keys.take(pairs.firsts)))
        new = counted & (counts == 0)
        if not rows:
            return new, (column(counts), column(pairs.recent()))
        earlier = tally.look_up(keys.take(asked), stretch, rows=True).counts
        return new, by_symbol(pairs, counted, earlier, own.take(asked), asked, mask)

    def of_contexts() -> tuple[Timeline, Amounts, tuple[Amounts, Amounts]]:
        contexts = Timeline(own & ~mask, np.uint64(0))
        lowest, stop = tally.entries(keys.take(contexts.firsts), mask)
        total = contexts.so_far(counted, tally.totals(lowest, stop))
        return contexts, stop - lowest, (column(total), column(contexts.recent()))

    (new, counts), (contexts, kinds, totals) = both(of_symbols, of_contexts, len(stretch))
    return Evidence(*counts, *totals, column(contexts.so_far(new, kinds))), new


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
