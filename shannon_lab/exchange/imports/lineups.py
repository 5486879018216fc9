"""An export's table of lineups, which lies beside its passages."""

from functools import cached_property
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.exchange.columns import LINEUPS
from shannon_lab.exchange.imports.cells import read_truth
from shannon_lab.games.lineups import Lineup, Lineups
from shannon_lab.store.lineups import lineups_of
from shannon_lab.text.spreadsheets import unguarded
from shannon_lab.text.tables import Row, read_table


class LogLineups:
    def __init__(self, passages_file: Path) -> None:
        name = passages_file.name.replace("passages", "lineups").replace("Passages", "Lineups")
        self._path = passages_file.with_name(name)
        self._found = name != passages_file.name and self._path.is_file()

    def named_in(self, row: Row) -> Lineups:
        if not (self._found and row.name("lineups", "") in self._by_key):
            raise row.error(
                "the candidates that were on show are missing. Import the files of an export from its own "
                "folder, where the table lineups lies beside the passages."
            )
        return self._by_key[row.name("lineups")]

    @cached_property
    def _by_key(self) -> dict[str, Lineups]:
        rows: dict[str, dict[int, list[Row]]] = {}
        for row in read_table(self._path, LINEUPS).rows:
            rows.setdefault(row.name("lineups"), {}).setdefault(row.integer("position"), []).append(row)
        return {key: lineups_of([_lineup(own[at]) for at in sorted(own)]) for key, own in rows.items()}


def _lineup(rows: list[Row]) -> Lineup:
    rows = sorted(rows, key=lambda row: row.integer("choice"))
    true = [read_truth(row, "is_true") for row in rows]
    draws = tuple(row.integer("draws") for row in rows)
    if sum(true) != 1 or 0 in draws or [row.integer("choice") for row in rows] != list(range(len(rows))):
        raise LabError(f"{rows[0].path}, line {rows[0].line}: this lineup is not whole. Export again.")
    return Lineup(
        rows[0].integer("position"),
        rows[0].integer("words"),
        tuple(unguarded(row.cells.get("candidate", "")) for row in rows),
        draws,
        tuple(row.number("house_bits") if row.text("house_bits") else None for row in rows),
        true.index(True),
    )
