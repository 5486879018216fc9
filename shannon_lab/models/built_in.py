"""The models that need neither training nor a download."""

from collections.abc import Callable
from functools import lru_cache

from shannon_lab.errors import LabError
from shannon_lab.models.blocks import BlockModel
from shannon_lab.models.contexts import has_word_breaks
from shannon_lab.models.dmc import DmcModel
from shannon_lab.models.lexicon import lexicon_for
from shannon_lab.models.ppm import PpmModel
from shannon_lab.models.printed import PrintedModel
from shannon_lab.models.protocol import Model
from shannon_lab.models.recipes import recipe_name, recipes
from shannon_lab.models.running_words import RunningWordModel
from shannon_lab.models.words import WordModel
from shannon_lab.text.alphabet import Alphabet


@lru_cache(maxsize=4)
def words_model(alphabet: Alphabet, reverse: bool = False) -> BlockModel:
    """Raises `LabError` where there is no word list for the alphabet."""
    lexicon = lexicon_for(alphabet, reverse)
    letters = lexicon.alphabet
    if alphabet.symbols == letters.symbols[:-1]:
        return RunningWordModel(lexicon, alphabet)
    model = WordModel(lexicon) if has_word_breaks(letters) else RunningWordModel(lexicon, letters)
    return model if alphabet.symbols == letters.symbols else PrintedModel(model, alphabet)


def ppm_model(alphabet: Alphabet) -> PpmModel:
    return PpmModel(alphabet, recipes()[recipe_name(alphabet, with_words=False)])


def mix_model(alphabet: Alphabet, reverse: bool = False) -> PpmModel:
    try:
        words = words_model(alphabet, reverse)
    except LabError as error:
        return PpmModel(alphabet, ppm_model(alphabet).recipe, remarks=[f"{error} This is PPM alone."])
    return PpmModel(alphabet, recipes()[recipe_name(alphabet, with_words=True)], words)


BUILT_IN: dict[str, Callable[[Alphabet, bool], Model]] = {
    "mix": mix_model,
    "words": words_model,
    "ppm": lambda alphabet, _reverse: ppm_model(alphabet),
    "dmc": lambda alphabet, _reverse: DmcModel(alphabet),
}
