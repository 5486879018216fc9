"""Thisted and Efron's (1987) tests: does a short text use an author's rare words as often as the author would?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.corpus.unseen import expected_types
from shannon_lab.corpus.words import Words
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.result import Result
from shannon_lab.stats.intervals import Floats

_BAND_EDGES = (0, 1, 2, 3, 5, 10, 20, 40, 100)
_STEADY = 0.5  # The series for a count is trusted while θ × count is no more than this.
_FEWEST_BANDS = 4
_FEWEST_EXPECTED = 5
_OWN_PASSAGES = 99
_ENDING = 430  # The length of Thisted and Efron's poem.


@dataclass(frozen=True)
class Band:
    """The text's different words that the author used from `least` to `most` times."""

    least: int
    most: int
    observed: int
    expected: float

    @property
    def label(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least}–{self.most}"


@dataclass(frozen=True)
class AuthorFit(Result):
    """A text against one author. Each z is standard normal if its words are independent draws of theirs."""

    author: str
    tokens: int
    """The author's."""
    bands: list[Band] = field(default_factory=list)
    total_z: float | None = None
    """Too many rare words, or too few, in all. Its variance is binomial, since the text's length is fixed."""
    new_z: float | None = None
    """Too many or too few of those are new."""
    slope_z: float | None = None
    """Among the rest, a lean towards the author's commoner words (above 0) or rarer ones."""
    misfit: float | None = None
    """The Poisson deviance a band: about 1 for independent draws."""
    p: float | None = None
    own_passages: int = 0
    own_worse: int = 0
    """How many of the author's own passages of this length, each held out in turn, fit as badly or worse."""
    new_words: list[str] = field(default_factory=list)
    reason: str = ""


def ascribe(
    text: Words, authors: Mapping[str, Words | Mapping[str, int]], track: Track = untracked
) -> list[AuthorFit]:
    """Test a text against each author's words, or table of word counts. The closest fit comes first.

    Parameters
    ----------
    text
        From `words_of`.
    authors
        By name.

    Returns
    -------
    list[AuthorFit]
        How far the text's rare and new words depart from what each author's vocabulary predicts.

    References
    ----------
    Thisted and Efron (1987).

    Examples
    --------
    >>> words = lab.words_of(lab.read_corpus("book.txt"))
    >>> lab.ascribe(lab.words_of(lab.Corpus("the river and the town")), {"book": words})[0].author
    'book'
    """
    fits = [_fit(text, name, canon, track) for name, canon in authors.items()]
    return sorted(fits, key=lambda fit: math.inf if fit.misfit is None else fit.misfit)


def ending_of(text: Words) -> tuple[Words, Words]:
    """A text's last words and all before them, to see what the test makes of a true author."""
    length = min(_ENDING, len(text) // 20)
    if not length:
        raise LabError("The text is too short to test against itself. Give a file for each author after it.")
    return text.part(slice(-length, None)), text.part(slice(-length))


def _fit(text: Words, author: str, canon: Words | Mapping[str, int], track: Track) -> AuthorFit:
    from scipy.special import chdtrc

    counts = dict(zip(canon.types, canon.counts.tolist(), strict=True)) if isinstance(canon, Words) else canon
    spectrum = Spectrum.of(list(counts.values()))
    tokens = spectrum.total_tokens
    edges = [edge for edge in _BAND_EDGES if edge * len(text) <= _STEADY * tokens]
    if len(edges) <= _FEWEST_BANDS:
        needed = math.ceil(_BAND_EDGES[_FEWEST_BANDS] * len(text) / _STEADY)
        reason = f"The author has {tokens:,} words, and a text of {len(text):,} needs {needed:,}. Give more."
        return AuthorFit(author, tokens, reason=reason)
    seen = np.array([counts.get(word, 0) for word in text.types])
    observed, expected = _tally(seen, spectrum, len(text), edges)
    if expected.sum() < _FEWEST_EXPECTED or not (expected > 0).all():
        reason = "Too few rare words are expected to test. Give a longer text, and more of the author."
        return AuthorFit(author, tokens, reason=reason)
    if expected[0] >= _FEWEST_EXPECTED and (seen >= text.counts).all():
        reason = "Every word of the text is in the author's file, which seems to hold it. Take the text out."
        return AuthorFit(author, tokens, reason=reason)

    bands = [
        Band(least, stop - 1, int(found), float(mean))
        for (least, stop), found, mean in zip(pairwise(edges), observed, expected, strict=True)
    ]
    misfit, rare = _misfit(observed, expected), float(expected.sum())
    own = _own_misfits(canon, len(text), edges, track) if isinstance(canon, Words) else []
    return AuthorFit(
        author,
        tokens,
        bands,
        total_z=float(observed.sum() - rare) / math.sqrt(max(rare * (1 - rare / len(text)), 1)),
        new_z=_trend_z(observed, expected, np.array([float(band.most == 0) for band in bands])),
        slope_z=_trend_z(
            observed[1:], expected[1:], np.log([(b.least + 1) * (b.most + 1) for b in bands[1:]])
        ),
        misfit=misfit,
        p=float(chdtrc(len(bands), misfit * len(bands))),
        own_passages=len(own),
        own_worse=sum(other >= misfit for other in own),
        new_words=sorted(word for word in text.types if not counts.get(word)),
    )


def _tally(
    seen: NDArray[np.int64], spectrum: Spectrum, length: int, edges: list[int]
) -> tuple[Floats, Floats]:
    """Observed and expected types in each band, for a text of `length` whose types were `seen` so often."""
    theta = length / spectrum.total_tokens
    observed = np.diff(np.searchsorted(np.sort(seen), edges)).astype(np.float64)
    return observed, np.add.reduceat(
        [expected_types(spectrum, theta, count) for count in range(edges[-1])], edges[:-1]
    )


def _misfit(observed: Floats, expected: Floats) -> float:
    return 2 * float(np.mean(observed * np.log(np.maximum(observed, 1) / expected) - observed + expected))


def _trend_z(observed: Floats, expected: Floats, values: Floats) -> float | None:
    """The score test that, given their total, the counts lean on `values` no more than expected."""
    if not observed.any():
        return None
    centred = values - np.average(values, weights=expected)
    return float(observed @ centred / math.sqrt(observed.sum() * np.average(centred**2, weights=expected)))


def _own_misfits(canon: Words, length: int, edges: list[int], track: Track) -> list[float]:
    """Real words come in bursts, so an author's own passages fit worse than independent draws would."""
    starts = (
        np.linspace(0, len(canon) - length, min(_OWN_PASSAGES, len(canon) // length)).astype(int).tolist()
    )
    misfits = []
    for start in track(starts, "The author's own passages"):
        types, times = np.unique(canon.sequence[start : start + length], return_counts=True)
        rest = canon.counts.copy()
        rest[types] -= times
        observed, expected = _tally(rest[types], Spectrum.of(rest), length, edges)
        if (expected > 0).all():
            misfits.append(_misfit(observed, expected))
    return misfits
