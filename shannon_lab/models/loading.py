"""From a model's name to a model."""

from functools import lru_cache

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.models.lexicon import lexicon_for
from shannon_lab.models.printing import PrintedModel
from shannon_lab.models.protocol import Model
from shannon_lab.models.words import WordModel
from shannon_lab.text.alphabet import SPACE, Alphabet

DEFAULT_MODEL = "words"
_BUILT_IN = ("words",)


def check_model_name(name: str) -> None:
    if name not in _BUILT_IN:
        raise LabError(
            f"There is no model {name!r}.{did_you_mean(name, _BUILT_IN)} Choose {', '.join(_BUILT_IN)}."
        )


@lru_cache(maxsize=8)
def load_model(name: str, alphabet: Alphabet, reverse: bool = False) -> Model:
    """The named model for an alphabet and a direction. Raises `LabError` where it cannot serve them."""
    check_model_name(name)
    lexicon = lexicon_for(alphabet, reverse)
    if alphabet.symbols in (lexicon.alphabet.symbols, lexicon.alphabet.symbols[:-1]):
        return WordModel(lexicon, with_space=SPACE in alphabet)
    return PrintedModel(WordModel(lexicon), alphabet)
