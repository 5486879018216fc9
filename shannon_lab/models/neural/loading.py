"""From `hf:NAME_OR_FOLDER` to a model. Nothing here imports torch until a model is loaded."""

from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from shannon_lab.errors import LabError
from shannon_lab.models.loading import DEFAULT_MODEL, load_model
from shannon_lab.text.alphabet import Alphabet

if TYPE_CHECKING:
    from shannon_lab.models.neural.model import NeuralModel
    from shannon_lab.models.neural.network import Network


def check_neural(name_or_folder: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise LabError(
            "hf: models need the extra 'neural'. Install it with: pip install 'shannon-lab[neural]'"
        )


def neural_fingerprint(name_or_folder: str) -> str:
    return name_or_folder


def load_neural(name_or_folder: str, alphabet: Alphabet, reverse: bool = False) -> "NeuralModel":
    if reverse:
        raise LabError("A neural model reads only forwards. For play in reverse use mix, ppm or words.")
    check_neural(name_or_folder)
    from shannon_lab.models.neural.model import NeuralModel

    return NeuralModel(_network(name_or_folder), load_model(DEFAULT_MODEL, alphabet))


@lru_cache(maxsize=1)
def _network(name: str) -> "Network":
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from shannon_lab.models.neural.network import Network

    module = AutoModelForCausalLM.from_pretrained(
        name, dtype=torch.float32, trust_remote_code=False, use_safetensors=True
    )
    return Network(module, AutoTokenizer.from_pretrained(name, trust_remote_code=False))
