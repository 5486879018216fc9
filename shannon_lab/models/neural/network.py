"""A loaded language model, made ready to run on this machine."""

import inspect
from typing import Any

import numpy as np
import torch

from shannon_lab.models.neural.tree import CachedTree, Node, Tree
from shannon_lab.models.neural.vocabulary import Vocabulary

LONGEST_WINDOW = 2048
"""In tokens. Each pass reads the whole window, so a longer one would cost more than it gives."""
_WINDOW_SETTINGS = (
    "max_position_embeddings",
    "max_seq_len",
    "sliding_window",
    "window_size",
    "attention_chunk_size",
)


class Network:
    def __init__(self, module: Any, tokenizer: Any) -> None:
        config = module.config.get_text_config()
        limits = [getattr(config, setting, None) for setting in _WINDOW_SETTINGS]
        self.window = min([LONGEST_WINDOW, *(n for n in limits if isinstance(n, int) and n > 0)])
        self.vocabulary = Vocabulary(tokenizer, config.vocab_size)
        self._module = module.to(best_device()).eval()
        if module.device.type == "cpu" and torch.backends.mkldnn.is_available():
            _pack_linear_layers(module)
        # transformers renamed this argument in the course of version 5.
        self._cache_argument = (
            "cache" if "cache" in inspect.signature(module.forward).parameters else "past_key_values"
        )
        self.shares_cache = self._can_share_cache()

    def new_tree(self) -> Tree:
        if self.shares_cache:
            return CachedTree(self._module, self.window, self._cache_argument)
        return Tree(self._module, self.window)

    def _can_share_cache(self) -> bool:
        """Whether paths on one cache get what each gets alone. Recurrent layers and ALiBi do not allow it."""
        first, second, *others = self.vocabulary.encode("It is a test of the cache")
        root = Node(self.vocabulary.start, None).child(first)
        leaves = [root.extended(others), root.child(second)]
        expected = Tree(self._module, self.window).probabilities(leaves[1:])
        tree = CachedTree(self._module, self.window, self._cache_argument)
        try:
            tree.probabilities(leaves[:1])
            found = tree.probabilities(leaves[1:])
        except Exception:  # Each such architecture fails in its own way.
            return False
        return bool(np.abs(found - expected).sum() < (1e-3 if self._module.dtype == torch.float32 else 0.1))


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


class _PackedLinear(torch.nn.Module):  # type: ignore[misc]
    """A linear layer with its weights laid out for oneDNN once. On a few rows that halves the time."""

    def __init__(self, weight: Any, bias: Any) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), 8)
        self.weight, self.bias = weight, bias

    def forward(self, rows: Any) -> Any:
        return torch.ops.mkldnn._linear_pointwise(rows, self._packed, self.bias, "none", [], "")


def _pack_linear_layers(module: Any) -> None:
    for parent in list(module.modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) is torch.nn.Linear:
                setattr(parent, name, _PackedLinear(layer.weight, layer.bias))
