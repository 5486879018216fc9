"""Excel and OpenDocument workbooks, as the lines of CSV that their sheets would be saved as."""

import csv
import io
from pathlib import Path

from shannon_lab.errors import LabError

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(data: bytes) -> bool:
    """By content, since many programs name a text file `.xls`."""
    return data.startswith(_SIGNATURES)


def sheet_lines(data: bytes, path: Path) -> dict[str, list[str]]:
    """Each visible sheet that holds something, by name. A row is one line, whatever its cells hold."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, OSError) as error:
        raise LabError(
            f"{path} cannot be read as a workbook ({error}). Save it as xlsx, with no password, or as CSV."
        ) from None
    line_of = csv.writer(_Echo(), lineterminator="\n").writerow
    return {name: [line_of(map(_written, row)) for row in rows] for name, rows in sheets.items() if rows}


class _Echo:
    def write(self, line: str) -> str:
        return line


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"  # A spreadsheet shows 15 digits.
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell).replace("\r\n", "\n").replace("\r", "\n")
