"""Measure how well people predict text. The public names are those of `shannon_lab.api`."""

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
