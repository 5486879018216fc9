"""Word statistics: the six definitions, word n-grams, ranks and types (Witten and Bell's Tables 2 to 6)."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from shannon_lab.corpus.letters import Frequent, commonest_grams
from shannon_lab.corpus.orders import Order, check_order, order_entropies
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.corpus.suffix_order import sort_text
from shannon_lab.corpus.word_forms import WordForm, kind_counts, word_forms
from shannon_lab.corpus.words import DEFINITIONS, SplitText, Words
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.result import Result
from shannon_lab.text.corpus_file import Corpus

_LISTED_LENGTHS = 3


@dataclass(frozen=True)
class DefinitionSummary(Result):
    definition: int
    tokens: int
    types: int
    bits: float | None
    mean_length: float | None

    def json_fields(self) -> dict[str, object]:
        why = {} if self.tokens else {"reason": "The text has no words by this definition."}
        return super().json_fields() | why


@dataclass(frozen=True, eq=False)
class WordStatistics(Result):
    """A text's words summed up under all six definitions, and in detail under one."""

    definitions: list[DefinitionSummary]
    definition: int
    """The definition behind all the fields below except `kinds` and `forms`."""
    orders: list[Order]
    """In bits a word."""
    symbols_per_word: float
    """The mean length, plus a space unless ideographs are the words. It converts bits a word to bits a letter."""
    commonest: dict[int, list[Frequent]]
    """By length. Length 1 is the head of the rank-frequency table."""
    spectrum: Spectrum
    """The type-token table."""
    kinds: dict[str, int]
    forms: list[WordForm]
    ranked: NDArray[np.int64] = field(repr=False)

    def per_letter(self, order: Order) -> float | None:
        return None if order.bits is None else order.bits / self.symbols_per_word

    def json_fields(self) -> dict[str, object]:
        spectrum = zip(self.spectrum.counts.tolist(), self.spectrum.types.tolist(), strict=True)
        return {
            "definitions": self.definitions,
            "definition": self.definition,
            "orders": [
                order.to_json() | {"bits_per_letter": self.per_letter(order)} for order in self.orders
            ],
            "commonest": self.commonest,
            "spectrum": [{"count": count, "types": types} for count, types in spectrum],
            "kinds": self.kinds,
            "forms": self.forms,
        }


def word_statistics(
    corpus: Corpus,
    *,
    definition: int = 1,
    max_order: int = 2,
    top: int = 10,
    forms: str | None = None,
    ideographs: bool = False,
    track: Track = untracked,
) -> WordStatistics:
    """Count the words of the unfolded text. `forms` asks for the forms of the words that start so.

    Parameters
    ----------
    definition
        Which of the six definitions of a word to detail.
    max_order, top
        The most words of context, and how many n-grams of each length to list.
    ideographs
        Count each ideograph as a word.

    Returns
    -------
    WordStatistics
        With the entropy at each order in `orders`.

    References
    ----------
    Witten and Bell, Source models for natural language text.

    Examples
    --------
    >>> len(lab.word_statistics(lab.read_corpus("book.txt"), max_order=1).definitions)
    6
    """
    check_order(max_order)
    split = SplitText(corpus, ideographs=ideographs, track=track)
    words = split.required(definition)
    if len(words.types) < 2:
        raise LabError(
            f"{corpus.name} has only one word, so there is nothing to predict. Give a text with two or more."
        )
    text = sort_text((words.sequence + 1).view(np.uint32), max(max_order + 1, _LISTED_LENGTHS), track)
    sample = words.sample
    return WordStatistics(
        [_summary(number, split.by(number)) for number in track(list(DEFINITIONS), "Definitions")],
        definition,
        order_entropies(text, len(words.types), max_order, held_out=True, track=track),
        words.mean_length + (not ideographs),
        commonest_grams(text, words.spell, _LISTED_LENGTHS, top),
        sample.spectrum,
        kind_counts(split),
        [] if forms is None else word_forms(split, forms),
        sample.ranked,
    )


def _summary(definition: int, words: Words) -> DefinitionSummary:
    if not words:
        return DefinitionSummary(definition, 0, 0, None, None)
    return DefinitionSummary(
        definition, len(words), len(words.types), Spectrum.of(words.counts).bits(), words.mean_length
    )
