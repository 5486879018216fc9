"""`analyze`."""

from typing import Annotated

import typer

from shannon_lab.cli.analysis_options import AnalysisFlags
from shannon_lab.cli.options import AsJson, DatabasePath, with_flags
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command()
@with_flags
def analyze(
    flags: AnalysisFlags,
    quick: Annotated[
        bool,
        typer.Option("--quick", help="Only the bounds and the capitals, and no model unless one is named."),
    ] = False,
    details: Annotated[
        bool, typer.Option("--details", help="Every estimate and table, for each condition.")
    ] = False,
    all_subjects: Annotated[
        bool, typer.Option("--all-subjects", help="List every subject, with a score adjusted for their text.")
    ] = False,
    as_json: AsJson = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Estimate the entropy from everything played."""
    from shannon_lab.cli.output import print_json, say, show
    from shannon_lab.report.summary import summary

    analysis = flags.analysis(db, quick=quick)
    if as_json:
        print_json(analysis)
    elif analysis.conditions:
        show(summary(analysis, details=details, all_subjects=all_subjects))
        if not (details or all_subjects):
            say("More: --details, --all-subjects, --by KEY, or shannon-lab report.", "dim")
    else:
        say(f"{db} holds no responses yet, practice apart. Play, simulate or import first.")
