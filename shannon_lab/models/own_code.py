"""`py:FILE.py:NAME`: a model built from the user's own file."""

import sys
import traceback
import types
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from shannon_lab.errors import FaultyModelError, LabError, did_you_mean
from shannon_lab.models.own_names import file_and_class, is_allowed
from shannon_lab.models.protocol import Model


def code_file(name: str) -> Path:
    """Raises `LabError` unless the name may run and its file exists."""
    if not is_allowed(name):
        raise LabError(
            f"{name} would run code, so it is taken only from your own command line or Python call, and never from "
            "a study file or a database. If you trust it, give it there."
        )
    file, class_name = file_and_class(name)
    if not (class_name.isidentifier() and file.endswith(".py")):
        raise LabError(f"{name} must name a file and a class in it, as in py:my_model.py:MyModel.")
    if not Path(file).is_file():
        raise LabError(f"There is no file {file}, which {name} names. Check the path.")
    return Path(file)


def build_from_code(name: str) -> Model:
    file, class_name = code_file(name), file_and_class(name)[1]
    module = types.ModuleType(f"own_model_{zlib.crc32(bytes(file))}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # It may import its neighbours.
    with running_code(name):
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    models = [key for key, value in vars(module).items() if _is_model_class(value)]
    if class_name not in models:
        raise LabError(
            f"{file} has no subclass of shannon_lab.Model called {class_name}.{did_you_mean(class_name, models)}"
            + (f" It has {', '.join(models)}." if models else " Write one, with `alphabet` and `predict`.")
        )
    with running_code(name):
        model: Model = getattr(module, class_name)()
    return model


@contextmanager
def running_code(name: str) -> Iterator[None]:
    """Turn a fault in the user's code into a message with its line. What it prints stays out of our output."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        file = file_and_class(name)[0]
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        where = f" at line {lines[-1]} of {Path(file).name}" if lines else ""
        raise FaultyModelError(f"{name} failed{where}: {type(error).__name__}: {error}") from error


def _is_model_class(value: object) -> bool:
    return isinstance(value, type) and Model in value.__mro__[1:]
