"""What stands beside the tables: the codebook for people, and Psych-DS's description for programs."""

from collections.abc import Sequence
from importlib.metadata import version

from shannon_lab.exchange.columns import TABLES, VARIABLES
from shannon_lab.exchange.exports.tables import ExportTable
from shannon_lab.store.sessions import SessionRecord

MAKER = "shannon-lab"


def summary(records: Sequence[SessionRecord]) -> str:
    subjects = {record.subject for record in records}
    simulated = sum(subject.simulated for subject in subjects)
    return (
        f"Guesses and bets on the next symbol or word of a text. Sessions: {len(records)}. "
        f"People: {len(subjects) - simulated}. Simulated subjects: {simulated}."
    )


def dataset_description(
    name: str, records: Sequence[SessionRecord], tables: Sequence[ExportTable]
) -> dict[str, object]:
    columns = {name: variable for table in tables for name, variable in table.columns.items()}
    columns |= {name: VARIABLES[name] for table in tables for name in table.schema.columns}
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": name,
        "description": summary(records),
        "measurementTechnique": f"{MAKER} {version(MAKER)}",
        "variableMeasured": [
            {"@type": "PropertyValue", "name": column, "description": variable.description}
            | ({"unitText": variable.unit} if variable.unit else {})
            for column, variable in columns.items()
        ],
    }


def codebook(records: Sequence[SessionRecord], tables: Sequence[ExportTable]) -> str:
    lines = [
        "# Codebook",
        "",
        f"{summary(records)} Written by {MAKER} {version(MAKER)}.",
        "",
        "The files in `data/` are CSV in UTF-8. An empty cell is a missing value.",
        "In Excel, open their copies in `excel/`, which have the byte order mark that it needs.",
        "Text that would be read as a formula, a number, a date or a missing value has an apostrophe before it:",
        "the subjects `007`, `NA` and `=1+1` stand as `'007`, `'NA` and `'=1+1`. An import takes it off again.",
        "",
        "The tables hold every session. Leave out practice and excluded ones, and keep simulated subjects apart.",
        "To load the data into a database, run this in the folder:",
        "",
        "```sh",
        f"shannon-lab import {TABLES['responses'].file} --passages {TABLES['passages'].file}",
        "```",
    ]
    for table in tables:
        schema = table.schema
        lines += ["", f"## {schema.name}", "", f"`{schema.file}` has one row for each {schema.row}.", ""]
        lines += ["| Column | Type | Unit | Meaning |", "|---|---|---|---|"]
        for column, variable in table.columns.items():
            lines.append(f"| `{column}` | {variable.type} | {variable.unit} | {variable.description} |")
    return "\n".join(lines) + "\n"
