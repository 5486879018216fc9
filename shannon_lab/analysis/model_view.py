"""What a model made of each symbol that was played, and of each guess at it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.games.task import Task
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.intervals import Floats
from shannon_lab.text.units import unit_codes

Predictions = Callable[[Task, NDArray[np.integer]], Floats]
"""Gives a row of probabilities for each of a task's given positions."""


@dataclass(frozen=True, eq=False)
class ModelView:
    on_truth: Floats
    """The model's probability of the true symbol, for each of the condition's symbols."""
    on_favourite: Floats
    """Its highest probability there."""
    on_named: Floats
    """Its probability of the symbol named, for each of the condition's responses. Meaningless where none was."""


def model_view(
    condition: Condition, predictions: Predictions, track: Track = untracked, name: str = "the model"
) -> ModelView:
    symbols, alphabet = condition.symbols, condition.rules.alphabet
    position, last = symbols["position"], symbols["last_response"]
    answered = np.repeat(np.arange(len(symbols)), np.diff(last, prepend=-1))
    points = unit_codes(alphabet.symbols)
    order = np.argsort(points)
    named = order[np.searchsorted(points[order], condition.responses["symbol"])]
    texts = [alphabet.encode(text.text) for text in condition.texts]
    view = ModelView(np.empty(len(symbols)), np.empty(len(symbols)), np.empty(len(named)))
    edges = np.searchsorted(symbols["session"], np.arange(len(condition.sessions) + 1))
    # In order of the text, so that a span's predictions are still at hand when the next subject needs them.
    passage = symbols["passage"][edges[:-1]].tolist()
    in_order = sorted(range(len(passage)), key=lambda n: (passage[n], condition.sessions[n].task.spans))
    for number in track(in_order[:: -1 if condition.rules.reverse else 1], f"Scoring {name}"):
        start, stop = edges[number : number + 2]
        rows = predictions(condition.sessions[number].task, position[start:stop])
        rows = rows / rows.sum(axis=1, keepdims=True)
        view.on_truth[start:stop] = rows[
            np.arange(stop - start), texts[passage[number]][position[start:stop]]
        ]
        view.on_favourite[start:stop] = rows.max(axis=1)
        responses = slice(last[start - 1] + 1 if start else 0, last[stop - 1] + 1)
        view.on_named[responses] = rows[answered[responses] - start, named[responses]]
    return view
