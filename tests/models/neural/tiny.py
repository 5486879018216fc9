"""Language models small enough to sum over exhaustively. Their weights are random."""

import numpy as np

from shannon_lab.models.protocol import Model

SMOL = "HuggingFaceTB/SmolLM2-135M"
PROSE = "When two people want to shake hands, it is a test of the cache. Привет, 世界!"
_SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 32}
_SETTINGS = {
    "llama": _SIZES | {"num_key_value_heads": 2},
    "mistral": _SIZES | {"num_key_value_heads": 2},
    "gpt_neox": _SIZES | {"hidden_size": 32},
    "bert": _SIZES,
    "gpt2": {"n_embd": 16, "n_layer": 2, "n_head": 2},
    "gpt_neo": {
        "hidden_size": 16,
        "num_layers": 2,
        "num_heads": 2,
        "attention_types": [[["global", "local"], 1]],
        "window_size": 32,
    },
    "gemma3_text": _SIZES
    | {"num_key_value_heads": 2, "head_dim": 4, "layer_types": ["sliding_attention", "full_attention"]},
    "bloom": {"hidden_size": 16, "n_layer": 2, "n_head": 2},
    "mamba": {"hidden_size": 16, "num_hidden_layers": 2, "state_size": 4},
}


class Even(Model):
    """A count model that knows nothing, so that it hides no fault of the beam."""

    def __init__(self, alphabet):
        self.alphabet = alphabet

    def predict(self, context, text):
        return np.full((len(text), len(self.alphabet)), 1 / len(self.alphabet))


def wrapped(backend):
    from transformers import PreTrainedTokenizerFast

    return PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>")


def trained_tokenizer(kind="bytes"):
    import tokenizers

    if kind == "bytes":
        backend = tokenizers.ByteLevelBPETokenizer()
    elif kind == "sentencepiece":
        backend = tokenizers.SentencePieceBPETokenizer()
    elif kind == "wordpiece":
        backend = tokenizers.BertWordPieceTokenizer()
    else:
        backend = tokenizers.CharBPETokenizer()
    backend.train_from_iterator([PROSE] * 2, vocab_size=290, show_progress=False)
    return wrapped(tokenizers.Tokenizer.from_str(backend.to_str()))


def tiny_module(tokenizer, architecture="llama", **settings):
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    torch.manual_seed(0)
    settings = _SETTINGS[architecture] | {"vocab_size": len(tokenizer), "initializer_range": 0.3} | settings
    return AutoModelForCausalLM.from_config(AutoConfig.for_model(architecture, **settings)).eval()


def tiny_network(tokenizer, architecture="llama", **settings):
    from shannon_lab.models.neural.network import Network
    from shannon_lab.models.neural.vocabulary import TokenVocabulary

    return Network(
        tiny_module(tokenizer, architecture, **settings), TokenVocabulary(tokenizer, len(tokenizer))
    )
