"""How many new words more text would bring, and a check on a part held out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shannon_lab.corpus import unseen
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.corpus.suffix_order import count_codes
from shannon_lab.corpus.unseen import EULER_TERMS, NewTypes
from shannon_lab.corpus.words import Words
from shannon_lab.errors import LabError
from shannon_lab.result import Result

_SHORT_THETA = 0.1  # Up to here, the further text's words are also broken down by how often they were seen.
_GROWTH_POINTS = 200


@dataclass(frozen=True, eq=False)
class Vocabulary(Result):
    """A text's vocabulary, and the new words predicted in a further text `theta` times as long."""

    spectrum: Spectrum
    types: int
    tokens: int | None
    """Unknown for a spectrum that was cut short, unless it is given."""
    theta: float
    terms: int
    observed: int | None = None
    """The new words that the held-out part does have."""
    growth: NDArray[np.int64] | None = None
    """Rows of tokens read and types met so far, over the whole text."""

    def at(self, theta: float) -> NewTypes:
        """Good and Toulmin's series up to θ = 1, and its Euler transform where it diverges."""
        if theta > 1:
            return unseen.euler_transform(self.spectrum, theta, self.terms)
        return unseen.good_toulmin(self.spectrum, theta, commoner=self.types - self.spectrum.total_types)

    @property
    def predicted(self) -> NewTypes:
        return self.at(self.theta)

    def methods(self) -> list[NewTypes]:
        return [
            unseen.good_toulmin(self.spectrum, self.theta, commoner=self.types - self.spectrum.total_types),
            unseen.euler_transform(self.spectrum, self.theta, self.terms),
            unseen.negative_binomial(self.spectrum, self.theta),
        ]

    def expected_by_count(self) -> list[float]:
        """For a short further text: its types that the known one has never, once and twice."""
        counts = range(3 if self.theta <= _SHORT_THETA else 0)
        return [max(unseen.expected_types(self.spectrum, self.theta, count), 0.0) for count in counts]

    def json_fields(self) -> dict[str, object]:
        return self.predicted.to_json() | {
            "observed": self.observed,
            "tokens": self.tokens,
            "types": self.types,
            "theta": self.theta,
            "methods": self.methods(),
            "expected_by_count": self.expected_by_count(),
        }


def predict_vocabulary(
    known: Words | Spectrum | Mapping[str, int],
    *,
    theta: float | None = None,
    more: int | None = None,
    tokens: int | None = None,
    types: int | None = None,
    terms: int = EULER_TERMS,
) -> Vocabulary:
    """The new words in `theta` times as much text again (1 unless given), or in `more` tokens.

    `tokens` and `types` are the totals of a spectrum whose commonest words are left off.

    Parameters
    ----------
    known, terms
        The words so far, and the terms of the series after Euler's transformation.

    Returns
    -------
    Vocabulary
        With the estimate in `predicted`.

    References
    ----------
    Efron and Thisted (1976).

    Examples
    --------
    >>> lab.predict_vocabulary({"the": 3, "cat": 1, "sat": 1}, more=5).theta
    1.0
    """
    if isinstance(known, Spectrum):
        spectrum = known
    else:
        spectrum = Spectrum.of(known.counts if isinstance(known, Words) else list(known.values()))
    if theta is not None and more is not None:
        raise LabError("The further text has two sizes. Give --theta or --more, not both.")
    if (types and types < spectrum.total_types) or (tokens and tokens < spectrum.total_tokens):
        raise LabError(
            f"There are {spectrum.total_tokens:,} tokens and {spectrum.total_types:,} types already. "
            "Give totals no smaller than those, or none."
        )
    is_cut_short = (types or 0) > spectrum.total_types or (known is spectrum and spectrum.seems_cut_short)
    tokens = tokens or (None if is_cut_short else spectrum.total_tokens)
    if more is not None:
        if tokens is None:
            raise LabError(
                "The spectrum leaves off the commonest words, so the text's length is unknown. Give --tokens."
            )
        theta = more / tokens
    theta = 1.0 if theta is None else theta
    unseen.euler_transform(spectrum, theta, terms)  # Refuses a bad θ or `terms` now, not on first use.
    if is_cut_short:
        terms = min(terms, int(spectrum.counts[-1]))
    growth = _growth(known) if isinstance(known, Words) else None
    return Vocabulary(spectrum, types or spectrum.total_types, tokens, theta, terms, growth=growth)


def check_vocabulary(words: Words, split: float = 0.5, *, terms: int = EULER_TERMS) -> Vocabulary:
    """Predict from the first `split` of the tokens, and count what the rest does bring.

    Parameters
    ----------
    terms
        Of the series for new words, after Euler's transformation.

    Returns
    -------
    Vocabulary
        The predictions, with the true number of new words in `observed`.

    References
    ----------
    Efron and Thisted (1976).

    Examples
    --------
    >>> lab.check_vocabulary(lab.words_of(lab.Corpus("a b a c a b d e"))).observed
    2
    """
    if not 0 < split < 1:
        raise LabError(f"Cannot split a text at {split:g}. Give a share between 0 and 1, such as 0.5.")
    cut = int(len(words) * split)
    if not cut:
        raise LabError("The first part would have no words. Give a longer text, or a larger --split.")
    spectrum = Spectrum.of(count_codes(words.sequence[:cut]))
    found = predict_vocabulary(spectrum, theta=(1 - split) / split, tokens=cut, terms=terms)
    return replace(found, observed=len(words.types) - spectrum.total_types, growth=_growth(words))


def _growth(words: Words) -> NDArray[np.int64]:
    starts = np.unique(np.linspace(0, len(words), _GROWTH_POINTS, endpoint=False).astype(np.int64))
    # Types are numbered as they first appear, so the highest number so far counts them.
    met = np.maximum.accumulate(np.maximum.reduceat(words.sequence, starts)) + 1
    return np.stack((np.append(starts, len(words)), np.append(0, met)))
