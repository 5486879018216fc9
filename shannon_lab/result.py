"""The one way in which results become JSON, and how large ones show themselves."""

import reprlib
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any, ClassVar

_REMARKS = ("reason", "note")


class Result:
    """A dataclass of findings. Override `json_fields` where its JSON is not simply its fields."""

    def json_fields(self) -> dict[str, object]:
        return _fields_of(self)

    def to_json(self) -> dict[str, Any]:
        """The result as dictionaries, lists and numbers, which is what `--json` prints."""
        return {name: as_json(value) for name, value in self.json_fields().items()}


class Abridged:
    """A dataclass that may hold a whole book. A notebook shows only the start of each field."""

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        shown = ", ".join(f"{name}={reprlib.repr(value)}" for name, value in _fields_of(self).items())
        printer.text(f"{type(self).__name__}({shown})")


class Summarised:
    """A result too large to print whole. Declare it with `repr=False`: it then shows as a short table."""

    renderers: ClassVar[dict[str, Callable[["Summarised"], str]]] = {}
    """`text` and `html`. They lie in a higher layer, so `report.notebook` fills them in."""

    def __repr__(self) -> str:
        return self.renderers.get("text", object.__repr__)(self)

    def _repr_html_(self) -> str | None:
        return self.renderers["html"](self) if self.renderers else None


def as_json(value: object) -> object:
    """Any result, dataclass or collection of them, as dictionaries, lists and numbers."""
    if isinstance(value, Result):
        return value.to_json()
    if is_dataclass(value):
        return as_json(_fields_of(value))
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value


def _fields_of(result: Any) -> dict[str, object]:
    """Leaves out bulky fields, which are marked `repr=False`, and optional remarks that are empty."""
    return {
        field.name: getattr(result, field.name)
        for field in fields(result)
        if field.repr and not (field.name in _REMARKS and getattr(result, field.name) == field.default)
    }
