"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.options import DatabasePath
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command()
def export(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier export to replace.")
    ],
    answers: Annotated[
        bool,
        typer.Option("--answers", help="Add the answers to a study's questions, which may identify people."),
    ] = False,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="MODEL|none", help="Add tables of estimates, subjects and places. Repeatable."),
    ] = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Write the data as tidy CSV files with a codebook."""
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.exchange.exports import folder as dataset
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        summary = dataset.export(database, folder, answers=answers, models=model or None, track=track)
    for name, file in summary.files.items():
        too_long = " That is too many for Excel." if summary.rows[name] > dataset.EXCEL_ROWS else ""
        say(f"Wrote {counted(summary.rows[name], 'row')} to {file}.{too_long}")
    say(f"{folder / dataset.CODEBOOK} explains the columns. In Excel, open the copies in {folder / 'excel'}.")
