"""Predictions kept on disk between runs. A file holds a model's output and is named by a hash of its input."""

import contextlib
import hashlib
import os
import uuid
import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shannon_lab.models.protocol import Probabilities

FOLDER_VARIABLE = "SHANNON_LAB_CACHE"
_LIMIT_BYTES = 500_000_000


class Prediction(NamedTuple):
    rows: Probabilities
    caveats: tuple[str, ...]
    reads_print: bool


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("shannon-lab")) / "predictions"


class PredictionCache:
    """It can only save time: a file that cannot be read is a miss, and one that cannot be written is skipped."""

    def __init__(self) -> None:
        self._folder = cache_folder()
        self._bytes_until_pruning = 0

    def get(self, model: str, question: str) -> Prediction | None:
        try:
            with self._path(model, question).open("rb") as file, np.load(file) as stored:
                return Prediction(
                    stored["rows"], tuple(stored["caveats"].tolist()), bool(stored["reads_print"])
                )
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None

    def put(self, model: str, question: str, prediction: Prediction) -> None:
        draft = self._folder / f"{uuid.uuid4().hex}.part"
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                with draft.open("wb") as file:
                    np.savez(file, **prediction._asdict())
                draft.replace(self._path(model, question))
            finally:
                draft.unlink(missing_ok=True)
            self._bytes_until_pruning -= prediction.rows.nbytes
            if self._bytes_until_pruning < 0:
                self._bytes_until_pruning = _LIMIT_BYTES // 10
                self._prune()

    def _path(self, model: str, question: str) -> Path:
        joined = "\0".join([_code_version(), model, question]).encode("utf-8", "surrogatepass")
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
def _code_version() -> str:
    """A hash of the models' source, so that no prediction outlives the code that made it."""
    sources = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
