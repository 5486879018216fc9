"""The sum over token paths that fold to the symbols so far (after Vieira et al. 2024).

A path is *open* when the network has scored its next token: it then stands for every token that fits the symbols
read since. Where such a token ends, a longer path begins. That one *waits*, with the count model predicting on its
behalf, until it holds enough of the mass to be worth a pass of the network.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.neural.folded_tokens import Speller
from shannon_lab.models.neural.network import Network
from shannon_lab.models.neural.paths import OpenPath, WaitingPath
from shannon_lab.models.neural.tree import Node
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE


class Effort(NamedTuple):
    """How closely the beam follows the full sum. Shares are of the mass of all paths."""

    plain_share: float = 0.15
    """A path that ends in a plain token is opened when it holds this much. Such tokens are mostly scored already."""
    marked_share: float = 0.3
    """Other paths, which end in a capital, a mark or part of a character, wait until together they hold this."""
    opening_share: float = 0.04
    """The network must then run, and every path that holds this much is opened."""
    width: int = 8
    """The most paths opened in one pass."""
    passes: int = 4
    """The most passes for one symbol."""
    least_share: float = 1e-5
    """A path with less is dropped."""
    merges: bool = True
    """Whether paths that agree in their last two tokens go on as one, with the weight of both."""
    tokens_ahead: int = 6
    """The most tokens scored ahead of need."""


def effort_for(alphabet: Alphabet) -> Effort:
    """Where words are not single tokens, paths part at nearly every symbol, and waiting for a pass costs more."""
    if SPACE in alphabet and sum(map(str.isascii, alphabet.symbols)) > len(alphabet) / 2:
        return Effort()
    return Effort(plain_share=0.05, marked_share=0.08, opening_share=0.005, width=12, tokens_ahead=0)


_MOST_WAITING = 100
_MOST_ENDINGS = 64
_LONGEST_WAIT = 24
_FAR_BEHIND = 3
_LOST_SHARE = 0.9
_THIN_SHARE = 0.6
"""When waiting paths hold this much in all, the heaviest are opened, however light."""
_FLOOR = 1e-6
"""The count model's share when no path has been dropped."""


class Beam:
    """Reads one text, a symbol at a time: `predict` for each, then `read`."""

    def __init__(
        self,
        network: Network,
        speller: Speller,
        effort: Effort,
        lead_in: list[int],
        owed: bytes,
        likely: Callable[[int, int], list[int]],
    ) -> None:
        """The text follows the tokens `lead_in`, and as printed it begins with `owed`.

        `likely` guesses the tokens after a token at a position. It is for the cache, and changes no result.
        """
        self._likely = likely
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
        root = Node(self._vocabulary.start).extended(lead_in)
        self._open: list[OpenPath] = []
        self._anchor = WaitingPath(root, b"", owed, 0, 1.0)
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
        behind = sum(path.mass for path in self._waiting if position - path.position >= _FAR_BEHIND)
        if (lost := 1 - self._total() + behind) > _LOST_SHARE:
            self._recover(lost)

    def _recover(self, weight: float) -> None:
        """The likely paths were dropped, or are too many to catch up. Add the tokenizer's own, from the anchor."""
        last = self._anchor.node
        tokens = self._vocabulary.encode_continuation("".join(self._text[self._anchor.position :]))
        node = Node(last.token, last.parent, last.depth).extended(tokens)
        self._waiting.append(WaitingPath(node, b"", b"", len(self._text), weight))

    def _follows_space(self, position: int) -> bool:
        return SPACE in self._index and (self._text[position - 1] if position else self._before) == SPACE

    def _symbols_for(self, path: WaitingPath, position: int) -> NDArray[np.intp] | None:
        """The symbols that a path's unfinished character can become, if that narrows them down."""
        return self._speller.symbols_begun_by.get(path.unfinished) if path.position == position else None

    def _guess(self, path: WaitingPath, position: int) -> float:
        """The count model's chance, on a waiting path's behalf, of a symbol that has been read."""
        counts, number = self._counts[position], self._index[self._text[position]]
        if (symbols := self._symbols_for(path, position)) is None:
            return float(counts[number])
        return float(counts[number] / counts[symbols].sum()) if number in symbols else 0.0

    def _masses_of(self, path: OpenPath) -> NDArray[np.float64]:
        fork = path.table.fork(path.prefix)
        masses = np.zeros(len(self._index))
        if len(fork.symbols):
            masses[fork.symbols] = np.add.reduceat(path.chances[fork.ended : fork.stop], fork.runs)
        if self._follows_space(len(self._text)):
            masses[self._index[SPACE]] = 0  # Those tokens belong to its twin, whose prefix is the space.
        return masses * path.weight

    def _mass_of(self, path: OpenPath) -> float:
        return float(self._masses_of(path).sum())

    def _total(self) -> float:
        return self._dropped + sum(w.mass for w in self._waiting) + sum(map(self._mass_of, self._open))

    def _open_heaviest(self) -> bool:
        """Open the paths that are worth it, and say whether there were any."""
        self._merge()
        if not (chosen := self._worth_opening()):
            return False
        self._waiting = [path for path in self._waiting if path not in chosen]
        self._anchor = next((path for path in chosen if not path.unfinished), self._anchor)
        rows = self._tree.chances(
            [path.node for path in chosen],
            [path.node for path in self._open] + [path.node for path in (*self._waiting, self._anchor)],
            lambda: self._likely(chosen[0].node.token, chosen[0].position)[: self._effort.tokens_ahead],
        )
        for path, chances in zip(chosen, rows, strict=True):
            self._start(path, chances)
        return True

    def _worth_opening(self) -> list[WaitingPath]:
        effort, total = self._effort, self._total()
        heaviest = [
            path for path in self._waiting[: effort.width] if path.mass > effort.opening_share * total
        ]
        marked = [path for path in heaviest if not self._speller.is_plain(path.node.token)]
        if sum(path.mass for path in marked) > effort.marked_share * total:
            return heaviest
        if plain := [
            path for path in heaviest if path not in marked and path.mass > effort.plain_share * total
        ]:
            return plain
        spread_thin = sum(path.mass for path in self._waiting) > _THIN_SHARE * total
        return self._waiting[: effort.width] if spread_thin else []

    def _merge(self) -> None:
        """Join waiting paths that end alike, and put the heaviest first."""
        kept: dict[object, WaitingPath] = {}
        for path in sorted(self._waiting, key=lambda path: -path.mass):
            heavier = kept.setdefault(path.ending if self._effort.merges else path, path)
            if heavier is not path:
                heavier.weight += path.weight
        ranked = sorted(kept.values(), key=lambda path: -path.mass)
        self._waiting = ranked[:_MOST_WAITING]
        self._dropped += sum(path.mass for path in ranked[_MOST_WAITING:])

    def _start(self, waiting: WaitingPath, chances: NDArray[np.float32]) -> None:
        if waiting.owed:
            chances = chances * self._vocabulary.agreeing_with(waiting.owed)
        table = self._speller.table(waiting.unfinished)
        chances = chances[table.tokens]
        # After a space, a token's own leading space folds into that one.
        for prefix in ("", SPACE) if self._follows_space(waiting.position) else ("",):
            path = OpenPath(waiting.node, table, chances, waiting.owed, waiting.weight, prefix)
            self._end_tokens(path, waiting.position)
            self._follow(path, waiting.position)

    def _follow(self, path: OpenPath, start: int) -> None:
        """Take a path through the symbols from `start` on, and keep it open if any token is left."""
        for position, symbol in enumerate(self._text[start:], start + 1):
            path.prefix += symbol
            self._end_tokens(path, position)
        fork = path.table.fork(path.prefix)
        if fork.ended < fork.stop:
            self._open.append(path)

    def _end_tokens(self, path: OpenPath, position: int) -> None:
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
            waiting = WaitingPath(
                self._tree.child(path.node, token), path.table.unfinished[row], owed, position, weight
            )
            waiting.guessed = math.prod(self._guess(waiting, since) for since in range(position, now))
            self._waiting.append(waiting)
