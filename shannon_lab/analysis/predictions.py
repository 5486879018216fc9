"""A model's predictions for the symbols that people played, from the context that they saw."""

import threading
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.entropy.committee import losses_of
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.models.cache import Prediction, PredictionCache
from shannon_lab.models.loading import check_model_name, load_model, model_fingerprint
from shannon_lab.models.protocol import Model, Probabilities
from shannon_lab.progress import Track, untracked

SCORE_DTYPE = np.dtype([("probability", "f8"), ("rank", "i4")])
Scores = NDArray[Any]
"""For each symbol, the probability given to it, and the guesses that the model would need to find it."""

_FOLDED_ONLY = "Subjects saw the lead-in as printed; this model read it folded."
_PIECE_CELLS = 1_000_000
_RECOGNISABLE = 60
_MEMORY_BYTES = 128_000_000
_ONE_AT_A_TIME = threading.Lock()  # Models are shared, and a server scores sessions on several threads.


class _Piece(NamedTuple):
    """Consecutive positions of a span that are predicted in one go."""

    task: Task
    span: Span
    positions: range

    @property
    def key(self) -> tuple[object, ...]:
        rules = self.task.rules
        return self.task.passage.hash, rules.alphabet, rules.context, self.span, self.positions, rules.reverse

    @property
    def text(self) -> str:
        first, last = sorted((self.positions[0], self.positions[-1]))
        return self.task.in_play_order(Span(first, last + 1))

    @property
    def surroundings(self) -> str:
        """The text, and where that is too short to recognise, some on either side."""
        first, last = sorted((self.positions[0], self.positions[-1]))
        margin = max(0, _RECOGNISABLE - len(self.positions))
        return self.task.in_play_order(Span(max(0, first - margin), last + 1 + margin))

    @property
    def printed_lead_in_differs(self) -> bool:
        lead_in = self.task.seen(self.span, self.task.positions(self.span)[0])
        return self.task.shown(lead_in) != self.task.folded.text[lead_in.start : lead_in.stop]

    def contexts(self, *, printed: bool) -> list[str]:
        """What was on show at the first position or, where the window slides, at each."""
        task, span = self.task, self.span
        asked = self.positions if task.rules.context.extent == "window" else self.positions[:1]
        parts = [task.seen(span, position) for position in asked]
        if not printed or task.rules.reverse:
            return [task.in_play_order(part) for part in parts]
        edges = [max(span.start, part.start) for part in parts]
        return [
            task.shown(Span(part.start, edge)) + task.folded.text[edge : part.stop]
            for part, edge in zip(parts, edges, strict=True)
        ]


class _Scored(NamedTuple):
    scores: Scores
    caveats: tuple[str, ...]


class Predictor:
    """One named model, for any alphabet and direction that it can serve."""

    def __init__(self, name: str) -> None:
        check_model_name(name)
        self.name = name
        self._disk = PredictionCache()
        self._recent: dict[object, Prediction] = {}
        self._recent_bytes = 0
        self._scored: dict[object, _Scored] = {}

    def model_for(self, rules: Rules) -> Model:
        """Raises `LabError` where the model cannot serve these rules."""
        return load_model(self.name, rules.alphabet, rules.reverse)

    def span_predictions(self, task: Task, span: Span) -> Probabilities:
        """A row of probabilities for each position of a span, in play order."""
        return self.predictions(task, np.array(task.positions(span)))

    def predictions(self, task: Task, positions: NDArray[np.integer]) -> Probabilities:
        """A row of probabilities for each of the given positions."""
        rows = np.empty((len(positions), len(task.rules.alphabet)))
        for piece, inside, steps in _pieces(task, positions):
            rows[inside] = self._prediction(piece).rows[steps]
        return rows

    def task_scores(self, task: Task, positions: NDArray[np.integer]) -> Scores:
        """How the model did on each of the given positions."""
        scores = np.empty(len(positions), SCORE_DTYPE)
        for piece, inside, steps in _pieces(task, positions):
            scores[inside] = self._score(piece).scores[steps]
        return scores

    def scores(self, condition: Condition, track: Track = untracked) -> tuple[Scores, list[str]]:
        """How the model did on each of `condition.symbols`, and its caveats."""
        symbols = condition.symbols
        scores, caveats = np.empty(len(symbols), SCORE_DTYPE), dict[str, None]()
        bounds = np.searchsorted(symbols["session"], np.arange(len(condition.sessions) + 1))
        tasks = [session.task for session in condition.sessions]
        # In order of the text, so that an adaptive model reads on from the last lead-in.
        order = sorted(range(len(tasks)), key=lambda i: (tasks[i].passage.hash, tasks[i].spans))
        for number in track(order[:: -1 if condition.rules.reverse else 1], f"Scoring {self.name}"):
            own = slice(bounds[number], bounds[number + 1])
            for piece, inside, steps in _pieces(tasks[number], symbols["position"][own]):
                scored = self._score(piece)
                scores[own][inside] = scored.scores[steps]
                caveats.update(dict.fromkeys(scored.caveats))
        return scores, list(caveats)

    def losses(self, condition: Condition, track: Track = untracked) -> NDArray[np.float64]:
        """The model's bits on each of `condition.symbols`."""
        return losses_of(self.scores(condition, track)[0]["probability"])

    @cached_property
    def _fingerprint(self) -> str:
        return model_fingerprint(self.name)

    def _score(self, piece: _Piece) -> _Scored:
        key, rules = piece.key, piece.task.rules
        if key not in self._scored:
            rows, caveats, reads_print = self._prediction(piece)
            truth = rules.alphabet.encode(piece.text)[:, None]
            given = np.take_along_axis(rows, truth, axis=1)
            scores = np.empty(len(rows), SCORE_DTYPE)
            scores["probability"] = given[:, 0]
            # Symbols that the model cannot tell apart are guessed in the alphabet's order.
            ahead = (rows > given) | ((rows == given) & (np.arange(rows.shape[1]) < truth))
            scores["rank"] = ahead.sum(axis=1) + 1
            if (rules.reverse or not reads_print) and piece.printed_lead_in_differs:
                caveats += (_FOLDED_ONLY,)
            self._scored[key] = _Scored(scores, caveats)
        return self._scored[key]

    def _prediction(self, piece: _Piece) -> Prediction:
        key = piece.key
        prediction = self._recent.pop(key, None)
        if prediction is None:
            prediction = self._stored_or_made(piece)
            self._recent_bytes += prediction.rows.nbytes
            while self._recent and self._recent_bytes > _MEMORY_BYTES:
                self._recent_bytes -= self._recent.pop(next(iter(self._recent))).rows.nbytes
        self._recent[key] = prediction
        return prediction

    def _stored_or_made(self, piece: _Piece) -> Prediction:
        key = [self._fingerprint, repr(piece.key)]
        prediction = self._disk.get(key)
        if prediction is None:
            with _ONE_AT_A_TIME:
                model, text = self.model_for(piece.task.rules), piece.text
                contexts = piece.contexts(printed=model.reads_print)
                texts = [text] if len(contexts) == 1 else list(text)
                rows = np.concatenate([model.predict(*pair) for pair in zip(contexts, texts, strict=True)])
                prediction = Prediction(rows, tuple(model.caveats(piece.surroundings)), model.reads_print)
            self._disk.put(key, prediction)
        return prediction


def _pieces(
    task: Task, positions: NDArray[np.integer]
) -> Iterator[tuple[_Piece, NDArray[np.intp], NDArray[np.integer]]]:
    """The pieces that hold some of `positions`, each with which of them, and their steps along it."""
    length = max(1, _PIECE_CELLS // len(task.rules.alphabet))
    for span in task.spans:
        inside = np.flatnonzero((span.start <= positions) & (positions < span.stop))
        in_order = task.positions(span)
        numbers, steps = np.divmod(np.abs(positions[inside] - in_order[0]), length)
        for number in np.flatnonzero(np.bincount(numbers)).tolist():
            own = numbers == number
            yield (
                _Piece(task, span, in_order[number * length : (number + 1) * length]),
                inside[own],
                steps[own],
            )
