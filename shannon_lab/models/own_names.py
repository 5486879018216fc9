"""The user's own models, by name. A name runs code only if the user gave it, never because a file holds it.

Study files, databases and logs name models too, and they may come from anyone. So each command and public function
passes the models in its own arguments to `allow`, and the registry refuses all other code.
"""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shannon_lab.models.protocol import Model

CODE, OBJECT = "py:", "object:"
_allowed: set[tuple[str, str]] = set()
_objects: dict[str, "Model"] = {}


def allow(*given: object) -> None:
    """Let these run, if they are `py:` names. Never pass it anything that was read from a file."""
    _allowed.update(file_and_class(name) for name in given if isinstance(name, str) and name.startswith(CODE))


def is_allowed(name: str) -> bool:
    return file_and_class(name) in _allowed


def allowed_names() -> list[str]:
    """For a worker process to `allow` in turn."""
    return [f"{CODE}{file}:{name}" for file, name in list(_allowed)]


def file_and_class(name: str) -> tuple[str, str]:
    """The parts of `py:FILE.py:NAME`, with the file's full path."""
    file, _, class_name = name.removeprefix(CODE).rpartition(":")
    return os.path.abspath(os.path.expanduser(file)), class_name  # noqa: PTH100, PTH111 (These never raise.)


def name_to_store(given: "str | Model") -> str:
    """A name for the user's own argument, where rules must hold text. An object's name holds in this process."""
    if isinstance(given, str | os.PathLike):
        allow(given)
        return str(given)
    known = next((name for name, model in _objects.items() if model is given), None)
    name = known or unused_name(OBJECT + type(given).__name__, _objects)
    _objects[name] = given
    return name


def object_named(name: str) -> "Model | None":
    return _objects.get(name)


def unused_name(name: str, used: Iterable[str]) -> str:
    taken = set(used)
    return next(n for n in (name, *(f"{name} {k}" for k in range(2, len(taken) + 2))) if n not in taken)
