"""Many token paths on one key-value cache, so that a pass of the network extends them all."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import Cache, DynamicLayer

_CHUNK = 256
"""The most tokens in one pass."""
_SPARE_SLOTS = 128
"""How many slots abandoned paths may take before they are cleared out."""


@dataclass(eq=False, slots=True)
class Node:
    """A token and, through its parents, the path that led to it."""

    token: int
    parent: "Node | None"
    depth: int = 0
    slot: int = -1

    def child(self, token: int) -> "Node":
        return Node(token, self, self.depth + 1)

    def extended(self, tokens: list[int]) -> "Node":
        node = self
        for token in tokens:
            node = node.child(token)
        return node

    def path(self, length: int) -> list["Node"]:
        """The last `length` nodes of the path, earliest first."""
        nodes = [self]
        while len(nodes) < length and (parent := nodes[-1].parent):
            nodes.append(parent)
        return nodes[::-1]


class Tree:
    """Runs each path from its start. That is slow, but right for any architecture."""

    def __init__(self, module: Any, window: int) -> None:
        self._module = module
        self._window = window

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def probabilities(self, nodes: list[Node]) -> NDArray[np.float32]:
        """The distribution of the token after each node."""
        return np.asarray(self._logits(nodes).float().softmax(-1).cpu().numpy())

    def is_crowded(self) -> bool:
        return False

    def keep_only(self, nodes: list[Node]) -> None:
        """Forget the paths that lead to none of these nodes."""

    def _logits(self, nodes: list[Node]) -> Any:
        paths = (self._row([step.token for step in node.path(self._window)]) for node in nodes)
        return torch.stack([self._module(input_ids=path, use_cache=False).logits[0, -1] for path in paths])

    def _row(self, numbers: list[int]) -> Any:
        return torch.tensor([numbers], device=self._module.device)


class CachedTree(Tree):
    """Gives each node a slot in one cache, and lets it attend to the slots of its own path only."""

    def __init__(self, module: Any, window: int, cache_argument: str) -> None:
        super().__init__(module, window)
        self._cache_argument = cache_argument
        self._cache = Cache(layer_class_to_replicate=_GrowingLayer)
        self._slots: list[Node] = []
        self._sees = np.zeros((0, 0), np.bool_)
        self._needed = 0
        self._forgotten = 0
        """How many tokens have slid out of the window."""

    def is_crowded(self) -> bool:
        return len(self._slots) > self._needed + _SPARE_SLOTS

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def keep_only(self, nodes: list[Node]) -> None:
        leaves = [node.slot for node in nodes if node.slot >= 0]
        kept = np.flatnonzero(self._sees[leaves].any(axis=0))
        self._sees[: len(kept)] = np.pad(
            self._sees[np.ix_(kept, kept)], ((0, 0), (0, len(self._sees) - len(kept)))
        )
        for layer in self._cache.layers:
            layer.keep(torch.from_numpy(kept).to(self._module.device))
        self._seat([self._slots[slot] for slot in kept])
        self._needed = len(kept)

    def _logits(self, nodes: list[Node]) -> Any:
        deepest = max(node.depth for node in nodes)
        if deepest - self._forgotten >= self._window:
            # Every cached key depends on the tokens that must go, so read the later half afresh.
            self._forgotten = deepest - (self._window // 2 if self._slots else self._window * 3 // 4)
            self._cache = Cache(layer_class_to_replicate=_GrowingLayer)
            self._seat([])
        waiting = list(dict.fromkeys(step for node in nodes for step in self._unread_before(node)))
        while len(waiting) > _CHUNK:
            self._pass(waiting[:_CHUNK], 1)
            del waiting[:_CHUNK]
        return self._pass(waiting + nodes, len(nodes))

    def _unread_before(self, node: Node) -> list[Node]:
        unread = []
        while node.parent and node.parent.slot < 0 and node.parent.depth >= self._forgotten:
            node = node.parent
            unread.append(node)
        return unread[::-1]

    def _seat(self, nodes: list[Node]) -> None:
        for node in self._slots:
            node.slot = -1
        for slot, node in enumerate(nodes):
            node.slot = slot
        self._slots = nodes

    def _pass(self, nodes: list[Node], wanted: int) -> Any:
        first, stop = len(self._slots), len(self._slots) + len(nodes)
        if stop > len(self._sees):
            self._sees = np.pad(self._sees, (0, stop + _CHUNK - len(self._sees)))
        for slot, node in enumerate(nodes, first):
            node.slot = slot
            self._sees[slot] = (
                self._sees[node.parent.slot] if node.parent and node.parent.slot >= 0 else False
            )
            self._sees[slot, slot] = True
        self._slots += nodes
        module = self._module
        hidden = torch.from_numpy(~self._sees[first:stop, :stop]).to(module.device)
        return module(
            input_ids=self._row([node.token for node in nodes]),
            position_ids=self._row([max(0, node.depth - self._forgotten) for node in nodes]),
            attention_mask=(hidden.to(module.dtype) * torch.finfo(module.dtype).min)[None, None],
            use_cache=True,
            logits_to_keep=wanted,
            **{self._cache_argument: self._cache},
        ).logits[0, -wanted:]


class _GrowingLayer(DynamicLayer):  # type: ignore[misc]
    """Writes into spare room, where the library's layer copies all that it holds on every pass."""

    _room: Any = None

    def update(self, keys: Any, values: Any, *_args: Any, **_kwargs: Any) -> tuple[Any, Any]:
        first = self.get_seq_length()
        stop = first + keys.shape[-2]
        if not self.is_initialized:
            self.lazy_initialization(keys, values)
            self._room = [keys[..., :0, :], values[..., :0, :]]
        if stop > self._room[0].shape[-2]:
            self._room = [
                torch.nn.functional.pad(r[..., :first, :], (0, 0, 0, stop - first + _CHUNK))
                for r in self._room
            ]
        self._room[0][..., first:stop, :] = keys
        self._room[1][..., first:stop, :] = values
        return self._hold(stop)

    def keep(self, slots: Any) -> None:
        for room in self._room:
            room[..., : len(slots), :] = room[..., slots, :]
        self._hold(len(slots))

    def _hold(self, count: int) -> tuple[Any, Any]:
        self.keys, self.values = (room[..., :count, :] for room in self._room)
        return self.keys, self.values
