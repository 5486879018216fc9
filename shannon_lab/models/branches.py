"""Many short texts that go on from a few contexts, counted so that no context is read twice.

A context is a trunk, which is counted once. A branch leaves it at a fork, and adds only its own few symbols.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shannon_lab.models.contexts import LONGEST_CONTEXT, Keys, Places, Stretch, spread
from shannon_lab.models.evidence import Evidence, by_symbol
from shannon_lab.models.tally import Amounts, Chain, Tally
from shannon_lab.models.timeline import RECENT, Flags, Timeline
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE


class Branches:
    """The texts of some cases, each after just enough of its context to make its keys."""

    def __init__(self, alphabet: Alphabet, cases: Sequence[tuple[str, str]], reaches: Chain) -> None:
        tails = {context: _tail(context, reaches) for context in dict(cases)}
        self.stretch, starts = Stretch.joined(alphabet, [tails[context] + text for context, text in cases])
        lengths = np.array([len(text) for _, text in cases])
        stops = np.append(starts[1:], len(self.stretch)) - 1
        self.case, self.at = spread(stops - lengths, stops)
        """For each symbol of each text: the number of its case, and its place in the stretch."""
        self.steps = self.at - (stops - lengths)[self.case]


class Trunks:
    """Contexts in one stretch. Where one begins another, they share a trunk."""

    def __init__(self, alphabet: Alphabet, contexts: Sequence[str], origin: int) -> None:
        """Before `origin` the contexts agree, and are needed only as counts."""
        trunks: list[str] = []
        numbers = {}
        for context in sorted(set(contexts), reverse=True):
            if not (trunks and trunks[-1].startswith(context)):
                trunks.append(context)
            numbers[context] = len(trunks) - 1
        earlier = min(origin, LONGEST_CONTEXT)
        self.stretch, starts = Stretch.joined(alphabet, [trunk[origin - earlier :] for trunk in trunks])
        for start in starts.tolist():  # What is already in the counts must match no branch.
            self.stretch.salt[start : start + earlier] ^= ~self.stretch.mask
        own = starts[[numbers[context] for context in contexts]] + earlier
        self.forks: Places = own + np.array([len(context) - origin for context in contexts], np.intp)
        self.salts: Keys = self.stretch.salt[own]


class _Forks(NamedTuple):
    """For each symbol of the branches: its key in its trunk, where it left that, and where its recent past begins."""

    keys: Keys
    times: Places
    recent_from: Places


def gather_branches(
    tallies: Sequence[Tally], chain: Chain, trunks: Trunks, branches: Branches, rows_at: Places
) -> tuple[list[Evidence], list[Evidence]]:
    """As `gather`: for each true symbol of the branches, and for every symbol at the places `rows_at` among them.

    `trunks` was made of their contexts, in order.
    """
    times, salts = trunks.forks[branches.case], trunks.salts[branches.case]
    recent_from = times + np.minimum(branches.steps - RECENT, 0)
    stretch, mask = branches.stretch, branches.stretch.mask
    on_trunk, counted = np.ones(len(trunks.stretch), np.bool_), np.ones(len(times), np.bool_)
    of_truth, in_rows = [], []
    for reach, tally in zip(chain[::-1], tallies[::-1], strict=True):
        keys = stretch.keys(reach, branches.at)
        own, forks = keys + stretch.salt[branches.at], _Forks(keys + salts, times, recent_from)
        trunk = _TrunkLevel(tally, trunks.stretch.keys(reach), trunks.stretch, on_trunk)
        pairs, contexts = Timeline(own, mask), Timeline(own & ~mask, np.uint64(0))

        first, stop, earlier = tally.look_up(keys, stretch, rows=False)
        recent, counts = trunk.of_symbols(forks)
        counts += earlier[:, 0] + pairs.so_far(pairs.running(counted))
        recent += pairs.recent()
        new = counted & (counts == 0)
        recent_total, total, kinds = trunk.of_contexts(forks)
        total += tally.totals(first, stop) + contexts.so_far(contexts.running(counted))
        recent_total += contexts.recent()
        kinds += stop - first + contexts.so_far(contexts.running(new))
        totals = (total[:, None], recent_total[:, None], kinds[:, None])
        of_truth.append(Evidence(counts[:, None], recent[:, None], *totals))

        if len(rows_at):
            counts = tally.look_up(keys[rows_at], stretch, rows=True).counts
            counts, recent = trunk.by_symbol(_Forks._make(values[rows_at] for values in forks), counts)
            counts, own_recent = by_symbol(pairs, counted, counts, own[rows_at], rows_at, mask)
            in_rows.append(Evidence(counts, recent + own_recent, *(values[rows_at] for values in totals)))
        on_trunk, counted = trunk.new, new
    return of_truth[::-1], in_rows[::-1]


class _TrunkLevel:
    """What the trunks have added, by any fork, to the counts of one reach."""

    def __init__(self, tally: Tally, keys: Keys, stretch: Stretch, counted: Flags) -> None:
        self._mask, self._counted = stretch.mask, counted
        self._pairs = Timeline(keys + stretch.salt, stretch.mask)
        self._contexts = Timeline((keys + stretch.salt) & ~stretch.mask, np.uint64(0))
        earlier = tally.counts_of(keys.take(self._pairs.firsts))
        self.new = counted & (self._pairs.so_far(self._pairs.running(counted), earlier) == 0)

    def of_symbols(self, forks: _Forks) -> list[Amounts]:
        """The recent count of each true symbol, and its count."""
        return _members(self._pairs, forks, self._counted)

    def of_contexts(self, forks: _Forks) -> list[Amounts]:
        """The recent total of each context, its total, and its new kinds."""
        return _members(
            self._contexts, forks._replace(keys=forks.keys & ~self._mask), self._counted, self.new
        )

    def by_symbol(self, forks: _Forks, counts: Amounts) -> tuple[Amounts, Amounts]:
        keys, times, recent_from = forks
        return by_symbol(self._pairs, self._counted, counts, keys, times, self._mask, recent_from)


def _members(timeline: Timeline, forks: _Forks, *flags: Flags) -> list[Amounts]:
    """How many members of each key's group are recent at its fork, and how many before it have each flag."""
    groups = timeline.distinct.searchsorted(forks.keys)
    found = np.flatnonzero(timeline.distinct.take(groups, mode="clip") == forks.keys)
    groups = groups.take(found)
    now = timeline.members_before(groups, forks.times.take(found))
    amounts = np.zeros((1 + len(flags), len(forks.keys)), np.int64)
    amounts[0, found] = now - timeline.members_before(groups, forks.recent_from.take(found))
    for row, below in zip(amounts[1:], map(timeline.running, flags), strict=True):
        row[found] = below.take(now) - below.take(timeline.starts.take(groups))
    return list(amounts)


def _tail(context: str, reaches: Chain) -> str:
    """As much of a context as the next symbol's keys, and the length of its word so far, depend on."""
    symbols = max((reach.symbols for reach in reaches if reach.words is None), default=0)
    words = max(reach.words or 0 for reach in reaches)
    last = context[-LONGEST_CONTEXT:]
    older = last.rsplit(SPACE, words + 1)
    return last[max(0, min(len(last) - symbols, len(older[0]) if len(older) > words + 1 else 0)) :]
