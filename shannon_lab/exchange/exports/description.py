"""What stands beside the tables: the codebook for people, and Psych-DS's description for programs."""

from collections.abc import Sequence
from importlib.metadata import version

from shannon_lab.exchange.columns import TABLES, VARIABLES, TableSchema
from shannon_lab.store.sessions import SessionRecord

MAKER = "shannon-lab"


def summary(records: Sequence[SessionRecord]) -> str:
    subjects = {record.subject for record in records}
    simulated = sum(subject.simulated for subject in subjects)
    return (
        f"Guesses and bets on the next symbol of a text. Sessions: {len(records)}. "
        f"People: {len(subjects) - simulated}. Simulated subjects: {simulated}."
    )


def dataset_description(
    name: str, records: Sequence[SessionRecord], tables: Sequence[TableSchema]
) -> dict[str, object]:
    columns = dict.fromkeys(column for table in tables for column in table.columns)
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": name,
        "description": summary(records),
        "measurementTechnique": f"{MAKER} {version(MAKER)}",
        "variableMeasured": [
            {"@type": "PropertyValue", "name": column, "description": VARIABLES[column].description}
            | ({"unitText": VARIABLES[column].unit} if VARIABLES[column].unit else {})
            for column in columns
        ],
    }


def codebook(records: Sequence[SessionRecord], tables: Sequence[TableSchema]) -> str:
    lines = [
        "# Codebook",
        "",
        f"{summary(records)} Written by {MAKER} {version(MAKER)}.",
        "",
        "The files are CSV in UTF-8 with a byte order mark. An empty cell is a missing value.",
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
        lines += ["", f"## {table.name}", "", f"`{table.file}` has one row for each {table.row}.", ""]
        lines += ["| Column | Type | Unit | Meaning |", "|---|---|---|---|"]
        for column in table.columns:
            variable = VARIABLES[column]
            lines.append(f"| `{column}` | {variable.type} | {variable.unit} | {variable.description} |")
    return "\n".join(lines) + "\n"
