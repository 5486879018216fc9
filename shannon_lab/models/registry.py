"""The one place that turns a name or an object into a model.

To add a kind of model, subclass `ResolvedModel`, and give it a prefix in `_PREFIXED` or a case in `resolve_model`.
"""

import gc
import os
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.models.built_in import BUILT_IN
from shannon_lab.models.cache import file_stamp, library_version
from shannon_lab.models.checked import CheckedModel
from shannon_lab.models.compressors import COMPRESSORS
from shannon_lab.models.files import read_model
from shannon_lab.models.neural.folders import MAY_BE_MEMORISED, locate
from shannon_lab.models.own_code import build_from_code, code_file, running_code
from shannon_lab.models.own_names import CODE, OBJECT, allow, object_named, unused_name
from shannon_lab.models.protocol import Ability, Model, NarrowedModel
from shannon_lab.models.spelled_words import SpelledWords
from shannon_lab.models.trained import TrainedModel
from shannon_lab.models.word_scorer import WordScorer
from shannon_lab.text.alphabet import Alphabet

if TYPE_CHECKING:
    from shannon_lab.models.neural.network import Network
    from shannon_lab.models.word_table import WordTable

DEFAULT_MODEL = "mix"
USUAL_MODELS = (DEFAULT_MODEL,)
"""What an analysis takes where no model is named."""
ONE_AT_A_TIME = threading.RLock()
"""Held while a model works. Models are shared, and a server scores sessions on several threads."""


@dataclass(frozen=True)
class ResolvedModel(ABC):
    """What a name or an object stands for. Making one reads no file and loads nothing."""

    name: str
    slow: ClassVar[bool] = False
    """Whether it takes minutes over a text that the built-in models read in seconds."""
    cached: ClassVar[bool] = True
    """Whether its fingerprint covers all that it depends on, so that its predictions may be kept on disk."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """The optional packages that it runs on, for a methods paragraph."""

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
            raise self._lacking(ability)

    def _lacking(self, ability: Ability) -> LabError:
        return LabError(f"{self.name} cannot {ability.value}. Use another model, such as {DEFAULT_MODEL}.")

    def check(self) -> None:
        """Raises `LabError` if there is no such predictor, or its file is damaged."""
        self.fingerprint()
        self.trained()

    def word_scorer(self, alphabet: Alphabet) -> WordScorer:
        return SpelledWords(self.load(alphabet))

    def word_caveats(self, alphabet: Alphabet, text: str) -> list[str]:
        return self.load(alphabet).caveats(alphabet.pack(text))

    def trained(self) -> TrainedModel | None:
        """The contents of its model file, if it is one."""
        return None

    def own_alphabet(self) -> Alphabet | None:
        """The alphabet that it was trained or written for, if it serves no other."""
        return trained.alphabet if (trained := self.trained()) else None

    def load(self, alphabet: Alphabet, reverse: bool = False) -> Model:
        """A model over exactly this alphabet. It is kept for the next call."""
        return _load(self, self.fingerprint(), alphabet.packed, reverse)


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
        return _neural_words(self._network(), alphabet)

    def word_caveats(self, alphabet: Alphabet, text: str) -> list[str]:
        return [MAY_BE_MEMORISED]

    def _network(self) -> "Network":
        return _network(self.name.partition(":")[2], self.fingerprint())


class _Own(ResolvedModel):
    """A model that the user wrote. It may depend on anything, so its predictions are never kept on disk."""

    slow = True
    cached = False

    def load(self, alphabet: Alphabet, reverse: bool = False) -> Model:
        model = self.build(alphabet.packed, reverse)
        if lacking := [s for s in alphabet.unpacked.symbols if s not in model.alphabet.unpacked]:
            raise LabError(
                f"{self.name} lacks {len(lacking):,} symbols of the alphabet {alphabet.name!r}, such as "
                f"{lacking[0]!r}. Give it that alphabet, or use another model."
            )
        return _narrowed(model, alphabet.packed)


class _Code(_Own):
    def fingerprint(self) -> str:
        return file_stamp(code_file(self.name))

    def check(self) -> None:
        self.own_alphabet()

    def own_alphabet(self) -> Alphabet:
        return _run_once(self.name, self.fingerprint()).alphabet

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        return _run_once(self.name, self.fingerprint())


@dataclass(frozen=True)
class _Object(_Own):
    model: Model = field(compare=False)

    def fingerprint(self) -> str:
        return self.name

    def own_alphabet(self) -> Alphabet:
        return self.model.alphabet

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        model = self.model
        return model.suited_to(alphabet, reverse, self.name) if isinstance(model, TrainedModel) else model

    def word_scorer(self, alphabet: Alphabet) -> WordScorer:
        if network := getattr(self.model, "network", None):
            return _neural_words(network, alphabet)
        return super().word_scorer(alphabet)


class _Table(ResolvedModel):
    cached = False

    def fingerprint(self) -> str:
        if not os.path.isfile(self._path):  # noqa: PTH113
            raise LabError(f"There is no file {self._path}, which {self.name} names. Check the path.")
        return file_stamp(self._path)

    def check(self) -> None:
        self._table()

    def can(self, ability: Ability) -> bool:
        return ability is Ability.TRUE_WORDS or (
            ability is Ability.ANY_WORDS and self._table().has_candidates
        )

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        raise self._lacking(Ability.LETTERS)

    def word_scorer(self, alphabet: Alphabet) -> WordScorer:
        return self._table()

    def word_caveats(self, alphabet: Alphabet, text: str) -> list[str]:
        return [
            "The table was computed elsewhere. It must be of probabilities that include each word's ending."
        ]

    def _lacking(self, ability: Ability) -> LabError:
        return LabError(
            f"{self.name} cannot {ability.value}: a table holds only the probabilities of the words in it. "
            f"Use a model that can, such as {DEFAULT_MODEL}, an hf: model or a py: one."
        )

    @property
    def _path(self) -> Path:
        return Path(os.path.expanduser(self.name.partition(":")[2]))  # noqa: PTH111

    def _table(self) -> "WordTable":
        return _read_table_once(self._path, self.fingerprint())


def _of_object(model: Model, name: str = "") -> _Object:
    """The package's own models need no checking."""
    if isinstance(model, type):
        raise LabError(f"{model.__name__} is a class. Give a model made from it: {model.__name__}().")
    name = name or type(model).__name__
    is_ours = type(model).__module__.startswith("shannon_lab.models.")
    return _Object(name, model if is_ours else CheckedModel(model, name))


def _of_stored_object(name: str) -> _Object:
    if (model := object_named(name)) is None:
        raise LabError(f"{name} was an object in a Python program. Give it again from there.")
    return _of_object(model, name)


_PREFIXED: dict[str, Callable[[str], ResolvedModel]] = {
    "hf:": _Neural,
    "table:": _Table,
    CODE: _Code,
    OBJECT: _of_stored_object,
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
        return _of_object(given)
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
        if isinstance(resolved, _Object):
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


@lru_cache(maxsize=8)
def _load(resolved: ResolvedModel, _fingerprint: str, alphabet: Alphabet, reverse: bool) -> Model:
    return _narrowed(resolved.build(alphabet, reverse), alphabet)


def _narrowed(model: Model, alphabet: Alphabet) -> Model:
    is_same = model.alphabet.unpacked.symbols == alphabet.unpacked.symbols
    return model if is_same else NarrowedModel(model, alphabet)


@lru_cache(maxsize=4)
def _read_once(name: str, _fingerprint: str) -> TrainedModel:
    return read_model(name)


@lru_cache(maxsize=4)
def _run_once(name: str, _fingerprint: str) -> Model:
    return CheckedModel(build_from_code(name), name, partial(running_code, name))


@lru_cache(maxsize=4)
def _read_table_once(path: Path, _fingerprint: str) -> "WordTable":
    from shannon_lab.models.word_table import WordTable

    return WordTable(path)


def _neural_words(network: "Network", alphabet: Alphabet) -> WordScorer:
    from shannon_lab.models.neural.words import NeuralWords

    return NeuralWords(network, alphabet)


@lru_cache(maxsize=1)
def _network(name_or_folder: str, _fingerprint: str) -> "Network":
    """One network serves every alphabet."""
    if sys.stderr.isatty():  # Importing torch alone takes seconds.
        print(f"Loading {name_or_folder}…", file=sys.stderr)
    # Loading makes a million objects that last. Looking through them for garbage would add a third to its time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from shannon_lab.models.neural.weights import open_network

        return open_network(locate(name_or_folder), name_or_folder)
    finally:
        gc.freeze()
        if was_collecting:
            gc.enable()
