"""Whole copies of a database: another lab's read into memory, and ours written to a file."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from shannon_lab.errors import StorageError
from shannon_lab.store.database import APPLICATION_ID, Database
from shannon_lab.store.files import read_only_address, write_file

_LOCK_WAIT_S = 60
LARGEST_MERGE_MB = 2000
"""SQLite holds no larger image in memory."""


class ForeignCopy(Database):
    """Another file, checked and brought to the present format in memory. The file itself is only read."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise StorageError(f"There is no database at {path}. Check the path.")
        super().__init__(path, _target=":memory:")
        expected = table_columns(self)
        try:
            self._load()
            if self.value("PRAGMA quick_check(1)") != "ok" or self.run("PRAGMA foreign_key_check"):
                raise StorageError(f"Cannot use {path}: the file is damaged. Copy it again, or use a backup.")
            self._migrate()
            found = table_columns(self)
            for table, columns in expected.items():
                if found.get(table) != columns:
                    raise StorageError(
                        f"Cannot use {path}: another program has changed its table {table}. Use a backup."
                    )
        except BaseException:
            self.close()
            raise

    def _load(self) -> None:
        address = read_only_address(self.path.resolve())
        with self._explained(), closing(sqlite3.connect(address, _LOCK_WAIT_S, uri=True)) as source:
            try:
                [(owner,)] = source.execute("PRAGMA application_id").fetchall()
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_ROLLBACK:
                    raise
                raise StorageError(
                    f"{self.path} was left in the middle of a write. Any command mends that, such as "
                    f"`shannon-lab analyze --db {self.path}`; then merge again."
                ) from None
            if owner != APPLICATION_ID:
                raise StorageError(f"{self.path} is not a shannon-lab database. Check the path.")
            source.backup(self.connection)


def table_columns(db: Database) -> dict[str, list[str]]:
    """The columns of each of the product's tables."""
    columns: dict[str, list[str]] = {}
    for table, column in db.run(
        "SELECT t.name, c.name FROM main.sqlite_schema AS t, pragma_table_info(t.name, 'main') AS c"
        " WHERE t.type = 'table' AND t.name NOT GLOB '*sqlite_*'"
    ):
        columns.setdefault(table, []).append(column)
    return columns


@contextmanager
def attached(db: Database, other: Database) -> Iterator[None]:
    """Let `db` read a copy of `other` as the schema `other`."""
    db.run("ATTACH ':memory:' AS other")
    try:
        image = bytearray(other.connection.serialize())
        image[18:20] = b"\1\1"  # A viewer may have switched the file to WAL, which an image cannot have.
        db.connection.deserialize(image, name="other")
        del image
        yield
    finally:
        db.run("DETACH other")


def write_copy(db: Database, target: Path) -> None:
    """Write the database to `target`, which appears whole or not at all."""
    # By way of memory, so that subjects do not wait for a slow disk.
    with db.snapshot() as snapshot:
        write_file(snapshot.connection, target, like=db.path)


def check_merge_size(paths: Sequence[Path]) -> None:
    """Refuse files that would not fit in one image."""
    files = [path for path in paths if path.is_file()]
    if sum(path.stat().st_size for path in files) > LARGEST_MERGE_MB * 1e6:
        raise StorageError(
            f"Cannot merge {', '.join(map(str, files))}: that is over {LARGEST_MERGE_MB:,} MB at once. "
            "Name the largest file with --db, and merge the others into it one at a time."
        )
