"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.options import DatabasePath
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()
_EXCEL_ROWS = 1_048_575


@app.command()
def export(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier export to replace.")
    ],
    answers: Annotated[
        bool,
        typer.Option("--answers", help="Add the answers to a study's questions, which may identify people."),
    ] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Write the data as tidy CSV files with a codebook."""
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.exchange.exports import folder as dataset
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        summary = dataset.export(database, folder, answers=answers, track=track)
    for name, file in summary.files.items():
        too_long = " Excel shows only the first million." if summary.rows[name] > _EXCEL_ROWS else ""
        say(f"Wrote {counted(summary.rows[name], 'row')} to {file}.{too_long}")
    say(f"{folder / dataset.CODEBOOK} explains the columns.")
