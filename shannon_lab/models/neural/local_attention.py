"""Models in which some layers see the whole text and others only the last tokens, such as Gemma 3 and GPT-Neo.

On a tree, distance in the cache is not distance in the text, so the local layers need a mask made for them.
"""

from typing import Any

_FULL, _SLIDING = "full_attention", "sliding_attention"


def local_window(module: Any) -> int | None:
    """How far the local layers see, if the model has layers whose masks can be set apart."""
    config = module.config.get_text_config()
    if _SLIDING in (getattr(config, "layer_types", None) or ()):
        return int(config.sliding_window)
    return int(config.window_size) if "local" in getattr(config, "attention_layers", ()) else None


def mask_argument(module: Any, full: Any, local: Any) -> Any:
    """What to give the model as its mask, so that its local layers get `local`."""
    if not hasattr(module.config, "attention_layers"):
        return {_FULL: full, _SLIDING: local}
    for block in module.transformer.h:
        block.attn.local_mask = local if block.attn.attention_type == "local" else None
    return full


def lift_slot_masks(module: Any) -> None:
    """GPT-Neo masks by place in the cache, and takes one mask for all layers. Have it use ours."""
    for layer in module.modules():
        own_mask = dict(layer.named_buffers(recurse=False)).get("bias")
        if own_mask is not None and not own_mask.is_floating_point():
            layer.bias = own_mask.new_ones(()).expand(1, 1, 2**20, 2**20)
    if hasattr(module.config, "attention_layers"):
        for block in module.transformer.h:
            block.attn.register_forward_pre_hook(_with_local_mask, with_kwargs=True)


def _with_local_mask(layer: Any, arguments: Any, options: dict[str, Any]) -> Any:
    mask = vars(layer).pop("local_mask", None)
    return None if mask is None else (arguments, options | {"attention_mask": mask})
