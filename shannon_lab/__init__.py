"""Measure how well people predict text. The public names are those of `shannon_lab.api`.

The examples in their docstrings assume `import shannon_lab as lab` and `from pathlib import Path`, in a folder with
a text `book.txt` and a database `lab.db` of three simulated gamblers. Most functions take a database's path in
place of a `Database`. Long work takes `track`, which wraps a sequence and a description to show progress.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shannon_lab.api import *  # noqa: F403
else:
    # Loaded on first use, so that a command imports only what it needs.

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(import_module("shannon_lab.api"), name)

    def __dir__() -> list[str]:
        return [name for name in dir(import_module("shannon_lab.api")) if not name.startswith("_")]
