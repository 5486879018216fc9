"""From a model's name to a model."""

from functools import lru_cache
from importlib import import_module

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.models.lexicon import lexicon_for
from shannon_lab.models.printing import PrintedModel
from shannon_lab.models.protocol import Model
from shannon_lab.models.words import WordModel
from shannon_lab.text.alphabet import SPACE, Alphabet

DEFAULT_MODEL = "words"
NEURAL_PREFIX = "hf:"
_BUILT_IN = ("words",)


def check_model_name(name: str) -> None:
    if name not in _BUILT_IN and not name.startswith(NEURAL_PREFIX):
        raise LabError(
            f"There is no model {name!r}.{did_you_mean(name, _BUILT_IN)} Choose {', '.join(_BUILT_IN)}."
        )


def model_fingerprint(name: str) -> str:
    """Text that changes whenever the named model does, found without loading it."""
    if name.startswith(NEURAL_PREFIX):
        neural = import_module("shannon_lab.models.neural.loading")
        return str(neural.neural_fingerprint(name.removeprefix(NEURAL_PREFIX)))
    return name


@lru_cache(maxsize=8)
def load_model(name: str, alphabet: Alphabet, reverse: bool = False) -> Model:
    """The named model for an alphabet and a direction. Raises `LabError` where it cannot serve them."""
    check_model_name(name)
    if name.startswith(NEURAL_PREFIX):
        neural = import_module("shannon_lab.models.neural.loading")
        model: Model = neural.load_neural(name.removeprefix(NEURAL_PREFIX), alphabet, reverse)
        return model
    lexicon = lexicon_for(alphabet, reverse)
    if alphabet.symbols in (lexicon.alphabet.symbols, lexicon.alphabet.symbols[:-1]):
        return WordModel(lexicon, with_space=SPACE in alphabet)
    return PrintedModel(WordModel(lexicon), alphabet)
