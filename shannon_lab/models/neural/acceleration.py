"""Faster ways to do the same arithmetic, for passes of a few tokens."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.activations import NewGELUActivation
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask
from transformers.pytorch_utils import Conv1D


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def pack_linear_layers(module: Any) -> None:
    """For 32-bit arithmetic: lay the weights out once, and not on every product, which halves its time."""
    kinds = [kind for kind in (_HalfLinear, _PackedLinear) if _works(kind)]
    layers = [
        (parent, name, layer)
        for parent in module.modules()
        for name, layer in parent.named_children()
        if type(layer) in (torch.nn.Linear, Conv1D)
    ]

    def pack(parent: Any, name: str, layer: Any) -> None:
        weight = (layer.weight.T if type(layer) is Conv1D else layer.weight).detach()
        if kind := next((kind for kind in kinds if kind.holds(weight)), None):
            bias = None if layer.bias is None else layer.bias.detach().float()
            setattr(parent, name, kind(weight.float().contiguous(), bias))
            del layer.weight

    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        list(threads.map(lambda found: pack(*found), reversed(layers)))


def fuse_activations(module: Any) -> None:
    """GPT-2 writes its GELU out in eight operations, and torch has it in one."""
    for parent in module.modules():
        for name, layer in parent.named_children():
            if type(layer) is NewGELUActivation:
                setattr(parent, name, torch.nn.GELU(approximate="tanh"))


def group_queries(module: Any) -> None:
    """Where heads share their keys, have them read the one copy. The library copies the cache for each head."""
    if module.config._attn_implementation == "sdpa":
        AttentionInterface.register("grouped_sdpa", _grouped_attention)
        AttentionMaskInterface.register("grouped_sdpa", sdpa_mask)
        module.set_attn_implementation("grouped_sdpa")


def _grouped_attention(
    layer: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any
) -> Any:
    is_grouped = query.shape[1] > key.shape[1]
    if not is_grouped or attention_mask is None or attention_mask.shape[1] > 1 or "position_bias" in options:
        return sdpa_attention_forward(layer, query, key, value, attention_mask, **options)
    return attend(query, key, value, attention_mask, options.get("scaling")).contiguous(), None


def attend(query: Any, key: Any, value: Any, mask: Any, scale: float | None) -> Any:
    """The result is by token and then by head. No mask means a plain text, read from its start."""
    batch, heads, count, width = query.shape
    groups, attention = heads // key.shape[1], torch.nn.functional.scaled_dot_product_attention
    if mask is None:
        return attention(query, key, value, is_causal=count > 1, scale=scale, enable_gqa=True).transpose(1, 2)
    if not hasattr(mask, "stacked") or mask.stacked.shape[2] != groups * count:  # Layers share their mask.
        mask.stacked = mask.repeat(1, 1, groups, 1)
    output = attention(query.reshape(batch, -1, groups * count, width), key, value, mask.stacked, scale=scale)
    return output.reshape(batch, heads, count, -1).transpose(1, 2)


def _works(kind: Any) -> bool:
    """Not every build of torch has these operators."""
    try:
        kind(torch.eye(2), None)(torch.eye(2))
    except (AttributeError, RuntimeError):
        return False
    return True


class _PackedLinear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, weight: Any, bias: Any) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(weight, 16)
        self._multiply = torch.ops.mkldnn._linear_pointwise.default
        self.bias = bias

    @staticmethod
    def holds(weight: Any) -> bool:
        return True

    @property
    def weight(self) -> Any:
        """For the few architectures that read a layer's weights themselves."""
        return self._packed.to_dense()

    def forward(self, rows: Any) -> Any:
        return self._multiply(rows, self._packed, self.bias, "none", [], "")


class _HalfLinear(torch.nn.Module):  # type: ignore[misc]
    """Weights that were saved in 16 bits stay so, and are widened as they are used.

    The arithmetic is still in 32 bits. A short pass waits on memory, and reads half as much.
    """

    def __init__(self, weight: Any, bias: Any) -> None:
        super().__init__()
        self._packed = torch.ops.quantized.linear_prepack_fp16(weight, bias)
        self._multiply = torch.ops.quantized.linear_dynamic_fp16.default
        self.bias = bias

    @staticmethod
    def holds(weight: Any) -> bool:
        return bool(
            weight.element_size() == 2 and max(map(abs, weight.aminmax())) < torch.finfo(torch.float16).max
        )

    @property
    def weight(self) -> Any:
        return torch.ops.quantized.linear_unpack_fp16(self._packed)[0]

    def forward(self, rows: Any) -> Any:
        return self._multiply(rows, self._packed)
