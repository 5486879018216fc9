"""The kinds of model that a user brings: an object, a file of code, or a table."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from shannon_lab.errors import LabError
from shannon_lab.models.cache import file_stamp
from shannon_lab.models.checked import CheckedModel
from shannon_lab.models.own_code import build_from_code, code_file, running_code
from shannon_lab.models.own_names import object_named
from shannon_lab.models.protocol import Ability, Model
from shannon_lab.models.resolved import ResolvedModel, narrowed
from shannon_lab.models.trained import TrainedModel
from shannon_lab.models.word_scorer import WordScorer
from shannon_lab.text.alphabet import Alphabet

if TYPE_CHECKING:
    from shannon_lab.models.word_table import WordTable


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
        return narrowed(model, alphabet.packed)


class CodeModel(_Own):
    def fingerprint(self) -> str:
        return file_stamp(code_file(self.name))

    def check(self) -> None:
        self.own_alphabet()

    def own_alphabet(self) -> Alphabet:
        return _run_once(self.name, self.fingerprint()).alphabet

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        return _run_once(self.name, self.fingerprint())


@dataclass(frozen=True)
class ObjectModel(_Own):
    model: Model = field(compare=False)

    def fingerprint(self) -> str:
        return self.name

    def own_alphabet(self) -> Alphabet:
        return self.model.alphabet

    def build(self, alphabet: Alphabet, reverse: bool) -> Model:
        model = self.model
        return model.suited_to(alphabet, reverse, self.name) if isinstance(model, TrainedModel) else model

    def word_scorer(self, alphabet: Alphabet) -> WordScorer:
        own: Callable[[Alphabet], WordScorer] = getattr(self.model, "word_scorer", super().word_scorer)
        return own(alphabet)


class TableModel(ResolvedModel):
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
            f"Use a model that can, such as mix, an hf: model or a py: one."
        )

    @property
    def _path(self) -> Path:
        return Path(os.path.expanduser(self.name.partition(":")[2]))  # noqa: PTH111

    def _table(self) -> "WordTable":
        return _read_table_once(self._path, self.fingerprint())


def of_object(model: Model, name: str = "") -> ObjectModel:
    """The package's own models need no checking."""
    if isinstance(model, type):
        raise LabError(f"{model.__name__} is a class. Give a model made from it: {model.__name__}().")
    name = name or type(model).__name__
    is_ours = type(model).__module__.startswith("shannon_lab.models.")
    return ObjectModel(name, model if is_ours else CheckedModel(model, name))


def of_stored_object(name: str) -> ObjectModel:
    if (model := object_named(name)) is None:
        raise LabError(f"{name} was an object in a Python program. Give it again from there.")
    return of_object(model, name)


@lru_cache(maxsize=4)
def _run_once(name: str, _fingerprint: str) -> Model:
    return CheckedModel(build_from_code(name), name, partial(running_code, name))


@lru_cache(maxsize=4)
def _read_table_once(path: Path, _fingerprint: str) -> "WordTable":
    from shannon_lab.models.word_table import WordTable

    return WordTable(path)
