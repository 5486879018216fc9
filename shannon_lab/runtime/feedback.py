"""A model's score on the symbols revealed so far, worked out in the background during play."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache
from typing import NamedTuple

from shannon_lab.games.task import Task
from shannon_lab.games.view import GameView
from shannon_lab.models.own_names import OBJECT
from shannon_lab.runtime.worker import Worker, WorkerStoppedError

_ByPosition = dict[int, tuple[float, int]]
"""The probability that the model gave to the symbol at each position, and its rank."""
_worker = cache(Worker)
_thread = ThreadPoolExecutor(1, "feedback")


class ModelMark(NamedTuple):
    """The model's result on one revealed symbol."""

    position: int
    symbol: str
    probability: float
    rank: int
    """The guesses that it would have needed."""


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
    if error := job.exception():  # Not even a fault in the model may end a subject's session.
        if isinstance(error, WorkerStoppedError):
            _job.cache_clear()  # The next view tries again. Other tasks' scores are still in the disk cache.
        return Feedback(name, ready=True, problem=str(error) or repr(error))
    scores = job.result()
    marks = (ModelMark(played.position, played.symbol, *scores[played.position]) for played in view.played)
    return Feedback(name, ready=True, marks=tuple(marks))


def when_ready(task: Task, callback: Callable[[], object]) -> None:
    """Call back once `feedback_for` is ready: at once if it is, and otherwise from another thread."""
    if task.rules.feedback:
        _job(task).add_done_callback(lambda _: callback())


@lru_cache(maxsize=4096)
def _job(task: Task) -> Future[_ByPosition]:
    if task.rules.feedback.startswith(OBJECT):  # No other process has it.
        return _thread.submit(_scores, task)
    return _worker().submit(_scores, task)


def _scores(task: Task) -> _ByPosition:
    import numpy as np

    from shannon_lab.analysis.predictions import Predictor

    scores = Predictor(task.rules.feedback).task_scores(task, np.array(task.places))
    return dict(zip(task.places, scores.tolist(), strict=True))
