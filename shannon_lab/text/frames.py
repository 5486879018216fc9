"""Data frames in place of files, and as results that join to them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeAlias

from shannon_lab.errors import LabError
from shannon_lab.text.spreadsheets import PLAIN_NUMBER

if TYPE_CHECKING:
    from pandas import DataFrame

TableSource: TypeAlias = "Path | str | DataFrame"


def name_of(table: TableSource, name: str) -> str:
    """What messages call a table."""
    return str(table) if isinstance(table, str | os.PathLike) else f"the {name} data frame"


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
        path = Path(folder, name_of(table, name))
        in_index = [level for level in table.index.names if level is not None and level not in table.columns]
        (table.reset_index(in_index) if in_index else table).to_csv(path, index=False, encoding="utf-8-sig")
        try:
            yield path
        except LabError as error:
            error.args = (str(error).replace(str(path), path.name),)
            raise


def with_numbers(frame: "DataFrame", columns: Iterable[str]) -> "DataFrame":
    """Columns of plain numbers become numbers, as in the sheet that pandas read. 007 stays text, as do 1.1 and 1.10."""
    from pandas import to_numeric

    for column in columns:
        cells = {str(cell) for cell in frame[column].dropna()} - {""}
        if cells and all(map(PLAIN_NUMBER.fullmatch, cells)) and len(set(map(float, cells))) == len(cells):
            frame[column] = to_numeric(frame[column])
    return frame
