"""A text as samples of letters, words or their n-grams, and the entropy rate from those."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from shannon_lab.corpus.letters import letters_of
from shannon_lab.corpus.orders import HIGHEST_ORDER
from shannon_lab.corpus.rank_laws.fits import Spelling
from shannon_lab.corpus.small_samples.estimators import DEFAULT_ESTIMATOR, ZmlOptions, estimate_entropy
from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.corpus.suffix_order import count_codes, sort_text
from shannon_lab.corpus.words import Words
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.result import Result
from shannon_lab.stats.estimate import Estimate
from shannon_lab.text.corpus_file import Corpus
from shannon_lab.text.units import SPACE


@dataclass(frozen=True, eq=False)
class Units:
    """A text as letters or words, from which n-grams of any length are taken."""

    sample: Sample
    gap: int | None = None
    """A symbol that no n-gram may hold."""

    def grams(self, length: int = 1, track: Track = untracked) -> Sample:
        """The overlapping n-grams of one length."""
        return next(self.grams_by_length([length], track))

    def grams_by_length(self, lengths: Sequence[int], track: Track = untracked) -> Iterator[Sample]:
        single, longest = self.sample, max(lengths, default=0)
        if not 1 <= longest <= HIGHEST_ORDER + 1:
            raise LabError(f"Cannot take n-grams of {longest}. Give a length from 1 to {HIGHEST_ORDER + 1}.")
        if longest == 1 and self.gap is None:
            yield single
            return
        if single.sequence is None:
            raise LabError("A table of counts has no order to take n-grams from. Give the text itself.")
        codes = single.sequence.astype(np.min_scalar_type(len(single.counts))) + 1
        text = sort_text(codes, longest, track)
        for length in track(lengths, "Lengths"):
            sequence = text.numbered(length)
            if self.gap is not None:
                gaps = np.cumsum(np.append(False, single.sequence == self.gap), dtype=np.int32)
                sequence = sequence[gaps[length:] == gaps[:-length]]
            if not len(sequence):
                raise LabError(
                    f"The text has no n-gram of length {length}. Give a longer text, or a shorter length."
                )
            size = single.alphabet_size**length if single.alphabet_size and self.gap is None else None
            yield Sample(count_codes(sequence), sequence, size)


def letter_units(corpus: Corpus, *, raw: bool = False, within_words: bool = False) -> Units:
    """Folded or `raw` letters. With `within_words`, n-grams hold no space.

    Returns
    -------
    Units
        Its `grams(n)` is a `Sample` for `estimate_entropy`.

    Examples
    --------
    >>> int(lab.letter_units(lab.Corpus("abab")).grams(2).counts.sum())
    3
    """
    letters = letters_of(corpus, raw=raw)
    gap = letters.symbols.index(SPACE) + 1 if within_words and SPACE in letters.symbols else None
    return Units(Sample(count_codes(letters.codes), letters.codes, letters.alphabet_size), gap)


def spelling_of(words: Words) -> Spelling:
    """The letter frequencies and word length that Miller's monkeys are given.

    Returns
    -------
    Spelling
        For `fit_laws`.

    Examples
    --------
    >>> spelling = lab.spelling_of(lab.words_of(lab.read_corpus("book.txt")))
    """
    by_count: dict[int, list[str]] = {}
    for word, count in zip(words.types, words.counts.tolist(), strict=True):
        by_count.setdefault(count, []).append(word)
    letters: Counter[str] = Counter()
    for count, alike in by_count.items():
        letters.update({letter: times * count for letter, times in Counter("".join(alike)).items()})
    return Spelling(np.array(list(letters.values())), words.mean_length)


@dataclass(frozen=True)
class RateStep(Result):
    order: int
    block: Estimate
    """The entropy of n-grams of `order + 1` symbols."""
    conditional: Estimate
    """That, less the entropy of n-grams one shorter."""

    def json_fields(self) -> dict[str, object]:
        return {"order": self.order, **self.conditional.to_json(), "block": self.block}


def entropy_rate(
    units: Units,
    estimators: Sequence[str] = (DEFAULT_ESTIMATOR,),
    *,
    max_order: int = 3,
    options: ZmlOptions | None = None,
    track: Track = untracked,
) -> dict[str, list[RateStep]]:
    """Each estimator's conditional entropies H_(k+1) − H_k from order 0, which tend to the rate while data lasts.

    Parameters
    ----------
    units
        From `letter_units`.
    estimators, options
        As for `estimate_entropy`.
    max_order
        The longest context.

    Returns
    -------
    dict[str, list[RateStep]]
        For each estimator and order, the `block` and the `conditional` entropy.

    Examples
    --------
    >>> steps = lab.entropy_rate(lab.letter_units(lab.Corpus("ab" * 500)), ["plug-in"], max_order=1)["plug-in"]
    >>> [round(abs(step.conditional.bits), 2) for step in steps]
    [1.0, 0.0]
    """
    rates: dict[str, list[RateStep]] = {name: [] for name in estimators}
    for order, sample in enumerate(units.grams_by_length(range(1, max_order + 2), track)):
        for name, steps in rates.items():
            block = estimate_entropy(sample, name, options)
            conditional = _difference(block, steps[-1].block if steps else Estimate(0.0), sample)
            if units.gap is not None:
                conditional = conditional.noting(
                    "N-grams inside words do not chain, so this is no entropy rate."
                )
            steps.append(RateStep(order, block, conditional))
    return rates


def _difference(longer: Estimate, shorter: Estimate, sample: Sample) -> Estimate:
    if longer.bits is None or shorter.bits is None:
        return Estimate.missing((longer if longer.bits is None else shorter).reason)
    tokens = sample.spectrum.total_tokens
    # There is one n-gram fewer at each length, which alone can move the difference by about 1/N.
    if longer.bits < shorter.bits - 2 / tokens:
        return Estimate.missing(
            "Longer n-grams came out with less entropy than shorter ones. Give a lower order."
        )
    is_sparse = sample.spectrum.seen(1) > tokens / 10
    note = (
        "Over a tenth of the n-grams occur just once, so the text is too short to trust this."
        if is_sparse
        else ""
    )
    return Estimate(max(longer.bits - shorter.bits, 0.0), note=note)
