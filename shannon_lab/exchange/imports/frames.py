"""Data frames in place of files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeAlias

from shannon_lab.errors import LabError

if TYPE_CHECKING:
    from pandas import DataFrame

TableSource: TypeAlias = "Path | str | DataFrame"


@contextmanager
def as_file(table: TableSource, name: str) -> Iterator[Path]:
    """The path itself, or a frame saved as CSV for as long as the block lasts, so that one reader checks both."""
    if isinstance(table, str | os.PathLike):
        yield Path(table)
        return
    if not hasattr(table, "to_csv"):
        raise LabError(
            f"The {name} must be a file's path or a pandas data frame, not a {type(table).__name__}."
        )
    with TemporaryDirectory() as folder:
        path = Path(folder, f"the {name} data frame")
        in_index = [level for level in table.index.names if level is not None and level not in table.columns]
        (table.reset_index(in_index) if in_index else table).to_csv(path, index=False, encoding="utf-8-sig")
        try:
            yield path
        except LabError as error:
            error.args = (str(error).replace(str(path), path.name),)
            raise
