"""How a model did on the symbols that a subject has been told, worked out while the subject thinks."""

import math
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, lru_cache
from typing import NamedTuple

from shannon_lab.errors import LabError
from shannon_lab.games.task import Task
from shannon_lab.games.view import GameView

_ByPosition = dict[int, tuple[float, int]]


class ModelMark(NamedTuple):
    """The model's result on one symbol that has been told."""

    position: int
    symbol: str
    probability: float
    rank: int
    """The guesses that it would have needed."""
    running_bits: float
    """Its mean loss on this symbol and those before."""


class Feedback(NamedTuple):
    model: str
    ready: bool
    """False while the model is still at work: ask again with the next view, or use `when_ready`."""
    marks: tuple[ModelMark, ...] = ()
    """One for each of `view.played`, once ready."""
    problem: str = ""
    """Why there will be no marks. Play goes on without them."""


def feedback_for(task: Task, view: GameView) -> Feedback | None:
    """What to show beside `view`, or `None` in a session without feedback. It never waits for the model.

    The first call for a task sets the model to work, so make it before the first symbol is played.
    """
    name = task.rules.feedback
    if not name:
        return None
    job = _job(task)
    if not job.done():
        return Feedback(name, ready=False)
    try:
        scores = job.result()
    except LabError as error:
        return Feedback(name, ready=True, problem=str(error))
    marks, bits = [], 0.0
    for count, played in enumerate(view.played, 1):
        probability, rank = scores[played.position]
        bits -= math.log2(probability)
        marks.append(ModelMark(played.position, played.symbol, probability, rank, bits / count))
    return Feedback(name, ready=True, marks=tuple(marks))


def when_ready(task: Task, callback: Callable[[], object]) -> None:
    """Call back once `feedback_for` is ready: at once if it is, and otherwise from the model's thread."""
    if task.rules.feedback:
        _job(task).add_done_callback(lambda _: callback())


@lru_cache(maxsize=4096)
def _job(task: Task) -> Future[_ByPosition]:
    job = Future[_ByPosition]()
    _waiting().put((task, job))
    return job


@cache
def _waiting() -> queue.SimpleQueue[tuple[Task, Future[_ByPosition]]]:
    waiting = queue.SimpleQueue[tuple[Task, Future[_ByPosition]]]()

    def work() -> None:
        while True:
            task, job = waiting.get()
            try:
                job.set_result(_scores(task))
            except Exception as error:  # Whatever the model does, it must not end a subject's session.
                job.set_exception(LabError(str(error) or type(error).__name__))

    # A daemon, so that quitting does not wait for a slow model.
    threading.Thread(target=work, name="model feedback", daemon=True).start()
    return waiting


def _scores(task: Task) -> _ByPosition:
    import numpy as np

    from shannon_lab.analysis.predictions import Predictor

    positions = [position for span in task.spans for position in task.positions(span)]
    scores = Predictor(task.rules.feedback).task_scores(task, np.array(positions))
    return dict(zip(positions, scores.tolist(), strict=True))
