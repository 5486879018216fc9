"""The one place that turns a name or an object into a model.

To add a kind of model, subclass `ResolvedModel`, and give it a prefix in `_PREFIXED` or a case in `resolve_model`.
"""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from shannon_lab.collector import collector_paused
from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.models.built_in import BUILT_IN
from shannon_lab.models.cache import file_stamp, library_version
from shannon_lab.models.compressors import COMPRESSORS
from shannon_lab.models.files import read_model
from shannon_lab.models.neural.folders import MAY_BE_MEMORISED, locate
from shannon_lab.models.own_kinds import CodeModel, ObjectModel, TableModel, of_object, of_stored_object
from shannon_lab.models.own_names import CODE, OBJECT, allow, unused_name
from shannon_lab.models.protocol import Model
from shannon_lab.models.resolved import ResolvedModel
from shannon_lab.models.trained import TrainedModel
from shannon_lab.models.word_scorer import WordScorer
from shannon_lab.text.alphabet import Alphabet

if TYPE_CHECKING:
    from shannon_lab.models.neural.network import Network

DEFAULT_MODEL = "mix"
USUAL_MODELS = (DEFAULT_MODEL,)
"""What an analysis takes where no model is named."""
ONE_AT_A_TIME = threading.RLock()
"""Held while a model works. Models are shared, and a server scores sessions on several threads."""


class _BuiltIn(ResolvedModel):
    def fingerprint(self) -> str:
        return self.name

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        return BUILT_IN[self.name](alphabet, reverse)


class _File(ResolvedModel):
    def fingerprint(self) -> str:
        if not os.path.isfile(self.name):  # noqa: PTH113 (Path.is_file raises for a name that is too long.)
            raise LabError(
                f"There is no model {self.name!r}.{did_you_mean(self.name, (*BUILT_IN, *COMPRESSORS))} Choose "
                f"{', '.join(BUILT_IN)}, a file made by `shannon-lab model train`, hf:NAME_OR_FOLDER, "
                "py:FILE.py:NAME or table:FILE.csv."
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
        if alphabet is not alphabet.unpacked:
            raise LabError(
                f"A neural model cannot predict letters of several characters. Use {DEFAULT_MODEL}."
            )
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


_PREFIXED: dict[str, Callable[[str], ResolvedModel]] = {
    "hf:": _Neural,
    "table:": TableModel,
    CODE: CodeModel,
    OBJECT: of_stored_object,
}


GivenModel = str | Path | Model | ResolvedModel


def resolve_model(given: GivenModel) -> ResolvedModel:
    """A built-in name, a name with a prefix such as `hf:`, a model file, or a model itself.

    It is safe for a name from a study file or a database: code runs only after `own_names.allow`.
    """
    if isinstance(given, ResolvedModel):
        return given
    if isinstance(given, Path):
        return _File(str(given))
    if not isinstance(given, str):
        return of_object(given)
    if given in COMPRESSORS:
        raise LabError(
            f"{given} gives the length of a whole text and cannot predict one symbol. "
            f"Use it with `shannon-lab model score`, or choose {', '.join(BUILT_IN)} here."
        )
    if given in BUILT_IN:
        return _BuiltIn(given)
    return next((kind for prefix, kind in _PREFIXED.items() if given.startswith(prefix)), _File)(given)


def users_models(given: Iterable[GivenModel]) -> list[ResolvedModel]:
    """The models in a caller's own arguments, each once and each with a name of its own. Their code may run."""
    models: list[ResolvedModel] = []
    for model in {one if isinstance(one, str | Path) else id(one): one for one in given}.values():
        allow(model)
        resolved = resolve_model(model)
        if isinstance(resolved, ObjectModel):
            resolved = replace(resolved, name=unused_name(resolved.name, (other.name for other in models)))
        models.append(resolved)
    return models


def users_model(given: GivenModel) -> ResolvedModel:
    return users_models([given])[0]


def check_model_name(name: GivenModel) -> ResolvedModel:
    """Refuse a name that stands for no predictor, or for a damaged file, without building the model."""
    model = resolve_model(name)
    model.check()
    return model


def names_file(name: str) -> bool:
    return name not in COMPRESSORS and isinstance(resolve_model(name), _File)


def load_model(name: str | Path, alphabet: Alphabet, reverse: bool = False) -> Model:
    """A built-in model, a trained file, `hf:NAME_OR_FOLDER` or `py:FILE.py:NAME`, for an alphabet and a direction.

    Raises `LabError` where it cannot serve them.

    Returns
    -------
    Model
        It gives a probability for each symbol after any context.

    Examples
    --------
    >>> len(lab.load_model("ppm", lab.alphabet_for("en")).alphabet)
    27
    """
    return users_model(name).load(alphabet, reverse)


@lru_cache(maxsize=4)
def _read_once(name: str, _fingerprint: str) -> TrainedModel:
    return read_model(name)


@lru_cache(maxsize=1)
def _network(name_or_folder: str, _fingerprint: str) -> "Network":
    """One network serves every alphabet."""
    if sys.stderr.isatty():  # Importing torch alone takes seconds.
        print(f"Loading {name_or_folder}…", file=sys.stderr)
    # Loading makes a million objects that last. Looking through them for garbage would add a third to its time.
    with collector_paused():
        from shannon_lab.models.neural.weights import open_network

        network = open_network(locate(name_or_folder), name_or_folder)
        gc.freeze()
    return network
