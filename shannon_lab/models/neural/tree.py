"""Many token paths on one key-value cache, so that a pass of the network extends them all."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import Cache, DynamicLayer

from shannon_lab.models.neural.local_attention import local_window, mask_argument

_CHUNK = 256
"""The most tokens in one pass."""
_SPARE_SLOTS = 128
"""How many slots abandoned paths may take before they are cleared out."""


@dataclass(eq=False, slots=True)
class Node:
    """A token and, through its parents, the path that led to it."""

    token: int
    parent: "Node | None" = None
    depth: int = 0
    slot: int = -1
    """Its place in the cache, if it has one."""

    def extended(self, tokens: Iterable[int]) -> "Node":
        node = self
        for token in tokens:
            node = Node(token, node, node.depth + 1)
        return node

    def last_tokens(self, count: int) -> list[int]:
        tokens, node = [self.token], self
        while len(tokens) < count and node.parent:
            node = node.parent
            tokens.append(node.token)
        return tokens[::-1]


class Tree:
    """Runs each path from its start. That is slow, but right for any architecture."""

    def __init__(self, module: Any, window: int) -> None:
        self._module = module
        self._window = window

    def child(self, parent: Node, token: int) -> Node:
        return Node(token, parent, parent.depth + 1)

    def chances(
        self, nodes: list[Node], live: Iterable[Node] = (), likely: Callable[[], list[int]] = list
    ) -> NDArray[np.float32]:
        """The distribution of the token after each of `nodes`.

        Two hints save time and change no result: `live` are the other nodes that may yet be extended or asked for,
        and `likely` gives the tokens that will probably follow the first node.
        """
        with torch.inference_mode():
            logits = torch.stack(self._logits(nodes, live, likely))
            return np.asarray(logits.float().softmax(-1).cpu().numpy())

    def _logits(self, nodes: list[Node], live: Iterable[Node], likely: Callable[[], list[int]]) -> list[Any]:
        paths = (self._row(node.last_tokens(self._window)) for node in nodes)
        return [self._module(input_ids=path, use_cache=False).logits[0, -1].clone() for path in paths]

    def logits_after(self, nodes: Sequence[Node]) -> Iterator[tuple[list[Node], Any]]:
        """The logits after nodes that fit the window, some nodes at a time and in any order."""
        for node in nodes:
            yield [node], self._logits([node], (), list)[0][None]

    def keep_path(self, node: Node) -> None:
        """Say that no nodes will be needed again but this one and those before it."""

    def _row(self, numbers: list[int]) -> Any:
        return torch.tensor([numbers], device=self._module.device)


class CachedTree(Tree):
    """Gives each node a slot in one cache, and lets it attend to the slots of its own path only."""

    def __init__(self, module: Any, window: int, cache_argument: str) -> None:
        super().__init__(module, window)
        self._cache_argument = cache_argument
        self._local_window = local_window(module)
        self._cache = Cache(layer_class_to_replicate=_GrowingLayer)
        self._slots: list[Node] = []
        self._sees = np.zeros((0, 0), np.bool_)
        self._foreseen: dict[tuple[Node, int], Node] = {}
        self._scored: dict[Node, Any] = {}
        self._most_slots = _SPARE_SLOTS
        self._forgotten = 0
        """How many tokens have slid out of the window."""

    def child(self, parent: Node, token: int) -> Node:
        return self._foreseen.get((parent, token)) or super().child(parent, token)

    def _logits(self, nodes: list[Node], live: Iterable[Node], likely: Callable[[], list[int]]) -> list[Any]:
        if any(node not in self._scored for node in nodes):
            self._make_room(nodes, live)
            # In 16 bits, rounding depends visibly on what else is in a pass, and so would depend on unseen text.
            foreseen = self._foresee(nodes[0], likely()) if self._module.dtype == torch.float32 else []
            self._score([node for node in dict.fromkeys(nodes + foreseen) if node not in self._scored])
        return [self._scored.pop(node) for node in nodes]

    def _make_room(self, nodes: list[Node], live: Iterable[Node]) -> None:
        deepest = max(node.depth for node in nodes)
        if deepest - self._forgotten >= self._window:
            # Every cached key depends on the tokens that must go, so those that stay are read afresh.
            self._forgotten = deepest - (self._window // 2 if self._slots else self._window * 3 // 4)
            self._keep([])
        elif len(self._slots) > self._most_slots:
            # A node that is scored ahead of need loses its slot with its scores.
            needed = (
                node.parent if node in self._scored or node.slot < 0 else node for node in (*nodes, *live)
            )
            self._keep([node.slot for node in needed if node and node.slot >= 0])

    def _keep(self, leaves: list[int]) -> None:
        """Clear the cache of all but the paths to these slots."""
        kept = np.flatnonzero(self._sees[leaves].any(axis=0))
        self._sees = self._sees[np.ix_(kept, kept)]
        for layer in self._cache.layers:
            layer.keep(torch.from_numpy(kept))
        for node in self._slots:
            node.slot = -1
        self._slots = [self._slots[slot] for slot in kept]
        for slot, node in enumerate(self._slots):
            node.slot = slot
        self._most_slots = len(kept) + _SPARE_SLOTS
        self._foreseen.clear()
        self._scored.clear()

    def _foresee(self, node: Node, tokens: list[int]) -> list[Node]:
        nodes = []
        for token in tokens[: self._forgotten + self._window - node.depth - 1]:
            node = self._foreseen.setdefault((node, token), self.child(node, token))
            nodes.append(node)
        return nodes

    def _score(self, nodes: list[Node]) -> None:
        before = len(self._slots)
        for some, logits in self.logits_after(nodes):
            self._scored.update(zip(some, logits, strict=True))
        self._most_slots += len(self._slots) - before - len(nodes)

    def logits_after(self, nodes: Sequence[Node]) -> Iterator[tuple[list[Node], Any]]:
        wanted, unread = set(nodes), dict[Node, None]()
        for node in sorted(nodes, key=lambda node: node.depth):
            path = [node]
            while (parent := path[-1].parent) and parent.slot < 0 and parent.depth >= self._forgotten:
                if parent in unread:
                    break
                path.append(parent)
            unread.update(dict.fromkeys(reversed(path)))
        order = list(unread)
        size = math.ceil(len(order) / math.ceil(len(order) / _CHUNK)) if order else 1
        for start in range(0, len(order), size):
            some = order[start : start + size]
            places = [place for place, node in enumerate(some) if node in wanted]
            logits = self._pass(some, places or [0])
            if places:
                yield [some[place] for place in places], logits

    def keep_path(self, node: Node) -> None:
        self._keep([node.slot] if node.slot >= 0 else [])

    def _pass(self, nodes: list[Node], wanted: list[int]) -> Any:
        """Give the nodes slots, parents first, and return the logits after those at the places `wanted`."""
        first, stop = len(self._slots), len(self._slots) + len(nodes)
        if stop > len(self._sees):
            self._sees = np.pad(self._sees, (0, stop + _CHUNK - len(self._sees)))
        for slot, node in enumerate(nodes, first):
            if node.parent and node.parent.slot >= 0:
                self._sees[slot] = self._sees[node.parent.slot]
            self._sees[slot, slot] = True
            node.slot = slot
        self._slots += nodes
        positions = [min(max(0, node.depth - self._forgotten), self._window - 1) for node in nodes]
        logits = self._module(
            input_ids=self._row([node.token for node in nodes]),
            position_ids=self._row(positions),
            attention_mask=self._masks(self._sees[first:stop, :stop]),
            use_cache=True,
            logits_to_keep=self._row(wanted)[0],
            **{self._cache_argument: self._cache},
        ).logits[0]
        return logits if len(logits) == len(wanted) else logits[wanted]

    def _masks(self, sees: NDArray[np.bool_]) -> Any:
        """For the newest slots."""
        module = self._module

        def additive(seen: NDArray[np.bool_]) -> Any:
            hidden = torch.from_numpy(~seen).to(module.device)
            return (hidden.to(module.dtype) * torch.finfo(module.dtype).min)[None, None]

        if self._local_window is None:
            return additive(sees)
        depths = np.array([node.depth for node in self._slots])
        near = depths[-len(sees) :, None] - depths < self._local_window
        return mask_argument(module, additive(sees), additive(sees & near))


class _GrowingLayer(DynamicLayer):  # type: ignore[misc]
    """Writes into spare room, where the library's layer copies all that it holds on every pass."""

    def update(self, keys: Any, values: Any, *_args: Any, **_kwargs: Any) -> tuple[Any, Any]:
        first, count = self.get_seq_length(), keys.shape[-2]
        if not self.is_initialized:
            self.lazy_initialization(keys, values)
            self._rooms = [keys[..., :0, :], values[..., :0, :]]
        if first + count > self._rooms[0].shape[-2]:
            more = (0, 0, 0, count + _CHUNK)
            self._rooms = [torch.nn.functional.pad(room[..., :first, :], more) for room in self._rooms]
        for room, new in zip(self._rooms, (keys, values), strict=True):
            room.narrow(-2, first, count).copy_(new)
        return self._hold(first + count)

    def keep(self, slots: Any) -> None:
        for room in self._rooms:
            room[..., : len(slots), :] = room[..., slots, :]
        self._hold(len(slots))

    def _hold(self, count: int) -> tuple[Any, Any]:
        self.keys, self.values = (room.narrow(-2, 0, count) for room in self._rooms)
        return self.keys, self.values
