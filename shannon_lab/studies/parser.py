"""From the text of a study file to a `Study`, with every problem named by its key."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from shannon_lab.errors import did_you_mean
from shannon_lab.studies.definition import Study

Location = Sequence[str | int]
_TOML_WORDS = {
    "model_type": "It should be a table, headed by its name in [brackets].",
    "dict_type": "It should be a table, headed by its name in [brackets].",
    "tuple_type": "It should be a list, in [brackets].",
    "string_type": 'It should be text in "quotes".',
    "int_type": "It should be a whole number, without quotes.",
    "float_type": "It should be a number, without quotes.",
    "bool_type": "It should be true or false.",
    "bool_parsing": "It should be true or false.",
    "missing": "This key is required.",
}
_SYNTAX_REMEDIES = (
    ("“”‘’«»", 'Put straight "quotes" around text, not curly ones.'),
    ("\\", "Write / for each \\ in a path."),
    ("\u00a0\u202f\u200b", "The line holds a no-break or invisible space. Type it afresh."),
)


class Problem(NamedTuple):
    key: str
    message: str

    def __str__(self) -> str:
        return f"{self.key}: {self.message}"


def key_at(*location: str | int) -> str:
    """A key as its user counts: `blocks[1].game` is in the first block."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def parse_study(text: str) -> tuple[Study | None, list[Problem]]:
    """Where there are problems, the study is what is left without them, so that it can be checked further."""
    text = unicodedata.normalize("NFC", text)
    try:
        fields = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        return None, [Problem("not TOML", _syntax_fault(text, str(error)))]
    problems: list[Problem] = []
    while True:
        try:
            return Study.model_validate(fields), problems
        except ValidationError as invalid:
            errors = invalid.errors()
        problems = problems or [
            _problem(error) for error in errors if not _follows_from_another(error, errors)
        ]
        if "name" not in fields:
            fields["name"] = "unnamed"
        elif not any([_drop(fields, error) for error in reversed(errors)]):  # noqa: C419 (all must be dropped)
            return None, problems


def _syntax_fault(text: str, error: str) -> str:
    found = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    remedy = next((remedy for signs, remedy in _SYNTAX_REMEDIES if any(sign in line for sign in signs)), "")
    remedy = remedy or 'A line is key = value, [table] or a # comment, and text stands in "quotes".'
    return f"{error}. {remedy}" + (f" The line reads: {line.strip()[:100]}" if line else "")


def _follows_from_another(error: ErrorDetails, errors: Sequence[ErrorDetails]) -> bool:
    where = error["loc"]
    return any(len(other["loc"]) > len(where) and other["loc"][: len(where)] == where for other in errors)


def _problem(error: ErrorDetails) -> Problem:
    location = [part for part in error["loc"] if part != "[key]"]
    message = f"{error['msg'].removeprefix('Value error, ').replace('Input', 'It').rstrip('.')}."
    if error["type"] == "extra_forbidden":
        message = f"There is no such key.{_suggestion(location)}"
    elif error["type"] in ("enum", "literal_error"):
        message += did_you_mean(str(error["input"]).lower(), error["ctx"]["expected"].split("'")[1::2])
    elif error["type"] in ("tuple_type", "missing", "too_short") and location in (["blocks"], ["questions"]):
        message = f"Head each of them [[{location[0]}]], with double brackets."
    else:
        message = _TOML_WORDS.get(error["type"], message)
    return Problem(key_at(*location), message)


def _suggestion(location: Location) -> str:
    table = tuple(part for part in location[:-1] if isinstance(part, str))
    table = table[:1] if table[:1] == ("conditions",) else table
    key, keys = str(location[-1]).lower().replace("-", "_"), dict(tables_of(Study))
    if table and key in keys[()]:
        return " It belongs at the top of the file, above the first [table]."
    homes = [".".join(other) for other, known in keys.items() if key in known and other != table]
    if homes and key not in keys[table]:
        return f" It belongs under {' or '.join(homes)}."
    return did_you_mean(key, keys[table]) or f" The keys here are {', '.join(keys[table])}."


def tables_of(annotation: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """Each table that a study file may hold, with its keys."""
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, BaseModel):
        yield path, list(annotation.model_fields)
        for name, field in annotation.model_fields.items():
            yield from tables_of(field.annotation, (*path, name))
    for argument in get_args(annotation):
        yield from tables_of(argument, path)


def _drop(fields: dict[str, Any], error: ErrorDetails) -> bool:
    """Take out the faulty value, or the table that lacks one. Blocks stay, to keep their numbers."""
    location = [part for part in error["loc"] if part != "[key]"]
    location = location[:-1] if error["type"] == "missing" else location
    if not location or (location[0] == "blocks" and len(location) <= 2):
        return False
    holder: Any = fields
    try:
        for part in location[:-1]:
            holder = holder[part]
        del holder[location[-1]]
    except (LookupError, TypeError):
        return False
    return True
