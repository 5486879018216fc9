"""The probabilities of candidate words: sums over their spellings, each with its ending."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch

from shannon_lab.models.neural.spellings import Tokens
from shannon_lab.models.neural.tree import Node
from shannon_lab.models.neural.word_tree import WordTree

_NEGLIGIBLE = 6e-4
"""Spellings are left out if together they can hold no more than this share of a word: under 0.001 bits."""
_NEGLIGIBLE_IN_PHRASE = 1e-3
_MOST_READINGS = 4
"""Of the earlier words of a phrase, so many spellings go on."""
_ENDING, _SPACE = 0, 1


class _Path(NamedTuple):
    chance: float
    """Of the tokens so far, and so an upper bound on that of the whole spelling."""
    node: Node
    rest: Tokens = ()


@dataclass
class Candidate:
    context: Node
    after_space: bool
    """Whether a space is known to come first, so that its chance is divided out."""
    words: Sequence[Sequence[Tokens]]
    """The spellings of each word, the likeliest first."""
    ends: bool = True
    """Whether the next token must end the last word."""
    unfinished: list[_Path] = field(default_factory=list)
    finished: list[_Path] = field(default_factory=list)


class WordSums:
    """Sums for some candidates, which share the passes of the network."""

    def __init__(self, tree: WordTree, candidates: Sequence[Candidate], classes: Any) -> None:
        """`classes` has two rows: whether each token ends a word, and whether it begins with a space."""
        self._tree = tree
        self._candidates = candidates
        self._classes = classes
        tokens = {token for c in candidates for word in c.words for spelling in word for token in spelling}
        self._tokens = torch.tensor(list(tokens), dtype=torch.long, device=classes.device)
        self._column = {token: column for column, token in enumerate(tokens, 2)}
        self._rows: dict[Node, Any] = {}

    def chances(self) -> list[float]:
        for candidate in self._candidates:
            candidate.finished = [_Path(1.0, candidate.context)]
        for number in range(max(len(candidate.words) for candidate in self._candidates)):
            self._spell(
                [candidate for candidate in self._candidates if number < len(candidate.words)], number
            )
        return [
            sum(path.chance for path in c.finished)
            / (self._rows[c.context].item(_SPACE) if c.after_space else 1)
            for c in self._candidates
        ]

    def _spell(self, candidates: list[Candidate], number: int) -> None:
        """Take each candidate through one more word: first its likeliest spelling, then those that may matter."""
        wanted = []
        for candidate in candidates:
            before = sorted(candidate.finished, key=lambda path: -path.chance)[:_MOST_READINGS]
            before = [path for path in before if path.chance >= before[0].chance * _NEGLIGIBLE_IN_PHRASE]
            candidate.unfinished = [
                path._replace(rest=rest) for path in before for rest in candidate.words[number]
            ]
            candidate.finished = []
            wanted.append(candidate.context)
            for _, node, rest in candidate.unfinished[:1]:
                wanted += [self._tree.extended(node, rest[:length]) for length in range(len(rest) + 1)]
        while wanted:
            self._score(wanted)
            wanted = [node for candidate in candidates for node in self._advance(candidate, number)]

    def _advance(self, candidate: Candidate, number: int) -> list[Node]:
        """Follow its paths as far as nodes are scored, and return the nodes that it still needs."""
        ends = candidate.ends and number == len(candidate.words) - 1
        waiting = []
        for chance, node, rest in candidate.unfinished:
            while rest and node in self._rows:
                chance *= self._rows[node].item(self._column[rest[0]])
                node, rest = self._tree.extended(node, rest[:1]), rest[1:]
            if rest or (ends and node not in self._rows):
                waiting.append(_Path(chance, node, rest))
            else:
                candidate.finished.append(
                    _Path(chance * (self._rows[node].item(_ENDING) if ends else 1), node)
                )
        waiting.sort(key=lambda path: -path.chance)
        spare = _NEGLIGIBLE * sum(path.chance for path in candidate.finished)
        needed = len(waiting)
        while needed and (spare := spare - waiting[needed - 1].chance) >= 0:
            needed -= 1
        candidate.unfinished = waiting
        return [path.node for path in waiting[:needed]]

    def _score(self, nodes: list[Node]) -> None:
        for some, chances in self._tree.chances([n for n in dict.fromkeys(nodes) if n not in self._rows]):
            rows = torch.cat(
                (torch.stack([chances @ kind for kind in self._classes], 1), chances[:, self._tokens]), dim=1
            ).clamp(min=1e-37)
            self._rows.update(zip(some, rows.cpu().numpy(), strict=True))
