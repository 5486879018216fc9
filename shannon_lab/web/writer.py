"""The server's one way to the database: jobs are committed in groups, and answered only then."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from shannon_lab.errors import StorageError
from shannon_lab.runtime.entry import Database

Result = TypeVar("Result")
_Waiting = tuple[Callable[[], Any], asyncio.Future[Any]]
_LARGEST_GROUP = 200


class Writer:
    """Runs jobs one after another. Reads come this way too, so nothing uncommitted is ever seen.

    A job makes its changes inside `Database.transaction()`, which here is a savepoint, so it fails alone.
    Jobs run on the event loop: in a thread, each SQL call would queue for the interpreter lock. Only BEGIN
    and COMMIT, which wait for locks and for the disk, go to a thread.
    """

    def __init__(self, db: Database, forget: Callable[[], None]) -> None:
        """`forget` is called when a group fails to commit, to drop what its jobs left in memory."""
        self._db = db
        self._forget = forget
        self._waiting: list[_Waiting] = []
        self._working: asyncio.Task[None] | None = None

    def run(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        loop = asyncio.get_running_loop()
        answer = loop.create_future()
        self._waiting.append((job, answer))
        if self._working is None:
            self._working = loop.create_task(self._work())
        return answer

    async def _work(self) -> None:
        while self._waiting:
            await self._commit_group()
        self._working = None

    async def _commit_group(self) -> None:
        group: list[_Waiting] = []
        results: list[object]
        try:
            with ExitStack() as transaction:
                try:
                    await asyncio.to_thread(transaction.enter_context, self._db.transaction())
                finally:
                    group, self._waiting = self._waiting[:_LARGEST_GROUP], self._waiting[_LARGEST_GROUP:]
                results = [self._attempt(job) for job, _ in group]
                await asyncio.to_thread(transaction.close)
        except Exception as error:
            self._forget()
            results = [error] * len(group)
        for (_, answer), result in zip(group, results, strict=True):
            if answer.cancelled():
                continue
            if isinstance(result, Exception):
                answer.set_exception(result)
            else:
                answer.set_result(result)

    def _attempt(self, job: Callable[[], object]) -> object:
        try:
            return job()
        except Exception as error:
            if isinstance(error, StorageError) and not self._db.connection.in_transaction:
                raise  # SQLite has rolled back the whole group, as it does when the disk is full.
            return error
