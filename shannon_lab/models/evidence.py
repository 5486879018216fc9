"""What an adaptive model has counted by the time it reaches each position, for all positions at once.

Sorted by context and then by time, the counts so far are running sums. So no loop steps through the text, and
nothing has to be compiled before the first prediction.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.contexts import Keys, Places, Stretch, run_starts, sort_keys, spread
from shannon_lab.models.tally import Amounts, Chain, Tally

RECENT = 4000
"""How many symbols back the text counts as recent."""
_Flags = NDArray[np.bool_]


class Evidence(NamedTuple):
    """For one reach of context, a row a position. The first two have a column a symbol, or the true one's alone."""

    counts: Amounts
    recent_counts: Amounts
    total: Amounts
    recent_total: Amounts
    kinds: Amounts
    """How many different symbols have followed the context."""


class _Timeline:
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

    def running(self, flags: _Flags) -> Amounts:
        """How many flagged positions come before each place in the sorted order, and before its end."""
        below = np.zeros(len(flags) + 1, np.int32)
        np.cumsum(flags.take(self.places), out=below[1:])
        return below

    def so_far(self, flags: _Flags, earlier: Amounts) -> Amounts:
        """For each position, its group's `earlier` and the flagged members before it."""
        below = self.running(flags)
        return self._in_time(below[:-1] + self.for_members(earlier - below.take(self.starts)))

    def recent(self) -> Amounts:
        """For each position, the members of its group in the recent past."""
        return self._in_time(np.arange(len(self.places)) - self._moments.searchsorted(self._moments - RECENT))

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
    mask, evidence = stretch.mask, []
    counted = np.ones(len(stretch), np.bool_)
    for reach, tally in zip(chain[::-1], tallies[::-1], strict=True):
        keys = stretch.keys(reach)
        own = keys + stretch.salt
        pairs, contexts = _Timeline(own, mask), _Timeline(own & ~mask, np.uint64(0))
        counts = pairs.so_far(counted, tally.counts_of(keys.take(pairs.firsts)))
        new = counted & (counts == 0)
        if rows:
            earlier = tally.look_up(keys.take(asked), stretch, rows=True).counts
            by_symbol = _by_symbol(pairs, counted, earlier, own.take(asked), asked, mask)
        else:
            by_symbol = counts.take(asked)[:, None], pairs.recent().take(asked)[:, None]
        lowest, stop = tally.entries(keys.take(contexts.firsts), mask)
        by_context = (
            contexts.so_far(counted, tally.totals(lowest, stop)),
            contexts.recent(),
            contexts.so_far(new, stop - lowest),
        )
        evidence.append(Evidence(*by_symbol, *(column.take(asked)[:, None] for column in by_context)))
        counted = new
    return evidence[::-1]


def _by_symbol(
    pairs: _Timeline, counted: _Flags, counts: Amounts, keys: Keys, asked: Places, mask: np.uint64
) -> tuple[Amounts, Amounts]:
    """`counts` with what the stretch has added by each position, and the recent counts."""
    recent = np.zeros(counts.shape, np.int32)
    row, group = spread(*Tally(pairs.distinct, pairs.starts).entries(keys, mask))
    symbol, times = pairs.distinct.take(group) & mask, asked.take(row)
    now, below = pairs.members_before(group, times), pairs.running(counted)
    counts[row, symbol] += below.take(now) - below.take(pairs.starts.take(group))
    recent[row, symbol] = now - pairs.members_before(group, times - RECENT)
    return counts, recent
