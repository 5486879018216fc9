"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.options import DatabasePath
from shannon_lab.lab.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command()
def report(
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE.html", help="The page to write.")
    ] = Path("report.html"),
    figures: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also save the figures (SVG, PDF, PNG) and the table (CSV, LaTeX)."),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODEL|none", help="A model to set beside the people. Repeatable; the first assists."
        ),
    ] = None,
    compare: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="A B", help="Compare these two conditions, by their numbers."),
    ] = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Write the estimates, figures and methods as one HTML file."""
    from shannon_lab.analysis.estimating import analyze
    from shannon_lab.analysis.report.writing import check_report_paths, write_report
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.models.loading import DEFAULT_MODEL
    from shannon_lab.store.database import Database

    check_report_paths(output, figures)
    models = [name for name in model or [DEFAULT_MODEL] if name != "none"]
    compared = [(compare[0] - 1, compare[1] - 1)] if compare else []
    with Database.existing(db) as database:
        analysis = analyze(database, models=models, compared=compared, track=track)
    _, *others = write_report(analysis, output, figures=figures, track=track)
    say(f"Wrote {output}, on {counted(len(analysis.conditions), 'condition')}. Open it in a browser.")
    if figures:
        say(f"Wrote {counted(len(others), 'file')} of figures and tables to {figures}.")
