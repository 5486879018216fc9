"""Witten and Bell's six definitions of a word, for any script."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.corpus.suffix_order import count_codes
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.result import Abridged
from shannon_lab.text.alphabet import built_in_alphabets
from shannon_lab.text.corpus_file import Corpus
from shannon_lab.text.units import SPACE

DEFINITIONS = {
    1: "Between white space",
    2: "Outer punctuation off",
    3: "Runs of letters",
    4: "1 in lower case",
    5: "2 in lower case",
    6: "3 in lower case",
}
PLAINEST = 6
_CHUNK = 1 << 20
_WHITE_SPACE = re.compile(r"\s")
_JOINERS = "\u200c\u200d"  # They shape letters inside Persian and Indic words.
_SOFT_HYPHEN = "\xad"
_IDEOGRAPHS = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_UNSPACED = re.compile(f"[{_IDEOGRAPHS}\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_LONGEST_SPACED_RUN = 8


@dataclass(frozen=True, eq=False)
class Words(Abridged):
    """A text as a sequence of words."""

    types: list[str]
    """In order of first appearance."""
    sequence: NDArray[np.int32]
    """An index into `types` for each token."""

    def __len__(self) -> int:
        return len(self.sequence)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return count_codes(self.sequence)[: len(self.types)]

    @property
    def sample(self) -> Sample:
        return Sample(self.counts, self.sequence)

    @property
    def mean_length(self) -> float:
        """Characters a token."""
        return float(self.counts @ np.fromiter(map(len, self.types), np.int64)) / len(self)

    def spell(self, start: int, length: int) -> str:
        return " ".join(self.types[number] for number in self.sequence[start : start + length].tolist())

    def part(self, tokens: slice) -> "Words":
        """A stretch of the text, with only the types that it has."""
        kept, firsts, places = np.unique(self.sequence[tokens], return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        return Words(
            [self.types[n] for n in kept[order].tolist()], np.argsort(order).astype(np.int32)[places]
        )

    def rewritten(self, rule: Callable[[str], list[str]]) -> "Words":
        """Each word replaced by none, one or several. The rule runs once a type."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        parts = list(map(rule, self.types))
        flat = np.fromiter(map(numbers.__getitem__, chain.from_iterable(parts)), np.int32)
        sizes = np.fromiter(map(len, parts), np.int32)
        stops = np.cumsum(sizes)
        pieces = [flat[:0]]
        for start in range(0, len(self), _CHUNK):
            tokens = self.sequence[start : start + _CHUNK]
            lengths = sizes.take(tokens)
            shifts = np.repeat(stops.take(tokens) - np.cumsum(lengths), lengths)
            pieces.append(flat.take(shifts + np.arange(len(shifts))))
        return Words(list(numbers), np.concatenate(pieces))


class WordRules:
    """The rules by which the definitions turn a run of characters between white space into words."""

    def __init__(self, characters: set[str], language: str) -> None:
        kinds = {c: "M" if c in _JOINERS else unicodedata.category(c)[0] for c in characters}
        self.punctuation = "".join(c for c, kind in kinds.items() if kind not in "LMN")
        self._breaks = {ord(c): SPACE for c, kind in kinds.items() if kind not in "LM"} | {
            ord(_SOFT_HYPHEN): ""
        }
        self._marks = "".join(c for c, kind in kinds.items() if kind == "M")
        alphabet = built_in_alphabets().get(language)
        self._casing = str.maketrans(dict(alphabet.replace)) if alphabet and alphabet.replace else None

    def stripped(self, word: str) -> list[str]:
        return [core] if (core := word.strip(self.punctuation)) else []

    def letter_runs(self, word: str) -> list[str]:
        if word.isalpha():
            return [word]
        return [run for run in word.translate(self._breaks).split() if run.strip(self._marks)]

    def lowered(self, word: str) -> list[str]:
        return [(word.translate(self._casing) if self._casing else word).lower()]


class SplitText:
    """A text split at white space once, from which each definition's words follow."""

    def __init__(self, corpus: Corpus, *, ideographs: bool = False, track: Track = untracked) -> None:
        """With `ideographs`, each Chinese character is a word."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        pieces = []
        for piece in track(list(_pieces(corpus.printed)), "Reading words"):
            text = corpus.printed[piece]
            tokens = re.findall(rf"[{_IDEOGRAPHS}]|[^\s{_IDEOGRAPHS}]+", text) if ideographs else text.split()
            pieces.append(np.fromiter(map(numbers.__getitem__, tokens), np.int32, len(tokens)))
        self._name, self._made = corpus.name, {1: Words(list(numbers), np.concatenate(pieces))}
        self.rules = WordRules(set("".join(numbers)), corpus.language)

    def by(self, definition: int) -> Words:
        """The words under one definition. There may be none."""
        if definition not in DEFINITIONS:
            raise LabError(f"There is no definition {definition} of a word. Give one from 1 to 6.")
        if definition not in self._made:
            if definition > 3:
                self._made[definition] = self.by(definition - 3).rewritten(self.rules.lowered)
            else:
                rule = self.rules.stripped if definition == 2 else self.rules.letter_runs
                self._made[definition] = self._made[1].rewritten(rule)
        return self._made[definition]

    def required(self, definition: int) -> Words:
        if not (words := self.by(definition)):
            raise LabError(
                f"{self._name} has no words by definition {definition}. Give a text, or use --definition 1."
            )
        return words


def words_of(
    corpus: Corpus, definition: int = PLAINEST, *, ideographs: bool = False, track: Track = untracked
) -> Words:
    """The words of the unfolded text, by one of the paper's six definitions.

    Parameters
    ----------
    ideographs
        Count each ideograph as a word.

    Returns
    -------
    Words
        The distinct `types`, their `counts`, and the text as a `sequence` of their numbers.

    References
    ----------
    Witten and Bell, Source models for natural language text.

    Examples
    --------
    >>> len(lab.words_of(lab.Corpus("To be, or not to be")))
    6
    """
    return SplitText(corpus, ideographs=ideographs, track=track).required(definition)


def recounted(counts: Mapping[str, int], definition: int = PLAINEST, language: str = "en") -> Counter[str]:
    """A table of word counts as it would be by one of the definitions."""
    rules = WordRules(set("".join(counts)), language)
    split = (str.split, rules.stripped, rules.letter_runs)[(definition - 1) % 3]
    words: Counter[str] = Counter()
    for written, times in counts.items():
        for word in chain.from_iterable(map(split, written.split())):
            words[rules.lowered(word)[0] if definition > 3 else word] += times
    return words


def lacks_spaces(corpus: Corpus) -> bool:
    """True of unsegmented Chinese, Japanese, Thai and the like, where the definitions find phrases and not words."""
    start = len(corpus.printed) // 2
    middle = corpus.printed[start : start + 5000]
    unspaced = len(_UNSPACED.findall(middle))
    return unspaced > len(middle) / 2 and unspaced > _LONGEST_SPACED_RUN * len(middle.split())


def _pieces(text: str) -> Iterator[slice]:
    start = 0
    while start < len(text):
        found = _WHITE_SPACE.search(text, start + _CHUNK)
        stop = found.end() if found else len(text)
        yield slice(start, stop)
        start = stop
