"""Slow work in a process of its own. On a thread it would hold the interpreter lock and delay a subject's keys.

`concurrent.futures` would run a user's script again in the child. loky imports from the current folder, so a
`random.py` there stops it, and it keeps two more processes alive.
"""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from shannon_lab.errors import LabError
from shannon_lab.models.own_names import allow, allowed_names

Result = TypeVar("Result")
_Call = tuple[Path, list[str], Callable[..., Any], tuple[object, ...]]
# Linear algebra on every core would leave none for the guesses, and glibc would keep the memory of freed arrays.
# Much lower thresholds would double a model's loading time, in page faults.
_FRUGAL = {
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_TRIM_THRESHOLD_": "4000000",
    "MALLOC_MMAP_THRESHOLD_": "2000000",
}


class WorkerStoppedError(LabError):
    """The process died during a call. The next call starts another."""


class _Answer(NamedTuple):
    result: object
    error: Exception | None
    used_word_list: bool


class Worker:
    """Calls module-level functions one after another, in a process that starts when it is needed.

    Only the end of a process gives its memory back. So it ends after `linger_s` without a call, and also when
    it holds a word list, some 100 MB with its model, that no call has asked for in that time.
    """

    def __init__(self, linger_s: float = 20) -> None:
        self._linger_s = linger_s
        self._waiting = queue.SimpleQueue[tuple[_Call, Future[Any]]]()
        self._process: subprocess.Popen[bytes] | None = None
        self._word_list_used_at: float | None = None
        # Quitting must not wait for a slow model.
        threading.Thread(target=self._relay, name="worker", daemon=True).start()
        atexit.register(self._stop)

    def submit(self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Returns at once. The call is made in the present folder, and may run the models that the user gave."""
        job = Future[Result]()
        self._waiting.put(((Path.cwd(), allowed_names(), function, arguments), job))
        return job

    def _relay(self) -> None:
        while True:
            try:
                call, job = self._waiting.get(timeout=self._patience_s())
            except queue.Empty:
                self._stop()
                continue
            if job.set_running_or_notify_cancel():
                self._settle(call, job)

    def _patience_s(self) -> float | None:
        if self._word_list_used_at is not None:
            return max(0, self._word_list_used_at + self._linger_s - time.monotonic())
        return self._linger_s if self._process else None

    def _settle(self, call: _Call, job: Future[Any]) -> None:
        try:
            answer = self._ask(call)
        except Exception:  # No job may be left waiting.
            self._stop()
            stopped = WorkerStoppedError("The scoring process stopped, perhaps for want of memory.")
            answer = _Answer(None, stopped, False)
        if answer.used_word_list:
            self._word_list_used_at = time.monotonic()
        if answer.error:
            job.set_exception(answer.error)
        else:
            job.set_result(answer.result)

    def _ask(self, call: _Call) -> _Answer:
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A library's warning would land on the subject's screen.
            env={**_FRUGAL, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        assert process.stdin is not None
        assert process.stdout is not None
        process.stdin.write(pickle.dumps(call))
        process.stdin.flush()
        answer: _Answer = pickle.load(process.stdout)
        return answer

    def _stop(self) -> None:
        process, self._process, self._word_list_used_at = self._process, None, None
        if process:
            process.kill()
            process.communicate()


def _serve() -> None:
    """Answer until the input ends, as it does when the program that asked has ended."""
    if hasattr(os, "nice"):
        os.nice(5)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        answers.write(pickle.dumps(_answer(*pickle.load(sys.stdin.buffer))))
        answers.flush()


def _answer(
    folder: Path, own_models: list[str], function: Callable[..., Any], arguments: tuple[object, ...]
) -> _Answer:
    from shannon_lab.models.lexicon import lexicon_for

    os.chdir(folder)
    allow(*own_models)
    before, result, failure = lexicon_for.cache_info(), None, None
    try:
        result = function(*arguments)
    except Exception as error:
        if not isinstance(error, LabError):
            error.add_note(traceback.format_exc())
        failure = error
    return _Answer(result, failure, lexicon_for.cache_info() != before)
