"""A model's predictions for the symbols that people played, from the context that they saw."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.models.cache import Prediction, PredictionCache
from shannon_lab.models.protocol import Model, Probabilities
from shannon_lab.models.registry import ONE_AT_A_TIME, GivenModel, check_model_name
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.committee import losses_of

SCORE_DTYPE = np.dtype([("probability", "f8"), ("rank", "i4")])
Scores = NDArray[Any]
"""For each symbol, the probability given to it, and the guesses that the model would need to find it."""

_Scored = tuple[Scores, tuple[str, ...]]
"""Scores, with the model's caveats."""

_FOLDED_ONLY = "Subjects saw the lead-in as printed; this model read it folded."
_PIECE_CELLS = 1_000_000
_MOST_IN_A_ROW = 1000
_RECOGNISABLE = 60
_MEMORY_BYTES = 128_000_000


class _Piece(NamedTuple):
    """Consecutive positions of a span that are predicted in one go."""

    task: Task
    span: Span
    positions: range

    @property
    def key(self) -> tuple[object, ...]:
        """Everything that decides what a model is asked. The game played is no part of it."""
        task, rules = self.task, self.task.rules
        text, seen = task.folded.hash, task.seen(self.span, self.positions[0])
        return text, seen, rules.alphabet, rules.context, self.span, self.positions, rules.reverse

    @property
    def text(self) -> str:
        first, last = sorted((self.positions[0], self.positions[-1]))
        return self.task.in_play_order(Span(first, last + 1))

    @property
    def surroundings(self) -> str:
        """The text, widened on both sides if it is too short to be recognised in training data."""
        first, last = sorted((self.positions[0], self.positions[-1]))
        margin = max(0, _RECOGNISABLE - len(self.positions))
        return self.task.in_play_order(Span(max(0, first - margin), last + 1 + margin))

    @property
    def printed_lead_in_differs(self) -> bool:
        lead_in = self.task.seen(self.span, self.task.positions(self.span)[0])
        return self.task.shown(lead_in) != self.task.folded.joined(*lead_in)

    def cases(self, *, printed: bool) -> list[tuple[str, str]]:
        contexts = self._contexts(printed=printed)
        return list(zip(contexts, [self.text] if len(contexts) == 1 else self.text, strict=True))

    def _contexts(self, *, printed: bool) -> list[str]:
        """What was on show at the first position or, where the window slides, at each."""
        task, span = self.task, self.span
        asked = self.positions if task.rules.context.extent == "window" else self.positions[:1]
        parts = [task.seen(span, position) for position in asked]
        if not printed or task.rules.reverse:
            return [task.in_play_order(part) for part in parts]
        edges = [max(span.start, part.start) for part in parts]
        return [
            task.shown(Span(part.start, edge)) + task.in_play_order(Span(edge, part.stop))
            for part, edge in zip(parts, edges, strict=True)
        ]


class _Request(NamedTuple):
    piece: _Piece
    inside: NDArray[np.intp]
    """Which of the positions asked for lie in the piece."""
    steps: NDArray[np.integer]
    """How far along it they are."""


class Predictor:
    """One model, for any alphabet and direction that it can serve."""

    def __init__(self, model: GivenModel, *, asked: bool = True) -> None:
        self.asked = asked
        """Whether someone named it. Otherwise it is the default, which is run only where it adds something."""
        self.resolved = check_model_name(model)
        self.name = self.resolved.name
        self._fingerprint = self.resolved.fingerprint()
        self._disk = PredictionCache(used=self.resolved.cached)
        self._recent: dict[object, Prediction] = {}
        self._recent_bytes = 0
        self._scored: dict[object, _Scored] = {}

    def model_for(self, rules: Rules) -> Model:
        """Raises `LabError` where the model cannot serve these rules."""
        return self.resolved.load(rules.alphabet, rules.reverse)

    def predictions(self, task: Task, positions: NDArray[np.integer]) -> Probabilities:
        """A row of probabilities for each of the given positions."""
        rows = np.empty((len(positions), len(task.rules.alphabet)))
        for batch in _batches(task, positions):
            found = self._predictions([piece for piece, _, _ in batch])
            for (_, inside, steps), prediction in zip(batch, found, strict=True):
                rows[inside] = prediction.rows[steps]
        return rows

    def task_scores(self, task: Task, positions: NDArray[np.integer]) -> Scores:
        """How the model did on each of the given positions."""
        return self._task_scores(task, positions)[0]

    def whole_task_probabilities(
        self, tasks: Sequence[Task], track: Track, label: str
    ) -> list[Probabilities]:
        """What the model gave to all of each short task, in play order. One call to it serves many tasks."""
        if len(tasks[0].rules.alphabet) > _MOST_IN_A_ROW and not self.resolved.slow:
            return self._true_probabilities(tasks)
        asked = [(task, np.array(task.places)) for task in tasks]
        pieces = {piece.key: piece for each in asked for batch in _batches(*each) for piece, _, _ in batch}
        new = [piece for key, piece in pieces.items() if key not in self._scored]
        cells = np.cumsum([len(piece.positions) * len(piece.task.rules.alphabet) for piece in new])
        groups = [list(group) for _, group in groupby(enumerate(new), lambda n: cells[n[0]] // _PIECE_CELLS)]
        for group in track(groups, label):
            for (_, piece), found in zip(group, self._predictions([p for _, p in group]), strict=True):
                self._scored[piece.key] = _scored(piece, found)
        return [self.task_scores(*each)["probability"] for each in asked]

    def _true_probabilities(self, tasks: Sequence[Task]) -> list[Probabilities]:
        """Without the rows, which for Chinese are 21,000 wide."""
        pieces = [_Piece(task, span, task.positions(span)) for task in tasks for span in task.spans]
        with ONE_AT_A_TIME:
            model = self.model_for(tasks[0].rules)
            found = model.probabilities_each([c for p in pieces for c in p.cases(printed=model.reads_print)])
        return np.split(found, np.cumsum([task.length for task in tasks])[:-1])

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
            scores[own], remarks = self._task_scores(tasks[number], symbols["position"][own])
            caveats.update(dict.fromkeys(remarks))
        return scores, list(caveats)

    def losses(self, condition: Condition, track: Track = untracked) -> NDArray[np.float64]:
        """The model's bits on each of `condition.symbols`."""
        return losses_of(self.scores(condition, track)[0]["probability"])

    def _task_scores(self, task: Task, positions: NDArray[np.integer]) -> _Scored:
        scores, caveats = np.empty(len(positions), SCORE_DTYPE), dict[str, None]()
        for batch in _batches(task, positions):
            new = [piece for piece, _, _ in batch if piece.key not in self._scored]
            for piece, prediction in zip(new, self._predictions(new), strict=True):
                self._scored[piece.key] = _scored(piece, prediction)
            for piece, inside, steps in batch:
                piece_scores, remarks = self._scored[piece.key]
                scores[inside] = piece_scores[steps]
                caveats.update(dict.fromkeys(remarks))
        return scores, tuple(caveats)

    def _predictions(self, pieces: list[_Piece]) -> list[Prediction]:
        """From memory, or else from the disk, or else from the model."""
        keys = [piece.key for piece in pieces]
        found = {key: self._recent.get(key) or self._disk.get(self._fingerprint, repr(key)) for key in keys}
        missing = [piece for piece in pieces if found[piece.key] is None]
        for piece, made in zip(missing, self._predict(missing), strict=True):
            found[piece.key] = made
            self._disk.put(self._fingerprint, repr(piece.key), made)
        return [self._remembered(key, cast(Prediction, found[key])) for key in keys]

    def _predict(self, pieces: list[_Piece]) -> list[Prediction]:
        if not pieces:
            return []
        with ONE_AT_A_TIME:
            model = self.model_for(pieces[0].task.rules)
            rows = model.predict_each([case for p in pieces for case in p.cases(printed=model.reads_print)])
            parts = np.split(rows, np.cumsum([len(piece.positions) for piece in pieces])[:-1])
            return [
                Prediction(part, tuple(model.caveats(piece.surroundings)), model.reads_print)
                for piece, part in zip(pieces, parts, strict=True)
            ]

    def _remembered(self, key: object, prediction: Prediction) -> Prediction:
        if self._recent.pop(key, None) is None:
            self._recent_bytes += prediction.rows.nbytes
            while self._recent and self._recent_bytes > _MEMORY_BYTES:
                self._recent_bytes -= self._recent.pop(next(iter(self._recent))).rows.nbytes
        self._recent[key] = prediction
        return prediction


def _scored(piece: _Piece, prediction: Prediction) -> _Scored:
    (rows, caveats, reads_print), rules = prediction, piece.task.rules
    truth = rules.alphabet.packed.encode(piece.text)[:, None]
    given = np.take_along_axis(rows, truth, axis=1)
    scores = np.empty(len(rows), SCORE_DTYPE)
    scores["probability"] = given[:, 0]
    # Symbols that the model cannot tell apart are guessed in the alphabet's order.
    ahead = (rows > given) | ((rows == given) & (np.arange(rows.shape[1]) < truth))
    scores["rank"] = ahead.sum(axis=1) + 1
    if (rules.reverse or not reads_print) and piece.printed_lead_in_differs:
        caveats += (_FOLDED_ONLY,)
    return scores, caveats


def _batches(task: Task, positions: NDArray[np.integer]) -> Iterator[list[_Request]]:
    """The pieces that hold some of `positions`, in groups of bounded size."""
    length = max(1, _PIECE_CELLS // len(task.rules.alphabet))
    batch: list[_Request] = []
    room = length
    for span in task.spans:
        inside = np.flatnonzero((span.start <= positions) & (positions < span.stop))
        in_order = task.positions(span)
        numbers, steps = np.divmod(np.abs(positions[inside] - in_order[0]), length)
        for number in np.flatnonzero(np.bincount(numbers)).tolist():
            piece = _Piece(task, span, in_order[number * length : (number + 1) * length])
            own = numbers == number
            if len(piece.positions) > room:
                yield batch
                batch, room = [], length
            batch.append(_Request(piece, inside[own], steps[own]))
            room -= len(piece.positions)
    yield batch
