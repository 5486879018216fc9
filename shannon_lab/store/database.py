"""Opening the file, and the transactions that every write goes through."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from shannon_lab.errors import StorageError, WithdrawnError
from shannon_lab.games.lineups import Lineups
from shannon_lab.games.task import Task
from shannon_lab.store.files import former_file, write_file
from shannon_lab.text.items import Variant
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import Folded, unit_code

APPLICATION_ID = 0x53484E4C  # "SHNL"
FORMAT_VERSION = 2
_OLDEST_SQLITE = (3, 37)  # For STRICT tables.
_LOCK_WAIT_S = 24 * 3600  # A subject's write waits out any lock.
_LOCK_RETRY_MS = 8
_PRAGMAS = ("foreign_keys = ON", "synchronous = EXTRA", "fullfsync = ON", "secure_delete = ON")
_NOT_OURS = "it is not a shannon-lab database. Name another file with --db"
_NOT_WRITABLE = "the file or its folder is read-only or missing. Make it writable, or name another with --db"
_CAUSES = {
    sqlite3.SQLITE_NOTADB: _NOT_OURS,
    sqlite3.SQLITE_CORRUPT: "the file is damaged. Restore it from a backup",
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_FULL: "the disk is full. Make room and try again",
    sqlite3.SQLITE_IOERR: "the disk refused the write. Check that it has room and is connected, then try again",
}

Row = tuple[Any, ...]


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Database:
    """One connection to a lab's SQLite file. Use it from one thread at a time.

    The file keeps a rollback journal, so a copy of the `.db` alone, made between writes, is complete.
    """

    def __init__(self, path: Path | str, *, _target: str | None = None) -> None:
        """Open the file at `path`, making it and its folder if need be."""
        self.path = Path(path)
        self.in_memory = _target is not None
        self.passages: dict[str, Passage] = {}
        self.segmentations: dict[str, Folded] = {}
        self.lineups: dict[str, Lineups] = {}
        self.tasks: dict[str, Task] = {}
        self.variants: dict[str, Variant] = {}
        """These three hold what has been read so far, by hash, so that sessions share one copy."""
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StorageError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and shannon-lab needs 3.37 or newer. "
                "Use a Python from python.org or conda-forge."
            )
        if _target is None:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            except OSError:
                raise StorageError(f"Cannot use {self.path}: {_NOT_WRITABLE}.") from None
        with self._explained():
            self.connection = sqlite3.connect(
                _target or self.path, timeout=_LOCK_WAIT_S, isolation_level=None, check_same_thread=False
            )
        self.connection.create_function("unit_code", 1, unit_code, deterministic=True)
        try:
            for pragma in _PRAGMAS:
                self.run(f"PRAGMA {pragma}")
            self._migrate()
        except BaseException:
            self.close()
            raise

    @classmethod
    def existing(cls, path: Path | str) -> Self:
        """Open a file that must be there already."""
        if not Path(path).is_file():
            raise StorageError(
                f"There is no database at {path}. Play, simulate or import first, or name one with --db."
            )
        return cls(path)

    @classmethod
    def or_empty(cls, path: Path | str) -> Self:
        """Open the file for looking things up. Where there is none, nothing is made on disk."""
        return cls(path, _target=None if Path(path).exists() else ":memory:")

    def check_writable(self) -> None:
        """Fail now, rather than at a subject's first key. Nothing is changed."""
        with self.transaction():
            self.run(f"PRAGMA user_version = {FORMAT_VERSION}")

    def snapshot(self) -> "Database":
        """A copy in memory. Long reads use one, because a reader of the file holds up every subject."""
        copy = _Snapshot(self.path, _target=":memory:")
        with self._explained():
            self.connection.backup(copy.connection)
        return copy

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. The outermost takes the write lock at once; an inner one is a savepoint."""
        nested = self.connection.in_transaction
        if nested:
            self.run("SAVEPOINT part")
        else:
            self._take_write_lock()
        try:
            yield
            self.run("RELEASE part" if nested else "COMMIT")
        except BaseException:
            # After some errors, such as a full disk, SQLite has rolled back already.
            if self.connection.in_transaction:
                for statement in ("ROLLBACK TO part", "RELEASE part") if nested else ("ROLLBACK",):
                    self.run(statement)
            raise

    def run(self, sql: str, *parameters: object) -> list[Row]:
        """Run one statement to its end, so that no read lock lingers."""
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._explained():
            self.connection.executemany(sql, rows)

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or `None`."""
        rows = self.run(sql, *parameters)
        return rows[0][0] if rows else None

    def _take_write_lock(self) -> None:
        """SQLite's own wait backs off to 100 ms, so newcomers overtake whoever has waited longest. Keep it short."""
        self.run(f"PRAGMA busy_timeout = {_LOCK_RETRY_MS}")
        try:
            while not self.connection.in_transaction:
                try:
                    self.connection.execute("BEGIN IMMEDIATE")
                except sqlite3.DatabaseError as error:
                    if getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                        raise self._explain(error) from error
                    time.sleep(0.001)  # SQLite does not wait at all where it fears a deadlock.
        finally:
            self.run(f"PRAGMA busy_timeout = {_LOCK_WAIT_S * 1000}")

    def _format(self) -> int:
        """The file's format, which is 0 for an empty one."""
        [(owner, version, tables)] = self.run(
            "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
        )
        if owner != APPLICATION_ID and (owner or tables):
            raise StorageError(f"Cannot use {self.path}: {_NOT_OURS}.")
        if version > FORMAT_VERSION:
            raise StorageError(
                f"Cannot use {self.path}: it has format {version}, and this shannon-lab reads up to "
                f"{FORMAT_VERSION}. Upgrade shannon-lab."
            )
        return int(version) if tables else 0

    def _migrate(self) -> None:
        """Bring the file to the present format, in one transaction."""
        if self._format() == FORMAT_VERSION:
            return
        from shannon_lab.store.migrations import apply_migrations

        self.run("PRAGMA foreign_keys = OFF")  # A table that others refer to is rebuilt.
        with self.transaction(), self._explained():
            version = self._format()  # Another process may have got there first.
            if not self.in_memory and 0 < version < FORMAT_VERSION:
                self._keep_copy(version)
            apply_migrations(self)
            self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self.run(f"PRAGMA user_version = {FORMAT_VERSION}")
        self.run("PRAGMA foreign_keys = ON")

    def _keep_copy(self, version: int) -> None:
        """Called with the write lock held and nothing yet written, so another connection reads the old file."""
        with self._explained(), closing(sqlite3.connect(self.path, _LOCK_WAIT_S)) as old:
            write_file(old, former_file(self.path, version), like=self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error

    def _explain(self, error: sqlite3.DatabaseError) -> StorageError:
        code = getattr(error, "sqlite_errorcode", 0)
        if code == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
            return WithdrawnError(
                f"This session is no longer in {self.path}: its subject has been withdrawn."
            )
        return StorageError(f"Cannot use {self.path}: {_CAUSES.get(code & 0xFF, error)}.")


class _Snapshot(Database):
    def _migrate(self) -> None:
        """It is about to be overwritten, and the migrations would load sqlite-utils and with it pandas."""
