"""Positions sorted by key and then by time, so that the counts so far are running sums."""

import copy

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.contexts import Keys, Places, run_starts, sort_keys
from shannon_lab.models.tally import Amounts

RECENT = 4000
"""How many symbols back the text counts as recent."""
Flags = NDArray[np.bool_]
_MERGED_AT_ONCE = 1 << 16  # So that the arrays stay in the processor's cache.


class Timeline:
    """Positions grouped by key, each group in order of time."""

    def __init__(self, keys: Keys, mask: np.uint64) -> None:
        ordered, self.places = sort_keys(keys, mask)
        self.starts = run_starts(ordered)
        self.distinct = ordered.take(self.starts)
        self.firsts = self.places.take(self.starts)
        self._lengths = np.append(self.starts, len(keys))[1:]
        self._lengths -= self.starts
        # Far enough apart that looking back from one group never reaches the one before.
        self._pace = len(keys) + RECENT
        self._moments = self._for_members(np.arange(0, len(self.starts) * self._pace, self._pace))
        self._moments += self.places
        self._recent: Amounts | None = None

    def following(self) -> "Timeline":
        """The groups of the positions one later. The first position, which follows none, is left in a wrong one.

        A context with its symbol is the next position's context, one symbol longer. That saves a sort.
        """
        later, count = copy.copy(self), len(self.places)
        later.places, later.firsts = self.places + 1, (self.firsts + 1) % count
        later.places[self.places.argmax()] = 0
        later._recent = np.roll(self.recent(), 1)
        return later

    def running(self, flags: Flags) -> Amounts:
        """How many flagged positions come before each place in the sorted order, and before its end."""
        below = np.zeros(len(flags) + 1, np.int32)
        below[1:] = flags.take(self.places)
        return np.cumsum(below, out=below)

    def so_far(self, below: Amounts, earlier: Amounts | int = 0) -> Amounts:
        """For each position, its group's `earlier` and the members before it that `running` counted in `below`."""
        ordered = self._for_members((earlier - below.take(self.starts)).astype(np.int32, copy=False))
        ordered += below[:-1]
        in_time = np.empty(len(ordered), np.int32)
        in_time[self.places] = ordered
        return in_time

    def recent(self) -> Amounts:
        """For each position, the members of its group in the recent past."""
        if self._recent is None:
            self._recent = self._count_recent()
        return self._recent

    def members_before(self, groups: Places, times: Places) -> Places:
        """Where in the sorted order each group reaches each time."""
        return self._moments.searchsorted(groups * self._pace + times)

    def _for_members(self, values: Amounts) -> Amounts:
        return np.repeat(values, self._lengths)

    def _count_recent(self) -> Amounts:
        moments, places = self._moments, self.places
        recent = np.zeros(len(places), np.int32)
        is_close = np.zeros(len(places) + 1, np.bool_)
        np.less_equal(moments[1:] - moments[:-1], RECENT, out=is_close[1:-1])
        if np.count_nonzero(is_close) < len(places) // 2:  # Long contexts seldom come again so soon.
            kept = np.flatnonzero(is_close[1:] | is_close[:-1])
            moments, places = moments.take(kept), places.take(kept)
        # Merging each moment with the one at which it stops being recent is twice as fast as searching for it.
        for start in range(0, len(moments), _MERGED_AT_ONCE):
            first = int(moments.searchsorted(moments[start] - RECENT))
            some = moments[first : start + _MERGED_AT_ONCE]
            count = len(some)
            events = np.empty(2 * count, np.int64)
            np.multiply(some, 2, events[:count])
            np.add(events[:count], 2 * RECENT + 1, events[count:])
            events.sort(kind="stable")
            arrivals = np.flatnonzero(events.astype(np.uint8) & 1 == 0)
            found = np.arange(0, 2 * count, 2) - arrivals
            recent[places[start : first + count]] = found[start - first :].astype(np.int32)
        return recent
