"""Writing an export's folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from shannon_lab.errors import LabError
from shannon_lab.exchange.columns import TABLES
from shannon_lab.exchange.exports.description import MAKER, codebook, dataset_description
from shannon_lab.exchange.exports.rows import ExportRows
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database
from shannon_lab.text.spreadsheets import write_table

DESCRIPTION, CODEBOOK = "dataset_description.json", "codebook.md"
_FILES = (*(table.file for table in TABLES.values()), CODEBOOK, DESCRIPTION)
_USERS_OWN = ("name", "@context")


@dataclass(frozen=True)
class ExportSummary:
    files: dict[str, Path]
    """Each table's file, by the table's name."""
    rows: dict[str, int]


def export(
    db: Database, folder: Path | str, *, answers: bool = False, track: Track = untracked
) -> ExportSummary:
    """Write every session as tidy CSV, with a codebook. An earlier export in the folder is replaced.

    Answers to a study's questions may say who gave them, so they are written only with `answers`.
    """
    folder = Path(folder)
    earlier = _earlier_description(folder)
    chosen = [table for table in TABLES.values() if answers or table.name != "answers"]
    with db.snapshot() as snapshot:
        tables = ExportRows(snapshot, track)
        if not tables.records:
            raise LabError(f"{db.path} holds no sessions to export. Play, simulate or import first.")
        (folder / "data").mkdir(parents=True, exist_ok=True)
        # Written aside first, so that a full disk leaves an earlier export whole.
        with TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
            draft = Path(scratch)
            (draft / "data").mkdir()
            rows = {t.name: write_table(draft / t.file, t.columns, getattr(tables, t.name)()) for t in chosen}
            description = earlier | dataset_description(folder.resolve().name, tables.records, chosen)
            description |= {key: earlier[key] for key in _USERS_OWN if key in earlier}
            (draft / DESCRIPTION).write_text(json.dumps(description, indent=2) + "\n", "utf-8")
            (draft / CODEBOOK).write_text(codebook(tables.records, chosen), "utf-8")
            for name in _FILES:
                if (draft / name).exists():
                    (draft / name).replace(folder / name)
                else:
                    (folder / name).unlink(missing_ok=True)
    return ExportSummary({table.name: folder / table.file for table in chosen}, rows)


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
