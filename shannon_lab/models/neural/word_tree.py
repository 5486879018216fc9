"""Contexts and the words after them as one tree of tokens, so that nothing is read twice."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch

from shannon_lab.models.neural.network import Network
from shannon_lab.models.neural.tree import Node

_ROOM_FOR_WORD = 24
_LAST_WORD = re.compile(r"\s+\S+\Z")
_SPACES = re.compile(r"\s+")


class WordTree:
    """Contexts are best given in sorted order: each goes on from what the last has left."""

    def __init__(self, network: Network) -> None:
        self._vocabulary = network.vocabulary
        self._tree = network.new_tree()
        self._longest = network.window - min(_ROOM_FOR_WORD, network.window // 4)
        self._root = self._last = Node(self._vocabulary.start)
        self._children: dict[tuple[Node, int], Node] = {}
        self._head = ""
        self._head_tokens: list[int] = []
        self.size = 0
        """How many nodes have been added since it was pruned."""

    def after(self, context: str) -> Node:
        """The node at the end of a context's last word or mark."""
        tokens = self._tokens(context.rstrip())
        # The window moves in long steps, so that neighbouring contexts share their beginning.
        step = self._longest * 3 // 4
        self._last = self.extended(
            self._root, tokens[max(0, -((self._longest - len(tokens)) // step)) * step :]
        )
        return self._last

    def extended(self, node: Node, tokens: Iterable[int]) -> Node:
        for token in tokens:
            if (child := self._children.get((node, token))) is None:
                child = self._children[node, token] = Node(token, node, node.depth + 1)
                self.size += 1
            node = child
        return node

    def chances(self, nodes: Sequence[Node]) -> Iterator[tuple[list[Node], Any]]:
        """The distribution of the token after each node, some nodes at a time."""
        with torch.inference_mode():
            for some, logits in self._tree.logits_after(nodes):
                logits = logits.float()
                yield some, torch.softmax(logits, -1, out=logits)

    def prune(self) -> None:
        """Forget all but the last context."""
        node, self._children, self.size = self._last, {}, 0
        with torch.inference_mode():
            self._tree.keep_path(node)
        while node.parent:
            self._children[node.parent, node.token] = node
            node = node.parent

    def _tokens(self, context: str) -> list[int]:
        """A word's tokens do not depend on other words, so only the new end of a context is tokenised."""
        if not (context.startswith(self._head) and context[len(self._head) :][:1].isspace()):
            self._head, self._head_tokens = "", []
        last = _LAST_WORD.search(context, max(len(self._head), len(context) - 200))
        if last and context[len(self._head) : last.start()].strip():
            head = context[: last.start()].rstrip()
            self._head_tokens += self._encode(head[len(self._head) :])
            self._head = head
        return self._head_tokens + self._encode(context[len(self._head) :])

    def _encode(self, text: str) -> list[int]:
        """Line ends are layout, which a model would take for meaning."""
        text = _SPACES.sub(" ", text).encode(errors="replace").decode()
        return (
            self._vocabulary.encode_continuation(text)
            if self._head
            else self._vocabulary.encode(text.lstrip())
        )
