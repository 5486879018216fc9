"""The one place that turns a name or an object into a model.

To add a kind of model, subclass `ResolvedModel`, and give it a prefix in `_PREFIXED` or a case in `resolve_model`.
"""

import os
import sys
import threading
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.models.built_in import BUILT_IN
from shannon_lab.models.cache import file_stamp, library_version
from shannon_lab.models.compressors import COMPRESSORS
from shannon_lab.models.files import read_model
from shannon_lab.models.neural.folders import MAY_BE_MEMORISED, locate
from shannon_lab.models.protocol import Ability, Model, NarrowedModel
from shannon_lab.models.spelled_words import SpelledWords
from shannon_lab.models.trained import TrainedModel
from shannon_lab.models.word_scorer import WordScorer
from shannon_lab.text.alphabet import Alphabet

if TYPE_CHECKING:
    from shannon_lab.models.neural.network import Network

DEFAULT_MODEL = "mix"
ONE_AT_A_TIME = threading.RLock()
"""Held while a model works. Models are shared, and a server scores sessions on several threads."""


@dataclass(frozen=True)
class ResolvedModel(ABC):
    """What a name or an object stands for. Making one reads no file and loads nothing."""

    name: str
    slow: ClassVar[bool] = False
    """Whether it takes minutes over a text that the built-in models read in seconds."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """The optional packages that it runs on, for a methods paragraph."""
    has_own_alphabet: ClassVar[bool] = False

    @abstractmethod
    def fingerprint(self) -> str:
        """Text that changes whenever the model does. Raises `LabError` if there is no such predictor."""

    @abstractmethod
    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        """A model that knows every symbol of `alphabet`, and perhaps others, or `LabError`."""

    def can(self, ability: Ability) -> bool:
        return True

    def require(self, ability: Ability) -> None:
        """Raises a `LabError` that says what the model lacks."""
        if not self.can(ability):
            raise LabError(f"{self.name} cannot {ability.value}. Use another model, such as {DEFAULT_MODEL}.")

    def word_scorer(self, alphabet: Alphabet) -> WordScorer:
        return SpelledWords(self.load(alphabet))

    def word_caveats(self, alphabet: Alphabet, text: str) -> list[str]:
        return self.load(alphabet).caveats(text)

    def trained(self) -> TrainedModel | None:
        """The contents of its model file, if it is one."""
        return None

    def load(self, alphabet: Alphabet, reverse: bool = False) -> Model:
        """A model over exactly this alphabet. It is kept for the next call."""
        return _load(self, self.fingerprint(), alphabet, reverse)


class _BuiltIn(ResolvedModel):
    def fingerprint(self) -> str:
        return self.name

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        return BUILT_IN[self.name](alphabet, reverse)


class _File(ResolvedModel):
    has_own_alphabet = True

    def fingerprint(self) -> str:
        if not os.path.isfile(self.name):  # noqa: PTH113 (Path.is_file raises for a name that is too long.)
            raise LabError(
                f"There is no model {self.name!r}.{did_you_mean(self.name, (*BUILT_IN, *COMPRESSORS))} Choose "
                f"{', '.join(BUILT_IN)}, a file made by `shannon-lab model train`, or hf:NAME_OR_FOLDER."
            )
        return file_stamp(Path(self.name))

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        return self.trained().suited_to(alphabet, reverse, self.name)

    def trained(self) -> TrainedModel:
        return _read_once(self.name, self.fingerprint())


class _Neural(ResolvedModel):
    slow = True
    libraries = ("torch", "transformers")

    def fingerprint(self) -> str:
        folder = locate(self.name.partition(":")[2])
        files = [file_stamp(file) for file in sorted(folder.iterdir()) if file.is_file()]
        return repr([*files, *map(library_version, ("transformers", "tokenizers"))])

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        if reverse:
            raise LabError(f"A neural model reads only forwards. For play in reverse, use {DEFAULT_MODEL}.")
        network = self._network()
        from shannon_lab.models.neural.model import NeuralModel

        return NeuralModel(network, load_model(DEFAULT_MODEL, alphabet))

    def word_scorer(self, alphabet: Alphabet) -> WordScorer:
        network = self._network()
        from shannon_lab.models.neural.words import NeuralWords

        return NeuralWords(network, alphabet)

    def word_caveats(self, alphabet: Alphabet, text: str) -> list[str]:
        return [MAY_BE_MEMORISED]

    def _network(self) -> "Network":
        return _network(self.name.partition(":")[2], self.fingerprint())


@dataclass(frozen=True)
class _Object(ResolvedModel):
    model: Model = field(compare=False)
    has_own_alphabet = True

    def fingerprint(self) -> str:
        return uuid.uuid4().hex  # An object may change at any time.

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        model = self.model
        return model.suited_to(alphabet, reverse, self.name) if isinstance(model, TrainedModel) else model


_PREFIXED: dict[str, Callable[[str], ResolvedModel]] = {"hf:": _Neural}


def resolve_model(given: str | Path | Model) -> ResolvedModel:
    """A built-in name, a name with a prefix such as `hf:`, a model file, or a model itself."""
    if isinstance(given, Path):
        return _File(str(given))
    if not isinstance(given, str):
        return _Object("The model", given)
    if given in COMPRESSORS:
        raise LabError(
            f"{given} gives the length of a whole text and cannot predict one symbol. "
            f"Use it with `shannon-lab model score`, or choose {', '.join(BUILT_IN)} here."
        )
    if given in BUILT_IN:
        return _BuiltIn(given)
    return next((kind for prefix, kind in _PREFIXED.items() if given.startswith(prefix)), _File)(given)


def check_model_name(name: str | Path | Model) -> ResolvedModel:
    """Refuse a name that stands for no predictor, or for a damaged file, without building the model."""
    model = resolve_model(name)
    model.fingerprint()
    model.trained()
    return model


def names_file(name: str) -> bool:
    return name not in COMPRESSORS and isinstance(resolve_model(name), _File)


def load_model(name: str | Path, alphabet: Alphabet, reverse: bool = False) -> Model:
    """A built-in model, a trained file or `hf:NAME_OR_FOLDER`, for an alphabet and a direction.

    Raises `LabError` where it cannot serve them.
    """
    return resolve_model(name).load(alphabet, reverse)


@lru_cache(maxsize=8)
def _load(resolved: ResolvedModel, _fingerprint: str, alphabet: Alphabet, reverse: bool) -> Model:
    model = resolved.build(alphabet, reverse)
    return model if model.alphabet.symbols == alphabet.symbols else NarrowedModel(model, alphabet)


@lru_cache(maxsize=4)
def _read_once(name: str, _fingerprint: str) -> TrainedModel:
    return read_model(name)


@lru_cache(maxsize=1)
def _network(name_or_folder: str, _fingerprint: str) -> "Network":
    """One network serves every alphabet."""
    if sys.stderr.isatty():  # Importing torch alone takes seconds.
        print(f"Loading {name_or_folder}…", file=sys.stderr)
    from shannon_lab.models.neural.weights import open_network

    return open_network(locate(name_or_folder), name_or_folder)
