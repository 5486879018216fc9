"""Faster ways to do the same arithmetic, for passes of a few tokens."""

from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask
from transformers.pytorch_utils import Conv1D


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def pack_linear_layers(module: Any) -> None:
    """Lay the weights out for oneDNN once, and not on every product. On a few rows that halves the time."""
    if module.device.type != "cpu" or module.dtype != torch.float32 or not _can_pack():
        return
    for parent in list(module.modules()):
        for name, layer in list(parent.named_children()):
            if type(layer) in (torch.nn.Linear, Conv1D):
                weight = layer.weight.T if type(layer) is Conv1D else layer.weight
                setattr(parent, name, _PackedLinear(weight.detach().contiguous(), layer.bias))
                del layer.weight


def group_queries(module: Any) -> None:
    """Where heads share their keys, have them read the one copy. The library copies the cache for each head."""
    if module.config._attn_implementation == "sdpa":
        AttentionInterface.register("grouped_sdpa", _grouped_attention)
        AttentionMaskInterface.register("grouped_sdpa", sdpa_mask)
        module.set_attn_implementation("grouped_sdpa")


def _grouped_attention(
    layer: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any
) -> Any:
    batch, heads, count, width = query.shape
    groups = heads // key.shape[1]
    if groups == 1 or attention_mask is None or attention_mask.shape[1] > 1 or "position_bias" in options:
        return sdpa_attention_forward(layer, query, key, value, attention_mask, **options)
    stacked = query.reshape(batch, -1, groups * count, width)
    mask = attention_mask.repeat(1, 1, groups, 1)
    output = torch.nn.functional.scaled_dot_product_attention(
        stacked, key, value, mask, scale=options.get("scaling")
    )
    return output.reshape(batch, heads, count, -1).transpose(1, 2).contiguous(), None


def _can_pack() -> bool:
    """Not every build of torch has these operators."""
    try:
        _PackedLinear(torch.eye(2), None)(torch.eye(2))
    except (AttributeError, RuntimeError):
        return False
    return True


class _PackedLinear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, weight: Any, bias: Any) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(weight, 16)
        self._multiply = torch.ops.mkldnn._linear_pointwise.default
        self.bias = None if bias is None else bias.detach()

    @property
    def weight(self) -> Any:
        """For the few architectures that read a layer's weights themselves."""
        return self._packed.to_dense()

    def forward(self, rows: Any) -> Any:
        return self._multiply(rows, self._packed, self.bias, "none", [], "")
