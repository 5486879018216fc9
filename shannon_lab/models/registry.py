"""From a model's name to a model."""

import os
from functools import lru_cache
from pathlib import Path

import numpy as np

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.models.built_in import mix_model, ppm_model, words_model
from shannon_lab.models.cache import file_stamp
from shannon_lab.models.compressors import COMPRESSORS
from shannon_lab.models.dmc import DmcModel
from shannon_lab.models.files import read_model
from shannon_lab.models.protocol import Model, Probabilities
from shannon_lab.models.trained import TrainedModel
from shannon_lab.text.alphabet import DERIVED, Alphabet

DEFAULT_MODEL = "mix"
NEURAL_PREFIX = "hf:"
BUILT_IN = ("mix", "words", "ppm", "dmc")


def check_model_name(name: str) -> None:
    """Refuse a name that stands for no predictor, without loading one."""
    if name.startswith(NEURAL_PREFIX):
        from shannon_lab.models.neural.models import check_neural

        check_neural(name.removeprefix(NEURAL_PREFIX))
    elif name in COMPRESSORS:
        raise LabError(
            f"{name} gives the length of a whole text and cannot predict one symbol. "
            f"Use it with `shannon-lab model score`, or choose {', '.join(BUILT_IN)} here."
        )
    elif name not in BUILT_IN:
        trained_file(name)


def trained_file(name: str) -> TrainedModel:
    """The model in the file of that name, read once for as long as the file stays the same."""
    return _read_once(name, model_fingerprint(name))


def names_file(name: str) -> bool:
    return name not in (*BUILT_IN, *COMPRESSORS) and not name.startswith(NEURAL_PREFIX)


def model_fingerprint(name: str) -> str:
    """Text that changes whenever the named model does, found without loading it."""
    if name.startswith(NEURAL_PREFIX):
        from shannon_lab.models.neural.models import neural_fingerprint

        return neural_fingerprint(name.removeprefix(NEURAL_PREFIX))
    if not names_file(name):
        return name
    if not os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises for a name that is too long.)
        raise LabError(
            f"There is no model {name!r}.{did_you_mean(name, (*BUILT_IN, *COMPRESSORS))} Choose "
            f"{', '.join(BUILT_IN)}, a file made by `shannon-lab model train`, or hf:NAME_OR_FOLDER."
        )
    return file_stamp(Path(name))


def load_model(name: str | Path, alphabet: Alphabet, reverse: bool = False) -> Model:
    """A built-in model, a trained file or `hf:NAME_OR_FOLDER`, for an alphabet and a direction.

    Raises `LabError` where it cannot serve them.
    """
    name = str(name.absolute() if isinstance(name, Path) else name)
    return _load(name, model_fingerprint(name), alphabet, reverse)


@lru_cache(maxsize=8)
def _load(name: str, _fingerprint: str, alphabet: Alphabet, reverse: bool) -> Model:
    check_model_name(name)
    match name:
        case "mix":
            return mix_model(alphabet, reverse)
        case "words":
            return words_model(alphabet, reverse)
        case "ppm":
            return ppm_model(alphabet)
        case "dmc":
            return DmcModel(alphabet)
    if name.startswith(NEURAL_PREFIX):
        from shannon_lab.models.neural.models import load_neural

        return load_neural(name.removeprefix(NEURAL_PREFIX), alphabet, reverse)
    model = suited(trained_file(name), name, alphabet, reverse)
    return model if model.alphabet.symbols == alphabet.symbols else _Narrowed(model, alphabet)


def suited(model: TrainedModel, name: str, alphabet: Alphabet, reverse: bool) -> TrainedModel:
    """A trained model that knows every symbol of `alphabet`. Two texts of a language derive different ones."""
    own = model.alphabet
    if model.reverse != reverse:
        direction, own_way, other = (
            ("backwards", "with", "without") if model.reverse else ("forwards", "without", "with")
        )
        raise LabError(
            f"{name} was trained to read {direction}. Use it {own_way} --reverse, or train another {other} it."
        )
    if own.name == alphabet.name == DERIVED and own.language == alphabet.language:
        return model.including(alphabet.symbols)
    if set(own.symbols) != set(alphabet.symbols):
        raise LabError(
            f"{name} was trained for another alphabet, {_described(own)}, and this text has {_described(alphabet)}. "
            "Give the text and the training the same --language and --alphabet."
        )
    return model


class _Narrowed(Model):
    """A model told, as the subject is, which of its symbols can occur."""

    def __init__(self, wider: Model, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self._wider = wider
        self._columns = wider.alphabet.encode(alphabet.symbols)

    def predict(self, context: str, text: str) -> Probabilities:
        rows = self._wider.predict(context, text).take(self._columns, axis=1)
        return np.asarray(rows / rows.sum(axis=1, keepdims=True))

    def caveats(self, text: str) -> list[str]:
        return self._wider.caveats(text)


def _described(alphabet: Alphabet) -> str:
    return f"{alphabet.name!r} ({alphabet.language}, {len(alphabet):,} symbols)"


@lru_cache(maxsize=4)
def _read_once(name: str, _fingerprint: str) -> TrainedModel:
    return read_model(name)
