"""From `hf:NAME_OR_FOLDER` to a model. Nothing here imports torch until a model is loaded."""

import sys
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from shannon_lab.errors import LabError
from shannon_lab.models.cache import file_stamp, library_version
from shannon_lab.models.neural.source import locate
from shannon_lab.models.registry import DEFAULT_MODEL, load_model
from shannon_lab.text.alphabet import Alphabet

if TYPE_CHECKING:
    from shannon_lab.models.neural.model import NeuralModel
    from shannon_lab.models.neural.network import Network


def check_neural(name_or_folder: str) -> Path:
    """The model's folder, or `LabError`. A named model is downloaded if it is not here yet."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise LabError(
            "hf: models need the extra 'neural'. In the project's folder, run: pip install '.[neural]'"
        )
    return locate(name_or_folder)


def neural_fingerprint(name_or_folder: str) -> str:
    """Text that changes whenever the model does."""
    folder = check_neural(name_or_folder)
    files = [file_stamp(file) for file in sorted(folder.iterdir()) if file.is_file()]
    return repr([*files, *map(library_version, ("transformers", "tokenizers"))])


def load_neural(name_or_folder: str, alphabet: Alphabet, reverse: bool = False) -> "NeuralModel":
    """A causal language model, from Hugging Face or a folder, as a predictor of the alphabet's symbols."""
    if reverse:
        raise LabError(f"A neural model reads only forwards. For play in reverse, use {DEFAULT_MODEL}.")
    network = _network(name_or_folder, neural_fingerprint(name_or_folder))
    from shannon_lab.models.neural.model import NeuralModel

    return NeuralModel(network, load_model(DEFAULT_MODEL, alphabet))


@lru_cache(maxsize=1)
def _network(name_or_folder: str, _fingerprint: str) -> "Network":
    """One network serves every alphabet."""
    if sys.stderr.isatty():  # Importing torch alone takes seconds.
        print(f"Loading {name_or_folder}…", file=sys.stderr)
    from shannon_lab.models.neural.weights import open_network

    return open_network(locate(name_or_folder), name_or_folder)
