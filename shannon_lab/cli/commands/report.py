"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.analysis_options import AnalysisFlags
from shannon_lab.cli.options import DatabasePath, with_flags
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command()
@with_flags
def report(
    flags: AnalysisFlags,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE.html", help="The page to write.")
    ] = Path("report.html"),
    figures: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also save the figures (SVG, PDF, PNG) and the table (CSV, LaTeX)."),
    ] = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Write the estimates, figures and methods as one HTML file."""
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.report.files import check_report_paths, write_report

    check_report_paths(output, figures)
    analysis = flags.analysis(db)
    _, *others = write_report(analysis, output, figures=figures, track=track)
    say(f"Wrote {output}, on {counted(len(analysis.conditions), 'condition')}. Open it in a browser.")
    if figures:
        say(f"Wrote {counted(len(others), 'file')} of figures and tables to {figures}.")
