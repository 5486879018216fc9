"""Letting a public function take a database's path as well as an open one."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from shannon_lab.errors import LabError
from shannon_lab.store.database import Database

Options = ParamSpec("Options")
Returned = TypeVar("Returned")
DatabaseOrPath = Database | str | os.PathLike[str]


def takes_path(
    opened: Callable[[str], Database],
) -> Callable[
    [Callable[Concatenate[Database, Options], Returned]],
    Callable[Concatenate[DatabaseOrPath, Options], Returned],
]:
    """A path given as the first argument is `opened` for the call, and closed after it."""

    def decorate(function: Callable[..., Returned]) -> Callable[..., Returned]:
        name = next(iter(inspect.signature(function).parameters))

        @functools.wraps(function)
        def wrapper(*given: Any, **options: Any) -> Returned:
            db, *rest = given or (options.pop(name, None),)
            if isinstance(db, Database):
                return function(db, *rest, **options)
            if not isinstance(db, str | os.PathLike):
                raise LabError(
                    f"{function.__name__} takes a Database or its path first, not {type(db).__name__}."
                )
            with opened(os.fspath(db)) as database:
                return function(database, *rest, **options)

        return wrapper

    return decorate
