"""A made-up language of words whose entropy is known exactly, and simulated subjects who know it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from wordfreq import top_n_list

from shannon_lab.stats.intervals import Floats
from shannon_lab.text.spreadsheets import write_table

WORDS = [word for word in top_n_list("en", 200) if word.isalpha()]
"""Common ones, so that word frequency leaves a bound little slack in which a leak could hide."""
_OPENING = 3


@dataclass(frozen=True)
class KnownWords:
    """Each word depends on the one before. Its chances are the same after every word, in another order."""

    steepness: float = 1.8
    seed: int = 0

    @cached_property
    def chances(self) -> Floats:
        """At [previous word, next word]."""
        zipf = np.arange(1, len(WORDS) + 1) ** -self.steepness
        return np.random.default_rng(self.seed).permuted(np.tile(zipf / zipf.sum(), (len(WORDS), 1)), axis=1)

    @property
    def entropy(self) -> float:
        return float(-self.chances[0] @ np.log2(self.chances[0]))

    def write_study(
        self, folder: Path, texts: int, length: int, copied: list[float], rng: np.random.Generator
    ) -> tuple[Path, Path, float]:
        """A log and its sheet, and the source's own loss on those words.

        Each subject is asked every word, and answers with a draw from the source, or with the true word the share
        of the time that `copied` gives them.
        """
        words = rng.integers(len(WORDS), size=(texts, _OPENING + length))
        for at in range(_OPENING, words.shape[1]):
            words[:, at] = self._after(words[:, at - 1], rng)
        previous, truth = words[:, _OPENING - 1 : -1].ravel(), words[:, _OPENING:].ravel()
        printed = [[WORDS[word] for word in text] for text in words.tolist()]
        items = [(" ".join(text[:at]), text[at]) for text in printed for at in range(_OPENING, len(text))]
        rows = []
        for subject, share in enumerate(copied):
            answers = np.where(rng.random(len(truth)) < share, truth, self._after(previous, rng))
            rows += [(f"sim-{subject}", item, WORDS[word], 1) for item, word in enumerate(answers.tolist())]
        log, sheet = folder / "answers.csv", folder / "items.csv"
        write_table(log, ("subject", "item", "response", "simulated"), rows)
        write_table(sheet, ("item", "context", "target"), ((n, *item) for n, item in enumerate(items)))
        return log, sheet, float(-np.log2(self.chances[previous, truth]).mean())

    def _after(self, previous: NDArray[np.integer], rng: np.random.Generator) -> NDArray[np.intp]:
        drawn: NDArray[np.intp] = (
            self.chances.cumsum(axis=1)[previous, :-1] < rng.random((len(previous), 1))
        ).sum(axis=1)
        return drawn
