"""Files beside the database: copies that appear whole or not at all."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from shannon_lab.errors import StorageError


def former_file(path: Path, version: int) -> Path:
    """Where a migration keeps the file as it was in an older format."""
    return path.with_name(f"{path.stem}.format-{version}{path.suffix}")


def partial_file(target: Path) -> Path:
    """Where a copy lies until it is whole. The name is fixed, so the next copy replaces what a kill left."""
    return target.with_name(f"{target.name}.partial")


def write_file(source: sqlite3.Connection, target: Path, *, like: Path) -> None:
    """Write a database to `target`, with the permissions of the file `like`."""
    partial = partial_file(target)
    try:
        partial.write_bytes(b"")
        if like.exists():
            shutil.copymode(like, partial)
        with closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy)
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        # SQLite would roll a replaced file's journal back into the new one.
        Path(f"{target}-journal").unlink(missing_ok=True)
        partial.replace(target)
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", error)
        raise StorageError(f"Cannot write {target}: {cause}. Make room, or use another folder.") from None
    finally:
        partial.unlink(missing_ok=True)
