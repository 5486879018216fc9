"""Random text from a model, and the papers' series of approximations to a language."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shannon_lab.errors import LabError
from shannon_lab.models.contexts import has_word_breaks
from shannon_lab.models.ngram import NgramModel
from shannon_lab.models.protocol import Model
from shannon_lab.models.trained import TrainedModel, train_model
from shannon_lab.progress import Track, untracked
from shannon_lab.text.corpus_file import Corpus
from shannon_lab.text.folding import fold_text
from shannon_lab.text.units import SPACE

MOST_SYMBOLS = 20_000
_RUN_UP = 100
_LETTER_ORDERS = (-1, 0, 1, 2, 3, 5, 11)
_WORD_ORDERS = (0, 1, 2, 5)


class Approximation(NamedTuple):
    """Random text from a model of letters or of words, with `order` of them as context."""

    unit: str
    """`letter` or `word`."""
    order: int
    text: str


def generate_text(
    model: Model,
    symbols: int = 300,
    *,
    seed: int,
    prompt: str = "",
    smoothed: bool = False,
    track: Track = untracked,
) -> str:
    """Draw symbols one by one, going on from the whole words of `prompt`. The result is in reading order.

    An n-gram model draws from its counts as they are, as the papers did, unless `smoothed`.

    Parameters
    ----------
    model
        From `load_model` or `train_model`.
    symbols, seed
        How many to draw, and what fixes the draws.

    Returns
    -------
    str
        The text drawn.

    Examples
    --------
    >>> model = lab.train_model(lab.read_corpus("book.txt"), "ngram", 2)
    >>> len(lab.generate_text(model, 40, seed=1))
    40
    """
    if not 0 < symbols <= MOST_SYMBOLS:
        raise LabError(f"Ask for 1 to {MOST_SYMBOLS:,} symbols, not {symbols:,}.")
    inner = model.inner if isinstance(model, TrainedModel) else model
    counts = inner if isinstance(inner, NgramModel) and not smoothed else None
    step = -1 if isinstance(model, TrainedModel) and model.reverse else 1
    letters, gap = model.alphabet.symbols, SPACE * has_word_breaks(model.alphabet)
    given = fold_text(prompt, model.alphabet).strip()[::step]
    given += gap if given else ""
    text = opening = prompt.strip() + gap if model.reads_print and given else gap + given
    # From a cold start the counts are those of short contexts, so the opening is thrown away.
    run_up = _RUN_UP if counts and not given else 0
    for draw in track(np.random.default_rng(seed).random(symbols + 2 * run_up).tolist(), "Generating"):
        below = np.cumsum(counts.observed_next(text) if counts else model.next_rows([(text, "")])[0])
        text += letters[below.searchsorted(draw * below[-1], side="right")]
    start = len(opening) + run_up
    start = max(start, text.find(gap, start, start + run_up) + len(gap))
    return model.alphabet.unpack((given + text[start : start + symbols])[::step])


def approximations(corpus: Corpus, symbols: int = 300, *, seed: int) -> Iterator[Approximation]:
    """Random text from the corpus's letters at rising orders, and then from its words (Shannon 1948).

    Parameters
    ----------
    symbols, seed
        The length of each text, and what fixes the draws.

    Returns
    -------
    Iterator[Approximation]
        Each with its `unit`, `order` and `text`.

    Examples
    --------
    >>> next(lab.approximations(lab.read_corpus("book.txt"), 40, seed=1)).unit
    'letter'
    """
    word_orders = _WORD_ORDERS if has_word_breaks(corpus.alphabet) else ()
    for unit, kind, orders in (("letter", "ngram", _LETTER_ORDERS), ("word", "word-ngram", word_orders)):
        for order in orders:
            yield Approximation(
                unit, order, generate_text(train_model(corpus, kind, order), symbols, seed=seed)
            )
