"""From a model's folder to a network, refusing what would give wrong scores or run the folder's code."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, AutoConfig, AutoModelForCausalLM, AutoTokenizer, logging

from shannon_lab.errors import LabError
from shannon_lab.models.neural.folders import SUGGESTION
from shannon_lab.models.neural.network import Network
from shannon_lab.models.neural.vocabulary import TokenVocabulary

_SAFELY = {"local_files_only": True, "trust_remote_code": False}


def open_network(folder: Path, name: str) -> Network:
    """`name` is what the user called the model."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    not_causal = LabError(
        f"{name} is not a causal language model, one that predicts the next token. {SUGGESTION}"
    )
    damaged = f"Copy it again, or delete {folder} if it was downloaded."
    with _reading("config.json", name, f"A recent model may need a newer transformers. Otherwise: {damaged}"):
        config = AutoConfig.from_pretrained(folder, **_SAFELY)
    # transformers reads a name with a slash here as a kernel to fetch and run.
    if re.search(
        r'implementation\w*": (?:"[^"]*|\{[^}]*)/',
        json.dumps(json.loads((folder / "config.json").read_bytes())),
    ):
        raise _needs_code(name)
    if type(config) not in MODEL_FOR_CAUSAL_LM_MAPPING or getattr(config, "is_encoder_decoder", False):
        raise not_causal
    with _reading("tokenizer", name, damaged):
        tokenizer = AutoTokenizer.from_pretrained(folder, **_SAFELY)
    with _reading("weights", name, damaged):
        module, report = AutoModelForCausalLM.from_pretrained(
            folder, config=config, dtype="auto", use_safetensors=True, output_loading_info=True, **_SAFELY
        )
        if missing := report["missing_keys"]:  # transformers would fill these with random numbers.
            raise LabError(
                f"{name} lacks weights that predicting text needs, such as {min(missing)}. {damaged}"
            )
        if not all(
            torch.stack(weights.detach().aminmax()).isfinite().all()
            for weights in module.parameters()
            if weights.numel()
        ):
            raise LabError(f"Some weights of {name} are not numbers. {damaged}")
    with _reading("tokenizer and weights", name, damaged):
        vocabulary = TokenVocabulary(tokenizer, config.get_text_config().vocab_size)
        if not vocabulary.is_faithful():
            raise LabError(
                f"The tokenizer of {name} is missing, or its tokens cannot be read as text. {damaged}"
            )
        network = Network(module, vocabulary)
        if not network.is_causal():
            raise not_causal
    return network


def _needs_code(name: str) -> LabError:
    return LabError(
        f"{name} needs code of its own to run, and shannon-lab never runs a model's code. {SUGGESTION}"
    )


@contextmanager
def _reading(part: str, name: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except LabError:
        raise
    except (MemoryError, torch.OutOfMemoryError) as error:
        raise LabError(
            f"{name} does not fit in memory. Choose a smaller model, or hide the GPU: CUDA_VISIBLE_DEVICES=-1"
        ) from error
    except Exception as error:  # A damaged file can raise nearly anything.
        if "trust_remote_code" in str(error):
            raise _needs_code(name) from error
        reason = str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
        raise LabError(f"Cannot read the {part} of {name}: {reason}. {remedy}") from error
