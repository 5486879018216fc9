"""Models at work in a process of their own. On a thread they would hold the interpreter, and so a subject's key."""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.games.task import Task

ByPosition = dict[int, tuple[float, int]]
"""The probability that the model gave to the symbol at each position, and its rank."""


class ScoringProcess:
    """Scores tasks one after another, each with the model that its rules name for feedback."""

    def __init__(self) -> None:
        self._waiting = queue.SimpleQueue[tuple[Path, Task, Future[ByPosition]]]()
        self._process: subprocess.Popen[bytes] | None = None
        # Quitting must not wait for a slow model.
        threading.Thread(target=self._relay, name="model feedback", daemon=True).start()
        atexit.register(self._stop)

    def submit(self, task: Task) -> Future[ByPosition]:
        """Returns at once. Whatever goes wrong comes back as a `LabError`."""
        job = Future[ByPosition]()
        self._waiting.put((Path.cwd(), task, job))
        return job

    def _relay(self) -> None:
        while True:
            folder, task, job = self._waiting.get()
            try:
                answer = self._ask(folder, task)
            except Exception:  # No job may be left waiting.
                self._stop()
                answer = f"The model {task.rules.feedback} stopped, perhaps for want of memory."
            if isinstance(answer, str):
                job.set_exception(LabError(answer))
            else:
                job.set_result(answer)

    def _ask(self, folder: Path, task: Task) -> ByPosition | str:
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A library's warning would land on the subject's screen.
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        assert process.stdin is not None
        assert process.stdout is not None
        process.stdin.write(pickle.dumps((folder, task)))
        process.stdin.flush()
        answer: ByPosition | str = pickle.load(process.stdout)
        return answer

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()


def _serve() -> None:
    """Answer until the input ends, as it does when the program that asked is gone."""
    import numpy as np

    from shannon_lab.analysis.predictions import Predictor

    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        folder, task = pickle.load(sys.stdin.buffer)
        os.chdir(folder)
        positions = [position for span in task.spans for position in task.positions(span)]
        answer: ByPosition | str
        try:
            scores = Predictor(task.rules.feedback).task_scores(task, np.array(positions))
            answer = dict(zip(positions, scores.tolist(), strict=True))
        except LabError as error:
            answer = str(error)
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _serve()
