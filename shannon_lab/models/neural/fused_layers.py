"""Llama's layer in a third of the operations. On a pass of a few tokens, starting them takes half the time."""

from typing import Any

import torch
from torch.nn import functional

from shannon_lab.models.neural.acceleration import attend

_LIKE_LLAMA = ("LlamaDecoderLayer", "MistralDecoderLayer", "Qwen2DecoderLayer")


def fuse_layers(module: Any) -> None:
    """For 32-bit arithmetic. Other architectures are left as they are."""
    layers = getattr(module.base_model, "layers", [])
    if getattr(module.config, "hidden_act", "") == "silu" and module.config._attn_implementation == "sdpa":
        for number, layer in enumerate(layers):
            if type(layer).__name__ in _LIKE_LLAMA:
                layers[number] = _FusedLayer(layer, number)


class _FusedLayer(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: Any, number: int) -> None:
        super().__init__()
        attention, mlp = layer.self_attn, layer.mlp
        self.attention_type = getattr(layer, "attention_type", None)
        self._number, self._width, self._scale = number, attention.head_dim, attention.scaling
        self._queries, self._keys = (
            p.out_features // self._width for p in (attention.q_proj, attention.k_proj)
        )
        self._norms = [
            (norm.weight.shape, norm.weight.detach().float(), norm.variance_epsilon)
            for norm in (layer.input_layernorm, layer.post_attention_layernorm)
        ]
        self.heads = _joined(attention.q_proj, attention.k_proj, attention.v_proj)
        # With each pair that turns together side by side, the rotary embedding is one complex product.
        turned = (self._queries + self._keys) * self._width
        order = torch.arange(turned).view(-1, 2, self._width // 2).transpose(1, 2).flatten()
        for values in self.heads.parameters():
            values.data[:turned] = values.data[order]
        self.gate_and_up, self.down, self.output = (
            _joined(mlp.gate_proj, mlp.up_proj),
            mlp.down_proj,
            attention.o_proj,
        )

    def forward(self, hidden: Any, attention_mask: Any, position_embeddings: Any, **options: Any) -> Any:
        parts, (batch, count, _) = self._modules, hidden.shape
        heads = parts["heads"].forward(functional.rms_norm(hidden, *self._norms[0]))
        heads = heads.view(batch, count, -1, self._width)
        pairs = heads[:, :, : self._queries + self._keys].view(torch.complex64)
        pairs *= _turns(*position_embeddings)
        queries, keys, values = heads.transpose(1, 2).split_with_sizes(
            (self._queries, self._keys, self._keys), 1
        )
        cache = options.get("cache", options.get("past_key_values"))
        if cache is not None:
            keys, values = cache.update(keys, values, self._number)
        attended = attend(queries, keys, values, attention_mask, self._scale)
        hidden = parts["output"].forward(attended.reshape(batch, count, -1)).add_(hidden)
        gate, up = parts["gate_and_up"].forward(functional.rms_norm(hidden, *self._norms[1])).chunk(2, -1)
        return parts["down"].forward(functional.silu(gate).mul_(up)).add_(hidden)


def _turns(cos: Any, sin: Any) -> Any:
    """Made by the first layer of a pass, and kept on its tensor for the others."""
    if not hasattr(cos, "turns"):
        half = cos.shape[-1] // 2
        cos.turns = torch.complex(cos[..., :half], sin[..., :half])[:, :, None]
    return cos.turns


def _joined(*layers: Any) -> Any:
    weight = torch.cat([layer.weight.detach() for layer in layers])
    joined = torch.nn.Linear(1, 1, bias=False)
    joined.weight = torch.nn.Parameter(weight, requires_grad=False)
    if layers[0].bias is not None:
        joined.bias = torch.nn.Parameter(
            torch.cat([layer.bias.detach() for layer in layers]), requires_grad=False
        )
    return joined
