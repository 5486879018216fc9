"""A model's predictions for the symbols that people played, from the context that they saw."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.entropy.committee import losses_of
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.models.loading import check_model_name, load_model
from shannon_lab.models.protocol import Model
from shannon_lab.progress import Track, untracked


class Predictor:
    """One named model, for any alphabet and direction that it can serve."""

    def __init__(self, name: str) -> None:
        check_model_name(name)
        self.name = name
        self.span_predictions = lru_cache(maxsize=256)(self._predict_span)
        """A row of probabilities for each position of a span, in play order."""

    def model_for(self, rules: Rules) -> Model:
        """Raises `LabError` where the model cannot serve these rules."""
        return load_model(self.name, rules.alphabet, rules.reverse)

    def predictions(self, task: Task, positions: NDArray[np.integer]) -> NDArray[np.float64]:
        """A row of probabilities for each of the given positions."""
        rows = np.empty((len(positions), len(task.rules.alphabet)))
        for span in task.spans:
            inside = (span.start <= positions) & (positions < span.stop)
            if inside.any():
                steps = np.abs(positions[inside] - task.positions(span)[0])
                rows[inside] = self.span_predictions(task, span)[steps]
        return rows

    def losses(self, condition: Condition, track: Track = untracked) -> NDArray[np.float64]:
        """The model's bits on each of `condition.symbols`."""
        symbols, index = condition.symbols, condition.rules.alphabet.index
        by_session = np.split(symbols["position"], np.flatnonzero(np.diff(symbols["session"])) + 1)
        shares = []
        for session, positions in zip(
            track(condition.sessions, f"Scoring {self.name}"), by_session, strict=True
        ):
            text = session.task.folded.text
            truth = [index[text[position]] for position in positions.tolist()]
            shares.append(self.predictions(session.task, positions)[np.arange(len(truth)), truth])
        return losses_of(np.concatenate(shares))

    def _predict_span(self, task: Task, span: Span) -> NDArray[np.float64]:
        model, positions = self.model_for(task.rules), task.positions(span)
        if task.rules.context.extent != "window":
            return model.predict(task.in_play_order(task.seen(span, positions[0])), task.in_play_order(span))
        text = task.folded.text
        return np.concatenate(
            [model.predict(task.in_play_order(task.seen(span, p)), text[p]) for p in positions]
        )
