"""A table on its way out, and the columns that the experimenter named."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from shannon_lab.exchange.columns import ITEM, OWN_PREFIX, VARIABLES, TableSchema, Variable
from shannon_lab.text.spreadsheets import PLAIN_NUMBER, guarded

Rows = Iterable[Sequence[object]]
TRUTH = ("false", "true")


@dataclass(frozen=True)
class ExportTable:
    schema: TableSchema
    rows: Rows
    own: Mapping[str, Variable] = field(default_factory=dict)
    """The experimenter's own columns, which follow the schema's."""

    @property
    def columns(self) -> dict[str, Variable]:
        return {column: VARIABLES[column] for column in self.schema.columns} | dict(self.own)


class OwnColumns:
    """Columns under the experimenter's names: a sheet's, a log's attributes, or a study's questions."""

    def __init__(self, facts: Iterable[Mapping[str, str]], description: str) -> None:
        self._numeric: dict[str, bool] = {}
        for key, value in dict.fromkeys(pair for own in facts for pair in own.items()):
            self._numeric[key] = self._numeric.get(key, True) and (not value or _is_number(value))
        self.variables = {
            _heading(key): Variable("number" if numeric else "string", description)
            for key, numeric in self._numeric.items()
        }

    def cells(self, own: Mapping[str, str]) -> list[str]:
        """As written, for a file that is read back."""
        return [
            own.get(key, "") if numeric else guarded(own.get(key, ""))
            for key, numeric in self._numeric.items()
        ]

    def values(self, own: Mapping[str, str]) -> list[object]:
        """Numbers as numbers."""
        given = ((own.get(key), numeric) for key, numeric in self._numeric.items())
        return [_number(value) if value and numeric else value or None for value, numeric in given]


def as_cells(table: ExportTable) -> ExportTable:
    """A table of plain values, as a CSV file has them."""
    guards = [item_cell if column in ITEM else guarded for column in table.columns]

    def cell(value: object, guard: Callable[[str], str]) -> object:
        return TRUTH[value] if isinstance(value, bool) else guard(value) if isinstance(value, str) else value

    return replace(table, rows=(list(map(cell, row, guards)) for row in table.rows))


def item_cell(label: str) -> str:
    """An item's number stays a number, so that the table joins the experimenter's sheet."""
    return label if label.isdigit() and _is_number(label) else guarded(label)


def _heading(key: str) -> str:
    # Psych-DS keeps row_id for a column whose values are all different.
    is_taken = key in (*VARIABLES, "row_id") or key.startswith(OWN_PREFIX) or guarded(key) != key
    return OWN_PREFIX + key if is_taken else key


def _is_number(value: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(value))


def _number(value: str) -> float:
    return int(value) if value.lstrip("-").isdigit() else float(value)
