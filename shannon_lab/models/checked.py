"""Someone else's model, with every prediction checked. A row that is no distribution would give a false bound."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from shannon_lab.errors import FaultyModelError, LabError
from shannon_lab.models.blocks import blocks
from shannon_lab.models.protocol import Cases, Model, Probabilities
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet

_ROUNDING = 1e-3
_LEAST = 1e-30  # In place of 0, which has no logarithm.
_CELLS_AT_ONCE = 20_000_000
_PROBED = 40
_QUOTED = 30


class CheckedModel(Model):
    def __init__(
        self, own: Model, name: str, running: Callable[[], AbstractContextManager[None]] = nullcontext
    ) -> None:
        """`running` surrounds each call of the model's own code."""
        if not isinstance(getattr(own, "alphabet", None), Alphabet):
            raise LabError(
                f"{name} is not a model: it has no `alphabet`. Subclass shannon_lab.Model, and give it `predict` "
                'and `alphabet = shannon_lab.alphabet_for("en")`.'
            )
        self._own, self._name, self._running = own, name, running
        if not self._defines("predict"):
            raise LabError(f"{name} has no method `predict(context, text)`. Give it one.")
        self.alphabet = own.alphabet.packed
        self.reads_print = getattr(own, "reads_print", False)
        self._was_probed = False

    def predict(self, context: str, text: str) -> Probabilities:
        return self.predict_each([(context, text)])

    def predict_each(self, cases: Cases) -> Probabilities:
        rows = self._rows(cases)
        if (impossible := self._true_column(cases, rows) <= _LEAST).any():
            problem = "gives the true symbol no chance, which costs endless bits. Give every symbol a little."
            raise self._fault(cases, int(impossible.argmax()), problem)
        return rows

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        found = [np.empty(0)]
        for start, stop in track(blocks(0, len(text), _CELLS_AT_ONCE // len(self.alphabet)), "Scoring"):
            cases = [(context + text[:start], text[start:stop])]
            found.append(self._true_column(cases, self.predict_each(cases)))
        return np.concatenate(found)

    def probabilities_each(self, cases: Cases) -> Probabilities:
        parts = (cases[start:stop] for start, stop in blocks(0, len(cases), 1 + 50_000 // len(self.alphabet)))
        return np.concatenate([np.empty(0), *(self._true_column(some, self._rows(some)) for some in parts)])

    def next_rows(self, cases: Cases) -> Probabilities:
        return self._rows([(context + text, self.alphabet.symbols[0]) for context, text in cases])

    def caveats(self, text: str) -> list[str]:
        with self._running():
            return list(self._own.caveats(text)) if self._defines("caveats") else []

    def _defines(self, method: str) -> bool:
        found = getattr(self._own, method, None)
        return callable(found) and getattr(found, "__func__", None) is not getattr(Model, method)

    def _rows(self, cases: Cases) -> Probabilities:
        if self._defines("predict_each"):
            with self._running():
                given = self._own.predict_each(cases)
            rows = self._shaped(given, sum(len(text) for _, text in cases))
        else:
            rows = np.concatenate(
                [np.empty((0, len(self.alphabet))), *(self._predict(*c) for c in cases if c[1])]
            )
        sums = rows.sum(axis=1)
        if (wrong := ~((np.abs(sums - 1) <= _ROUNDING) & (rows >= 0).all(axis=1))).any():
            number = int(wrong.argmax())
            if not np.isfinite(sums[number]):
                problem = "has a value that is not a finite number"
            elif rows[number].min() < 0:
                problem = f"has the negative value {rows[number].min():.4g}, as logarithms would"
            else:
                problem = f"sums to {sums[number]:.6g}"
            raise self._fault(
                cases, number, f"{problem}. A row must be a distribution: probabilities that sum to 1."
            )
        if cases and not self._was_probed:
            self._check_for_peeking(*max(cases, key=lambda case: len(case[1])))
        return np.asarray(np.maximum(rows / sums[:, None], _LEAST))

    def _predict(self, context: str, text: str) -> Probabilities:
        with self._running():
            given = self._own.predict(context, text)
        return self._shaped(given, len(text))

    def _shaped(self, given: object, symbols: int) -> Probabilities:
        wanted = (symbols, len(self.alphabet))
        try:
            rows = np.asarray(given, np.float64)
        except (TypeError, ValueError, RuntimeError):
            rows = np.empty(())
        if rows.shape != wanted:
            found = (
                f"the shape {rows.shape}"
                if rows.ndim
                else f"a {type(given).__name__} that is no array of numbers"
            )
            raise FaultyModelError(
                f"{self._name}: predict gave {found}. It must give {wanted}: a row for each symbol of the text, "
                "and a column for each symbol of the alphabet."
            )
        return rows

    def _check_for_peeking(self, context: str, text: str) -> None:
        """A row that is off by one sees its own symbol, and scores too well. Changing that symbol shows it."""
        text, symbols = text[:_PROBED], self.alphabet.symbols
        if not text:
            return
        kept = len(text) // 2
        other = text[:kept] + "".join(symbols[code - 1] for code in self.alphabet.encode(text[kept:]))
        first, changed = (self._predict(context, asked)[: kept + 1] for asked in (text, other))
        differs = np.abs(first - changed).sum(axis=1) > 10 * _ROUNDING
        if differs.any() and np.allclose(first, self._predict(context, text)[: kept + 1], atol=_ROUNDING):
            problem = (
                "changes with that symbol or a later one. A row may depend only on what comes before it."
            )
            raise self._fault([(context, text)], int(differs.argmax()), problem)
        self._was_probed = True

    def _true_column(self, cases: Cases, rows: Probabilities) -> Probabilities:
        return rows[np.arange(len(rows)), self.alphabet.encode("".join(text for _, text in cases))]

    def _fault(self, cases: Cases, row: int, problem: str) -> FaultyModelError:
        lengths = np.array([len(text) for _, text in cases])
        number = int(np.cumsum(lengths).searchsorted(row, side="right"))
        (context, text), at = cases[number], row - int(lengths[:number].sum())
        before = (context + text[:at])[-_QUOTED:]
        return FaultyModelError(
            f"{self._name}: row {at} (symbol {at + 1} of the text, {text[at]!r} after {before!r}) {problem}"
        )
