"""What every model offers."""

from collections.abc import Sequence
from enum import Enum
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet

Probabilities = NDArray[np.float64]
Cases = Sequence[tuple[str, str]]
"""Contexts, each with a text that follows it."""
_CELLS_AT_ONCE = 1_000_000


class Ability(Enum):
    """Something that a model may be asked to do."""

    LETTERS = "predict letters"
    TRUE_WORDS = "score the words of a text"
    ANY_WORDS = "score words other than the true ones"
    DRAWS = "draw words"


class Model(Protocol):
    """A predictor for one alphabet and one direction. It reads folded text in play order: backwards in reverse.

    A subclass needs `alphabet` and `predict`, and inherits the rest.
    """

    alphabet: Alphabet
    reads_print: bool = False
    """If true, the model is given its context as printed, with capitals and punctuation."""

    def predict(self, context: str, text: str) -> Probabilities:
        """One row for each symbol of `text`: its distribution given `context` and the text before it.

        Rows are positive and sum to 1. A call does not affect later ones.
        """
        ...

    def predict_each(self, cases: Cases) -> Probabilities:
        """The rows of `predict` for each context and text in turn. A model overrides this to do them together."""
        return np.concatenate([self.predict(context, text) for context, text in cases])

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        """What `predict` gives to each true symbol. A model overrides this to score long texts without rows."""
        return self.predict(context, text)[np.arange(len(text)), self.alphabet.encode(text)]

    def probabilities_each(self, cases: Cases) -> Probabilities:
        """What `predict_each` gives to each true symbol."""
        found = [np.empty(0)]
        together = max(1, _CELLS_AT_ONCE // len(self.alphabet) // max([1, *(len(text) for _, text in cases)]))
        for start in range(0, len(cases), together):
            some = cases[start : start + together]
            truth = self.alphabet.encode("".join(text for _, text in some))
            found.append(self.predict_each(some)[np.arange(len(truth)), truth])
        return np.concatenate(found)

    def next_rows(self, cases: Cases) -> Probabilities:
        """For each case, the distribution of the symbol after its text."""
        return self.predict_each([(context + text, self.alphabet.symbols[0]) for context, text in cases])

    def caveats(self, text: str) -> list[str]:
        """What a reader must know before quoting this model's score on `text`."""
        return []


class NarrowedModel(Model):
    """A model restricted to some of its symbols, as a subject's keyboard is."""

    def __init__(self, wider: Model, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.reads_print = wider.reads_print
        self._wider = wider
        own, known = alphabet.unpacked, wider.alphabet.unpacked
        if missing := [symbol for symbol in own.symbols if symbol not in known]:
            raise LabError(f"The model lacks the symbol {missing[0]!r}. Use one made for this alphabet.")
        self._columns = np.array([known.index[symbol] for symbol in own.symbols])
        theirs = "".join(map(known.packed.symbols.__getitem__, self._columns.tolist()))
        self._stand_ins = {ord(a): b for a, b in zip(alphabet.characters, theirs, strict=True) if a != b}

    def predict(self, context: str, text: str) -> Probabilities:
        return self.predict_each([(context, text)])

    def predict_each(self, cases: Cases) -> Probabilities:
        return self._narrowed(self._wider.predict_each(self._as_wider(cases)))

    def next_rows(self, cases: Cases) -> Probabilities:
        return self._narrowed(self._wider.next_rows(self._as_wider(cases)))

    def _as_wider(self, cases: Cases) -> Cases:
        table = self._stand_ins
        return [(a.translate(table), b.translate(table)) for a, b in cases] if table else cases

    def _narrowed(self, wider: Probabilities) -> Probabilities:
        rows = wider.take(self._columns, axis=1)
        return np.asarray(rows / rows.sum(axis=1, keepdims=True))

    def caveats(self, text: str) -> list[str]:
        return self._wider.caveats(text)
