"""Models that work on many positions at once, and take a long text a block at a time."""

from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from shannon_lab.models.contexts import Codes
from shannon_lab.models.protocol import Cases, Model, Probabilities
from shannon_lab.progress import Track, untracked

BLOCK_CELLS = 2_000_000
_WORTH_A_THREAD = 50_000
_First = TypeVar("_First")
_Second = TypeVar("_Second")


class BlockModel(Model):
    """A subclass writes only `shares`, which serves both `predict` and, for long texts, `probabilities`."""

    block_sizes = (200_000, 200_000)
    """The fewest and the most symbols to score at once."""

    @abstractmethod
    def shares(self, text: str, start: int, stop: int, *, rows: bool) -> Probabilities:
        """For each of these positions, a column for every symbol or, without `rows`, for the true one alone."""

    def shares_each(self, cases: Cases, *, rows: bool) -> Probabilities:
        """The shares of each text in turn. A subclass overrides this to do them together."""
        if rows:
            return np.concatenate([self.predict(*case) for case in cases])
        return np.concatenate([self.probabilities(*case) for case in cases])[:, None]

    def predict_each(self, cases: Cases) -> Probabilities:
        return self.shares_each(cases, rows=True)

    def probabilities_each(self, cases: Cases) -> Probabilities:
        return self.shares_each(cases, rows=False)[:, 0]

    def predict(self, context: str, text: str) -> Probabilities:
        whole, size = context + text, len(self.alphabet)
        parts = blocks(len(context), len(whole), 1 + BLOCK_CELLS // size)
        return np.concatenate([np.empty((0, size)), *(self.shares(whole, *p, rows=True) for p in parts)])

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        whole, found = context + text, np.empty(len(text))
        for start, stop in track(blocks(len(context), len(whole), *self.block_sizes), "Scoring"):
            shares = self.shares(whole, start, stop, rows=False)
            found[start - len(context) : stop - len(context)] = shares[:, 0]
        return found


def blocks(start: int, stop: int, smallest: int, largest: int = 0) -> list[tuple[int, int]]:
    """Cut a range into blocks. Later ones grow towards `largest`, for work that costs more the more came before."""
    edges = [start]
    while edges[-1] < stop:
        edges.append(min(stop, edges[-1] + max(smallest, min(edges[-1] // 4, largest))))
    return list(pairwise(edges))


def both(first: Callable[[], _First], second: Callable[[], _Second], symbols: int) -> tuple[_First, _Second]:
    """Run two jobs, on two threads if there are enough `symbols`. numpy releases the interpreter lock."""
    if symbols < _WORTH_A_THREAD:
        return first(), second()
    with ThreadPoolExecutor(1) as helper:
        try:
            later = helper.submit(second)
        except RuntimeError:  # Under a limit on memory or processes, no thread may start.
            return first(), second()
        return first(), later.result()


def true_column(shares: Probabilities, truth: Codes) -> Probabilities:
    """The true symbols' entries of what `BlockModel.shares` gave, in either form."""
    return shares[:, 0] if shares.shape[1] == 1 else shares[np.arange(len(truth)), truth]
