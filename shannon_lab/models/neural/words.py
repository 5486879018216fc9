"""A neural model's words (Pimentel and Meister 2024; Oh and Schuler 2024)."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from shannon_lab.models.contexts import has_word_breaks
from shannon_lab.models.neural.network import Network
from shannon_lab.models.neural.spellings import Spellings, Tokens
from shannon_lab.models.neural.tree import Node
from shannon_lab.models.neural.word_sums import Candidate, WordSums
from shannon_lab.models.neural.word_tree import WordTree
from shannon_lab.models.word_scorer import LONGEST_DRAW, Bits, Phrase, TrueWords, parted, space_follows
from shannon_lab.progress import Track
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE

_TOGETHER = 256
"""Candidates or draws. More would make every pass attend to a larger tree."""
_MOST_NEW_TOKENS = 1024


class _Question(NamedTuple):
    context: str
    spaced: bool
    words: list[list[Tokens]]


class _Draw(NamedTuple):
    phrases: list[Phrase]
    """The list that it goes into, at `place`."""
    place: int
    rng: np.random.Generator
    spaced: bool
    node: Node
    tokens: Tokens = ()


class NeuralWords:
    """The sums take in only token paths that a draw would read as the same words, so they never exceed its chance."""

    def __init__(self, network: Network, alphabet: Alphabet) -> None:
        vocabulary = network.vocabulary
        self._network = network
        self._alphabet = alphabet
        self.spellings = Spellings(vocabulary, alphabet)
        # Where a token ends with the space, and does not begin with it, words need no correction.
        self._corrects = vocabulary.decode(vocabulary.encode_continuation(" a")).startswith(b" ")
        self._spaces = np.array([vocabulary.written.get(t, b"")[:1] == b" " for t in range(vocabulary.size)])

    def bits(
        self, contexts: Sequence[str], candidates: Sequence[Sequence[Phrase]], track: Track
    ) -> list[Bits]:
        order = sorted(range(len(contexts)), key=contexts.__getitem__)
        asked = [(contexts[number], phrase) for number in order for phrase in candidates[number]]

        def question(number: int) -> _Question:
            context, (first, *later) = asked[number]
            spaced = space_follows(context)
            words = [self.spellings.of_folded(first, context, SPACE * spaced)]
            return _Question(context, spaced, [*words, *map(self.spellings.of_later_word, later)])

        found = parted(self._bits(question, len(asked), track), [len(candidates[number]) for number in order])
        return [found[place] for place in np.argsort(order)]

    def true_bits(self, texts: Sequence[TrueWords], track: Track) -> list[Bits]:
        order = sorted(range(len(texts)), key=lambda number: texts[number].words.original)
        asked = [(texts[number].words, at) for number in order for at in texts[number].positions]

        def question(number: int) -> _Question:
            words, at = asked[number]
            context = words.printed_before(0, at)
            printed = words.original[len(context) : words.origin[at + 1] if at + 1 < len(words) else None]
            spaced = context[-1:].isspace()
            return _Question(context, spaced, [self.spellings.of_printed(printed, context, SPACE * spaced)])

        lengths = [len(texts[number].positions) for number in order]
        found = parted(self._bits(question, len(asked), track), lengths)
        return [found[place] for place in np.argsort(order)]

    def draws(
        self,
        contexts: Sequence[str],
        count: int,
        words: int,
        rngs: Sequence[np.random.Generator],
        track: Track,
    ) -> list[list[Phrase]]:
        tree, drawn = WordTree(self._network), [[Phrase()] * count for _ in contexts]
        going: list[_Draw] = []
        for number in track(sorted(range(len(contexts)), key=contexts.__getitem__), "Drawing words"):
            node, spaced = tree.after(contexts[number]), self._corrects and space_follows(contexts[number])
            for place, rng in enumerate(rngs[number].spawn(count)):
                going.append(_Draw(drawn[number], place, rng, spaced, node))
                if len(going) >= _TOGETHER or tree.size >= _MOST_NEW_TOKENS:
                    self._finish(tree, going, words)
                    going = []
        self._finish(tree, going, words)
        return drawn

    def _finish(self, tree: WordTree, going: list[_Draw], words: int) -> None:
        while going:
            going = [draw for draw in self._step(tree, going) if not self._is_done(draw, words)]
        tree.prune()

    def _step(self, tree: WordTree, going: list[_Draw]) -> Iterator[_Draw]:
        """Each draw with one more token."""
        waiting: dict[Node, list[_Draw]] = {}
        for draw in going:
            waiting.setdefault(draw.node, []).append(draw)
        for nodes, chances in tree.chances(list(waiting)):
            for node, row in zip(nodes, chances.cpu().numpy(), strict=True):
                kinds = {draw.spaced for draw in waiting[node]}
                sums = {
                    spaced: np.cumsum(row * self._spaces if spaced else row, dtype=float) for spaced in kinds
                }
                for draw in waiting[node]:
                    below = sums[draw.spaced]
                    token = int(below.searchsorted(draw.rng.random() * below[-1], side="right"))
                    yield draw._replace(
                        spaced=False, node=tree.extended(node, [token]), tokens=(*draw.tokens, token)
                    )

    def _is_done(self, draw: _Draw, words: int) -> bool:
        ended = self.spellings.ended_words(draw.tokens)
        if len(draw.tokens) > LONGEST_DRAW * words:  # It writes figures, say, or another script.
            ended += [self._alphabet.characters.strip()[0]] * words
        draw.phrases[draw.place] = tuple(word[:LONGEST_DRAW].rstrip() for word in ended[:words])
        return len(ended) >= words

    def _bits(self, question: Callable[[int], _Question], count: int, track: Track) -> Bits:
        """Questions are made one by one, since each holds all the text before its word."""
        classes = np.stack((self.spellings.endings, self._spaces))
        as_tensor = torch.tensor(classes, dtype=torch.float32, device=self._network.device)
        ends = self._corrects and has_word_breaks(self._alphabet)
        tree, chances, group = WordTree(self._network), [], []
        last, node = None, None
        for number in track(range(count), "Scoring words"):
            context, spaced, words = question(number)
            if node is None or context is not last:
                last, node = context, tree.after(context)
            group.append(Candidate(node, spaced and self._corrects, words, ends))
            if len(group) >= _TOGETHER or tree.size >= _MOST_NEW_TOKENS or number == count - 1:
                chances += WordSums(tree, group, as_tensor).chances()
                tree.prune()
                group = []
        with np.errstate(divide="ignore"):
            return np.asarray(np.maximum(-np.log2(chances), 0.0))
