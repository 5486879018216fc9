"""Writing an export's folder."""

import codecs
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from shannon_lab.collector import collector_paused
from shannon_lab.errors import LabError
from shannon_lab.exchange.columns import TABLES
from shannon_lab.exchange.exports.description import MAKER, codebook, dataset_description
from shannon_lab.exchange.exports.findings import finding_tables
from shannon_lab.exchange.exports.rows import ExportRows
from shannon_lab.exchange.exports.tables import as_cells
from shannon_lab.models.registry import GivenModel
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database
from shannon_lab.store.paths import takes_path
from shannon_lab.text.spreadsheets import write_table
from shannon_lab.whole_files import clear_scratch_folders, whole_files

DESCRIPTION, CODEBOOK = "dataset_description.json", "codebook.md"
EXCEL_ROWS = 1_048_575
_FILES = (
    *(file for table in TABLES.values() for file in (table.file, table.excel_file)),
    CODEBOOK,
    DESCRIPTION,
)
_USERS_OWN = ("name", "@context")


@dataclass(frozen=True)
class ExportSummary:
    """What `export` wrote: each table's file and number of rows."""

    files: dict[str, Path]
    """Each table's file, by the table's name."""
    rows: dict[str, int]


@takes_path(Database.existing)
@collector_paused()
def export(
    db: Database,
    folder: Path | str,
    *,
    answers: bool = False,
    models: GivenModel | Sequence[GivenModel] | None = None,
    track: Track = untracked,
) -> ExportSummary:
    """Write every session as tidy CSV in the Psych-DS layout, with a codebook and copies for Excel.

    Parameters
    ----------
    folder
        A new one, or an earlier export, which is replaced whole or not at all.
    answers
        Add all answers to a study's questions. They may say who gave them.
    models
        Analyse beside these models, or `"none"`, and add the tables `estimates`, `subjects` and `places`.

    Returns
    -------
    ExportSummary
        Each table's file and number of rows.

    Examples
    --------
    >>> lab.export("lab.db", "exported").rows["sessions"]
    3
    """
    folder = Path(folder)
    earlier = _earlier_description(folder)
    with db.snapshot() as snapshot:
        log = ExportRows(snapshot, track)
        if not (log.records or log.counts):
            raise LabError(f"{db.path} holds no sessions to export. Play, simulate or import first.")
        tables = log.tables(answers=answers)
        if models is not None:
            findings = finding_tables(snapshot, models, typed_answers=answers, track=track)
            tables += map(as_cells, findings)
        description = earlier | dataset_description(folder.resolve().name, log.records, tables)
        description |= {key: earlier[key] for key in _USERS_OWN if key in earlier}
        clear_scratch_folders(folder, ".export-")
        with whole_files([folder / name for name in _FILES], drop_empty=True) as drafts:
            rows = {}
            for table in tables:
                draft = drafts[folder / table.schema.file]
                rows[table.schema.name] = write_table(draft, list(table.columns), table.rows, for_excel=False)
                if rows[table.schema.name] <= EXCEL_ROWS:
                    _copy_for_excel(draft, drafts[folder / table.schema.excel_file])
            drafts[folder / DESCRIPTION].write_text(json.dumps(description, indent=2) + "\n", "utf-8")
            drafts[folder / CODEBOOK].write_text(codebook(log.records, tables), "utf-8")
    return ExportSummary({name: folder / TABLES[name].file for name in rows}, rows)


def _copy_for_excel(table: Path, copy: Path) -> None:
    """Excel needs a byte order mark to read UTF-8, and Psych-DS's validator takes it for part of a heading."""
    with table.open("rb") as source, copy.open("wb") as target:
        target.write(codecs.BOM_UTF8)
        shutil.copyfileobj(source, target)


def _earlier_description(folder: Path) -> dict[str, object]:
    """What an earlier export's description says, such as authors added by hand. Refuses others' files."""
    if folder.exists() and not folder.is_dir():
        raise LabError(f"{folder} is a file, and an export is a folder. Name a new folder.")
    taken = [name for name in _FILES if (folder / name).exists()]
    if not taken:
        return {}
    try:
        description: dict[str, object] = json.loads((folder / DESCRIPTION).read_bytes())
        if str(description["measurementTechnique"]).startswith(MAKER):
            return description
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise LabError(f"{folder / taken[0]} is there already, and is no part of an export. Name another folder.")
