"""Miller's monkeys, who type letters at random and end each word with a fixed chance."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shannon_lab.errors import LabError
from shannon_lab.stats.intervals import Floats

MOST_MONKEY_WORDS = 10**7
_MIXER = 0x9E3779B97F4A7C15


def miller_constants(space: float = 0.18, letters: int = 26) -> tuple[float, float, float]:
    """b, c and B in p(r) = b/(c + r)^B: B = 1 − ln(1−p)/ln A, c = (A+1)/(2(A−1)), b = p c^B/(1−p).

    Parameters
    ----------
    space, letters
        The chance p of a space, and the number A of equally likely letters.

    Returns
    -------
    tuple[float, float, float]
        b, c and B.

    References
    ----------
    Witten and Bell, Source models for natural language text.

    Examples
    --------
    >>> [round(constant, 2) for constant in lab.miller_constants()]
    [0.11, 0.54, 1.06]
    """
    _check(space, letters)
    exponent = 1 - math.log(1 - space) / math.log(letters)
    shift = (letters + 1) / (2 * (letters - 1))
    return space * shift**exponent / (1 - space), shift, exponent


def miller_plateaus(ranks: int, space: float = 0.18, letters: int = 26) -> Floats:
    """The exact chance of the word at each rank. Words of one length are equally likely, so it falls in steps."""
    _check(space, letters)
    last_ranks = np.cumsum(float(letters) ** np.arange(1, math.log(ranks, letters) + 2))
    lengths = np.searchsorted(last_ranks, np.arange(1, ranks + 1)) + 1
    return np.asarray(space / (1 - space) * ((1 - space) / letters) ** lengths)


def monkey_words(
    letter_weights: ArrayLike, space: float = 0.18, words: int = 10**6, *, rng: int | np.random.Generator = 0
) -> NDArray[np.int64]:
    """The counts of the words that a simulated monkey types, commonest first.

    Parameters
    ----------
    letter_weights, space
        How often each letter is struck, and the chance of a space.
    words, rng
        How many to type, and a seed or generator.

    Returns
    -------
    ndarray
        One count for each distinct word.

    Examples
    --------
    >>> int(lab.monkey_words([1, 1, 2], words=100).sum())
    100
    """
    weights = np.asarray(letter_weights, np.float64)
    _check(space, int(np.count_nonzero(weights > 0)))
    if not 1 <= words <= MOST_MONKEY_WORDS:
        raise LabError(f"Cannot simulate {words:,} words. Give from 1 to {MOST_MONKEY_WORDS:,}.")
    generator = np.random.default_rng(rng)
    # A word is kept as a 64-bit hash. Those still being typed come first.
    hashes, typing = np.zeros(words, np.uint64), words
    keys = generator.integers(2**63, size=len(weights), dtype=np.uint64)
    while typing:
        struck = np.repeat(keys, generator.multinomial(typing, weights / weights.sum()))
        generator.shuffle(struck)
        unfinished = hashes[:typing]
        unfinished += struck
        unfinished *= _MIXER
        unfinished ^= unfinished >> 29
        typing = int(generator.binomial(typing, 1 - space))
    return np.sort(np.unique(hashes, return_counts=True)[1])[::-1]


def _check(space: float, letters: int) -> None:
    if not 0.01 <= space < 1 or letters < 2:
        raise LabError(
            "Monkeys need two or more letters, and words of more than 1 and up to 100 letters on average."
        )
