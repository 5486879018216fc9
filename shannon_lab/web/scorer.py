"""Models and statistics run in a process of their own, where they cannot hold up anyone's guess."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from shannon_lab.lab.joining import Database
from shannon_lab.web.limits import RefusedError

Result = TypeVar("Result")


async def score(db: Database, function: Callable[..., Result], *arguments: object) -> Result:
    """`function(db, *arguments)`, with a connection of the scorer's own. Its process starts at the first call."""
    try:
        work = _pool().submit(_with_database, db.path.resolve(), function, *arguments)
        result: Result = await asyncio.wrap_future(work)
    except BrokenProcessPool:
        _pool.cache_clear()
        raise RefusedError(503, "scoring", "Scoring was interrupted. Try again.") from None
    return result


@cache
def _pool() -> ProcessPoolExecutor:
    # The child inherits this. Linear algebra on every core would leave none for the guesses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_server)


def _follow_server() -> None:
    """Leave Ctrl-C to the server, give way to it for the processor, and end when it does, even by a kill."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)

    def end_with_server() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(0)

    threading.Thread(target=end_with_server, daemon=True).start()


_opened = cache(Database.existing)


def _with_database(path: Path, function: Callable[..., Any], *arguments: object) -> Any:
    return function(_opened(path), *arguments)
