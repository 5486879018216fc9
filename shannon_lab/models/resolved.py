"""What a model's name stands for, whatever its kind."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from shannon_lab.errors import LabError
from shannon_lab.models.protocol import Ability, Model, NarrowedModel
from shannon_lab.models.spelled_words import SpelledWords
from shannon_lab.models.trained import TrainedModel
from shannon_lab.models.word_scorer import WordScorer
from shannon_lab.text.alphabet import Alphabet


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
        return LabError(f"{self.name} cannot {ability.value}. Use another model.")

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


@lru_cache(maxsize=8)
def _load(resolved: ResolvedModel, _fingerprint: str, alphabet: Alphabet, reverse: bool) -> Model:
    return narrowed(resolved.build(alphabet, reverse), alphabet)


def narrowed(model: Model, alphabet: Alphabet) -> Model:
    is_same = model.alphabet.unpacked.symbols == alphabet.unpacked.symbols
    return model if is_same else NarrowedModel(model, alphabet)
