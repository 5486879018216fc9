"""Reading a file of running text, and refusing one that holds something else."""

import csv
import re
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.text.files import decoded, read_bytes

_SAVE_AS_TEXT = "Save it as plain text (.txt) in UTF-8, or copy its prose into such a file."
_BINARY = {
    rb"\s*%PDF-": "a PDF",
    rb"\s*\{\\rtf": "rich text (RTF)",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "an office document, a spreadsheet, an e-book or an archive",
}
_MARKUP = {
    r"<!doctype html|<(html|head|body)[\s>]|\A\s*<(p|div|h\d|meta|article|span)\b[^>]*>.*?</\w": "a web page (HTML)",
    r"\A\s*<\?xml|\A\s*<TEI\b": "XML",
    r"^\\documentclass|^\\begin\{document\}": "LaTeX",
    r"\AWEBVTT|\A\s*\d+\n\d\d:\d\d:\d\d[,.]\d+ -->": "a file of subtitles",
}
_HEADING = re.compile(r"[\w#.()/-]{0,30}(?: [\w#.()/-]{1,20}){0,2}")
_OPENING = 4000


def read_prose(path: Path, language: str, limit_mb: int) -> str:
    data = read_bytes(path, limit_mb)
    kind = next((name for start, name in _BINARY.items() if re.match(start, data[:100])), None)
    text = "" if kind else decoded(data, path, language)
    opening, flags = text[:_OPENING], re.IGNORECASE | re.MULTILINE | re.DOTALL
    if kind := kind or next(
        (name for sign, name in _MARKUP.items() if re.search(sign, opening, flags)), None
    ):
        raise LabError(f"{path} is {kind}, not plain text. {_SAVE_AS_TEXT}")
    return text


def check_not_table(path: Path, text: str) -> None:
    """A table has a header of short names, with no space after its separators, over rows of the same width."""
    lines = [line for line in text[:_OPENING].split("\n") if line.strip()]
    is_table = path.suffix.lower() in (".csv", ".tsv")
    for delimiter in ",;\t":
        header, *rows = csv.reader(lines[:-1] or lines, delimiter=delimiter)
        is_header = len(header) > 1 and all(map(_HEADING.fullmatch, header)) and all(header[1:])
        is_table |= is_header and len(rows) > 1 and all(len(row) == len(header) for row in rows[:-1])
    if is_table:
        raise LabError(
            f"{path} is a table (CSV), not running text. Give a sheet of items with --items, or with `items` in a "
            "study file. Otherwise copy its prose into a plain text file (.txt)."
        )
