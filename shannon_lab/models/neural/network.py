"""A loaded language model, made ready to run on this machine."""

import inspect
from typing import Any

import numpy as np
import torch

from shannon_lab.models.neural.acceleration import (
    best_device,
    fuse_activations,
    group_queries,
    pack_linear_layers,
)
from shannon_lab.models.neural.fused_layers import fuse_layers
from shannon_lab.models.neural.local_attention import lift_slot_masks
from shannon_lab.models.neural.tree import CachedTree, Node, Tree
from shannon_lab.models.neural.vocabulary import TokenVocabulary

_LONGEST_WINDOW = 2048
"""In tokens. Each pass reads the whole window, so a longer one would cost more than it gives."""
_WINDOW_SETTINGS = ("max_position_embeddings", "max_seq_len", "attention_chunk_size")
_LOCAL_SETTINGS = ("sliding_window", "window_size")
_MOST_PARAMETERS_IN_32_BITS = 2e9


class Network:
    """A transformers module with its vocabulary. It keeps nothing from one text to the next."""

    def __init__(self, module: Any, vocabulary: TokenVocabulary, device: str | None = None) -> None:
        config = module.config.get_text_config()
        sets_layers_apart = hasattr(config, "attention_layers") or getattr(config, "layer_types", None)
        settings = _WINDOW_SETTINGS + (() if sets_layers_apart else _LOCAL_SETTINGS)
        limits = [getattr(config, setting, None) for setting in settings]
        self.window = min([_LONGEST_WINDOW, *(n for n in limits if isinstance(n, int) and n > 0)])
        self.vocabulary = vocabulary
        self.device = device or best_device()
        self._module = module.to(self.device).eval()
        # transformers renamed this argument in the course of version 5.
        arguments = inspect.signature(module.forward).parameters
        self._cache_argument = "cache" if "cache" in arguments else "past_key_values"
        takes_positions = "position_ids" in arguments and not getattr(config, "alibi", False)
        if module.num_parameters() <= _MOST_PARAMETERS_IN_32_BITS or module.dtype == torch.float32:
            if takes_positions and self.device == "cpu":
                fuse_layers(module)
                fuse_activations(module)
                pack_linear_layers(module)
            module.float()
        self._tolerance = 1e-3 if module.dtype == torch.float32 else 0.1
        self._sample = self.vocabulary.encode("It is a test of the cache")
        self.shares_cache = takes_positions and self._can_share_cache()
        if self.shares_cache:
            lift_slot_masks(module)
            group_queries(module)

    def new_tree(self) -> Tree:
        if self.shares_cache:
            return CachedTree(self._module, self.window, self._cache_argument)
        return Tree(self._module, self.window)

    def is_causal(self) -> bool:
        """Whether a token's scores ignore the tokens after it. Those of a masked model such as BERT do not."""
        with torch.inference_mode():
            rows = torch.tensor([self._sample, self._sample[:1] * len(self._sample)], device=self.device)
            one, other = self._module(input_ids=rows, use_cache=False).logits[:, 0].float().softmax(-1)
        return bool((one - other).abs().sum() < self._tolerance)

    def _can_share_cache(self) -> bool:
        """Whether paths on one cache get what each gets alone. Recurrent layers do not allow it."""
        root = Node(self.vocabulary.start).extended(self._sample[:1])
        first, second = root.extended(self._sample[2:]), root.extended(self._sample[1:2])
        alone = Tree(self._module, self.window).chances([second])
        tree = CachedTree(self._module, self.window, self._cache_argument)
        try:
            tree.chances([first])
            shared = tree.chances([second])
        except Exception:  # Each such architecture fails in its own way.
            return False
        return bool(np.abs(shared - alone).sum() < self._tolerance)
