"""Predictions kept on disk between runs. A file holds a model's output and is named by a hash of its input."""

import contextlib
import hashlib
import os
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.protocol import Probabilities
from shannon_lab.models.recipes import recipes

FOLDER_VARIABLE = "SHANNON_LAB_CACHE"
_LIMIT_BYTES = 500_000_000
REVISION = 2
"""Raise it when the same model and input come to give other predictions. A test notices if that is forgotten."""


class Prediction(NamedTuple):
    rows: Probabilities
    caveats: tuple[str, ...]
    reads_print: bool


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("shannon-lab")) / "predictions"


def file_stamp(path: Path) -> str:
    """Text that changes whenever the file does, even if its size and date are kept."""
    status = path.stat()
    return f"{path.resolve()} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


library_version = cache(version)


class PredictionCache:
    """A file that cannot be read is a miss, and one that cannot be written is skipped."""

    def __init__(self, *, used: bool = True) -> None:
        self._used = used
        self._folder = cache_folder()
        self._bytes_until_pruning = 0

    def get(self, model: str, question: str) -> Prediction | None:
        stored = self.get_arrays(model, question)
        if stored.keys() != set(Prediction._fields):
            return None
        return Prediction(stored["rows"], tuple(stored["caveats"].tolist()), bool(stored["reads_print"]))

    def put(self, model: str, question: str, prediction: Prediction) -> None:
        self.put_arrays(model, question, {name: np.asarray(v) for name, v in prediction._asdict().items()})

    def get_arrays(self, model: str, question: str) -> dict[str, NDArray[Any]]:
        if not self._used:
            return {}
        try:
            with self._path(model, question).open("rb") as file, np.load(file) as stored:
                # numpy alone stops short of the checksum if a shape has shrunk.
                return {} if stored.zip.testzip() else dict(stored)
        except Exception:  # Changed bytes can upset zipfile and numpy in more ways than they document.
            return {}

    def put_arrays(self, model: str, question: str, arrays: Mapping[str, Any]) -> None:
        if not self._used:
            return
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            np.savez(self._path(model, question), **arrays)  # A torn file fails its checksum: a miss.
            self._bytes_until_pruning -= sum(array.nbytes for array in arrays.values())
            if self._bytes_until_pruning < 0:
                self._bytes_until_pruning = _LIMIT_BYTES // 10
                self._prune()

    def _path(self, model: str, question: str) -> Path:
        joined = "\0".join([_shared_inputs(), model, question]).encode("utf-8", "surrogatepass")
        return self._folder / f"{hashlib.sha256(joined).hexdigest()}.npz"

    def _prune(self) -> None:
        """Keep the newest files that fit the limit."""
        files = [(path.stat(), path) for path in self._folder.glob("*.npz")]
        total = 0
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
            total += status.st_size
            if total > _LIMIT_BYTES:
                path.unlink(missing_ok=True)


@cache
def _shared_inputs() -> str:
    """What every model's predictions depend on. A neural model falls back on `mix`, and so on its word list."""
    return repr((REVISION, recipes(), unicodedata.unidata_version, library_version("wordfreq")))
