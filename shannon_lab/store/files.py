"""Files beside the database: copies that appear whole or not at all."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PurePath
from urllib.parse import urlsplit

from shannon_lab.errors import WriteError
from shannon_lab.whole_files import whole_file


def former_file(path: Path, version: int) -> Path:
    """Where a migration keeps the file as it was in an older format."""
    return path.with_name(f"{path.stem}.format-{version}{path.suffix}")


def write_file(source: sqlite3.Connection, target: Path, *, like: Path) -> None:
    """Write a database to `target`, with the permissions of the file `like`."""
    with whole_file(target) as draft:
        if like.exists():
            shutil.copymode(like, draft)
        try:
            with closing(sqlite3.connect(draft)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                source.backup(copy)
        except sqlite3.OperationalError as error:
            raise WriteError(f"Cannot write {target}: {error}. Make room, or use another folder.") from None
        # SQLite would roll a replaced file's journal back into the new one.
        Path(f"{target}-journal").unlink(missing_ok=True)


def read_only_address(path: PurePath) -> str:
    """The URI of an absolute path. SQLite takes no host in one, so a network share's goes into the path."""
    address = urlsplit(path.as_uri())
    return f"file://{f'//{address.netloc}' if address.netloc else ''}{address.path}?mode=ro"
