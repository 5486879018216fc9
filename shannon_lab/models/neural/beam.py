"""The sum over token paths that fold to the symbols so far (after Vieira et al. 2024).

A path is *open* when the network has scored its next token: it then stands for every token that fits the symbols
read since. Where such a token ends, a longer path begins. That one *waits*, with the count model predicting on its
behalf, until it holds enough of the mass to be worth a pass of the network.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.neural.network import Network
from shannon_lab.models.neural.spelling import Speller, Table
from shannon_lab.models.neural.tree import Node
from shannon_lab.text.alphabet import SPACE


class Effort(NamedTuple):
    """How closely the beam follows the full sum. Shares are of the mass of all paths."""

    waiting_share: float = 0.1
    """The network runs when the waiting paths hold more than this."""
    opening_share: float = 0.005
    """It then opens those that hold more than this."""
    width: int = 8
    """The most paths opened in one pass."""
    passes: int = 4
    """The most passes for one symbol."""
    merged_after: int = 3
    """Paths that agree in this many last tokens go on as one, with the weight of both."""
    least_share: float = 1e-6
    """A path with less is dropped."""


_MOST_WAITING = 100
_MOST_ENDINGS = 64
_LONGEST_WAIT = 24
_FLOOR = 1e-6
"""The count model's share when no path has been dropped."""


@dataclass(slots=True)
class _Open:
    node: Node
    table: Table
    chances: NDArray[np.float32]
    """Of the next token, in the table's order."""
    owed: bytes
    """Printed text that the path has yet to match."""
    weight: float
    prefix: str
    """How much of the next token's spelling has been read."""


@dataclass(slots=True)
class _Waiting:
    node: Node
    unfinished: bytes
    owed: bytes
    position: int
    """Where in the text its last token ended."""
    weight: float
    guessed: float = 1.0
    """The count model's chance of the symbols read since."""

    @property
    def mass(self) -> float:
        return self.weight * self.guessed


class Beam:
    """Reads one text, a symbol at a time: `predict` for each, then `read`."""

    def __init__(
        self,
        network: Network,
        speller: Speller,
        effort: Effort,
        lead_in: list[int],
        owed: bytes,
    ) -> None:
        """The text follows the tokens `lead_in`, and as printed it begins with `owed`."""
        self._vocabulary = network.vocabulary
        self._tree = network.new_tree()
        self._speller = speller
        self._effort = effort
        self._counts: dict[int, NDArray[np.float64]] = {}
        """The count model's recent rows, by position."""
        self._index = speller.alphabet.index
        before = speller.fold(self._vocabulary.decode(lead_in[-8:]).decode(errors="ignore"))
        self._before = before[-1:] or SPACE
        self._text: list[str] = []
        root = Node(self._vocabulary.start, None).extended(lead_in)
        self._open: list[_Open] = []
        self._anchor = _Waiting(root, b"", owed, 0, 1.0)
        """The last likely path that ended on a whole character."""
        self._waiting = [self._anchor]
        self._dropped = 0.0
        self._masses = np.empty(0)

    def predict(self, counts: NDArray[np.float64]) -> NDArray[np.float64]:
        """The next symbol's distribution. `counts` is the count model's."""
        now = len(self._text)
        self._counts[now] = counts
        self._counts.pop(now - _LONGEST_WAIT - 1, None)
        for _ in range(self._effort.passes):
            if not self._open_heaviest():
                break
        masses = sum(map(self._masses_of, self._open), np.zeros(len(self._index)))
        unexplained = self._dropped
        for path in self._waiting:
            if (symbols := self._symbols_for(path, now)) is None:
                unexplained += path.mass
            else:
                masses[symbols] += path.mass * counts[symbols] / counts[symbols].sum()
        self._masses = masses + (unexplained + _FLOOR * masses.sum() or 1.0) * counts
        return np.asarray(self._masses / self._masses.sum())

    def read(self, symbol: str) -> None:
        position, total = len(self._text), float(self._masses[self._index[symbol]])
        self._text.append(symbol)
        for waiting in self._waiting:
            waiting.weight /= total
            waiting.guessed *= self._guess(waiting, position)
        self._dropped = 0.0
        paths, self._open = self._open, []
        for path in paths:
            path.weight /= total
            self._follow(path, position)
        least = self._effort.least_share
        self._open = [path for path in self._open if self._mass_of(path) > least]
        self._waiting = [w for w in self._waiting if w.mass > least and position - w.position < _LONGEST_WAIT]
        if (lost := 1 - self._total()) > 0.9:
            self._recover(lost)

    def _recover(self, weight: float) -> None:
        """The true path was dropped. Go on from the anchor with the tokenizer's own tokens."""
        last = self._anchor.node
        tokens = self._vocabulary.encode("".join(self._text[self._anchor.position :]))
        node = Node(last.token, last.parent, last.depth).extended(tokens)
        self._waiting.append(_Waiting(node, b"", b"", len(self._text), weight))

    def _follows_space(self, position: int) -> bool:
        return SPACE in self._index and (self._text[position - 1] if position else self._before) == SPACE

    def _symbols_for(self, path: _Waiting, position: int) -> NDArray[np.intp] | None:
        """The symbols that a path's unfinished character can become, if that narrows them down."""
        return self._speller.symbols_begun_by.get(path.unfinished) if path.position == position else None

    def _guess(self, path: _Waiting, position: int) -> float:
        """The count model's chance, on a waiting path's behalf, of a symbol that has been read."""
        counts, number = self._counts[position], self._index[self._text[position]]
        if (symbols := self._symbols_for(path, position)) is None:
            return float(counts[number])
        return float(counts[number] / counts[symbols].sum()) if number in symbols else 0.0

    def _masses_of(self, path: _Open) -> NDArray[np.float64]:
        fork = path.table.fork(path.prefix)
        masses = np.zeros(len(self._index))
        if len(fork.symbols):
            masses[fork.symbols] = np.add.reduceat(path.chances[fork.ended : fork.stop], fork.runs)
        if self._follows_space(len(self._text)):
            masses[self._index[SPACE]] = 0  # Those tokens belong to its twin, whose prefix is the space.
        return masses * path.weight

    def _mass_of(self, path: _Open) -> float:
        return float(self._masses_of(path).sum())

    def _total(self) -> float:
        return self._dropped + sum(w.mass for w in self._waiting) + sum(map(self._mass_of, self._open))

    def _open_heaviest(self) -> bool:
        """Run one pass of the network if it is worth it, and say whether it was."""
        effort, total = self._effort, self._total()
        self._merge()
        chosen = [w for w in self._waiting[: effort.width] if w.mass > effort.opening_share * total]
        if sum(path.mass for path in chosen) <= effort.waiting_share * total:
            return False
        if self._tree.is_crowded():
            self._tree.keep_only(
                [*(o.node for o in self._open), *(w.node.parent or w.node for w in self._waiting)]
            )
        del self._waiting[: len(chosen)]
        self._anchor = next((path for path in chosen if not path.unfinished), self._anchor)
        for path, chances in zip(chosen, self._tree.probabilities([w.node for w in chosen]), strict=True):
            self._start(path, chances)
        return True

    def _merge(self) -> None:
        """Join waiting paths that end alike, and put the heaviest first."""
        kept: dict[object, _Waiting] = {}
        for path in sorted(self._waiting, key=lambda path: -path.mass):
            tokens = tuple(node.token for node in path.node.path(self._effort.merged_after))
            heavier = kept.setdefault((path.position, path.unfinished, path.owed, tokens), path)
            if heavier is not path:
                heavier.weight += path.weight
        ranked = sorted(kept.values(), key=lambda path: -path.mass)
        self._waiting = ranked[:_MOST_WAITING]
        self._dropped += sum(path.mass for path in ranked[_MOST_WAITING:])

    def _start(self, waiting: _Waiting, chances: NDArray[np.float32]) -> None:
        if waiting.owed:
            chances = chances * self._vocabulary.agreeing_with(waiting.owed)
        table = self._speller.table(waiting.unfinished)
        chances = chances[table.tokens]
        # After a space, a token's own leading space folds into that one.
        for prefix in ("", SPACE) if self._follows_space(waiting.position) else ("",):
            path = _Open(waiting.node, table, chances, waiting.owed, waiting.weight, prefix)
            self._end_tokens(path, waiting.position)
            self._follow(path, waiting.position)

    def _follow(self, path: _Open, start: int) -> None:
        """Take a path through the symbols from `start` on, and keep it open if any token is left."""
        for position, symbol in enumerate(self._text[start:], start + 1):
            path.prefix += symbol
            self._end_tokens(path, position)
        fork = path.table.fork(path.prefix)
        if fork.ended < fork.stop:
            self._open.append(path)

    def _end_tokens(self, path: _Open, position: int) -> None:
        """Start a waiting path for each likely token that is spelled exactly as the path's prefix."""
        fork, now = path.table.fork(path.prefix), len(self._text)
        if fork.start == fork.ended:
            return
        weights = path.chances[fork.start : fork.ended].astype(np.float64) * path.weight
        likely = np.flatnonzero(weights > max(self._effort.least_share, weights.max() * 1e-3))
        likely = likely[np.argsort(-weights[likely])[:_MOST_ENDINGS]]
        if position == now:
            self._dropped += max(0.0, float(weights.sum() - weights[likely].sum()))
        for row, weight in zip((likely + fork.start).tolist(), weights[likely].tolist(), strict=True):
            token = int(path.table.tokens[row])
            owed = path.owed[len(self._vocabulary.written[token]) :]
            waiting = _Waiting(path.node.child(token), path.table.unfinished[row], owed, position, weight)
            waiting.guessed = math.prod(self._guess(waiting, since) for since in range(position, now))
            self._waiting.append(waiting)
