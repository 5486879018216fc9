"""`analyze`."""

from typing import Annotated

import typer

from shannon_lab.cli.options import AsJson, DatabasePath
from shannon_lab.lab.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command()
def analyze(
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODEL|none", help="A model to set beside the people. Repeatable; the first assists."
        ),
    ] = None,
    quick: Annotated[
        bool,
        typer.Option("--quick", help="Only the bounds and the capitals, and no model unless one is named."),
    ] = False,
    keep_excluded: Annotated[
        bool, typer.Option("--keep-excluded", help="Count excluded sessions and pilots like any other.")
    ] = False,
    compare: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="A B", help="Compare these two conditions, by their numbers in the table."),
    ] = None,
    all_subjects: Annotated[
        bool, typer.Option("--all-subjects", help="List every subject in the table.")
    ] = False,
    as_json: AsJson = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Estimate the entropy from everything played."""
    from shannon_lab.analysis import estimating
    from shannon_lab.cli.analysis_tables import print_analysis
    from shannon_lab.cli.output import print_json, say, track
    from shannon_lab.models.loading import DEFAULT_MODEL
    from shannon_lab.store.database import Database

    models = [name for name in model or ["none" if quick else DEFAULT_MODEL] if name != "none"]
    compared = [(compare[0] - 1, compare[1] - 1)] if compare else []
    with Database.existing(db) as database:
        analysis = estimating.analyze(
            database, models=models, quick=quick, keep_excluded=keep_excluded, compared=compared, track=track
        )
    if as_json:
        print_json(analysis.to_json())
    elif analysis.conditions:
        print_analysis(analysis, all_subjects=all_subjects)
    else:
        say(f"{db} holds no responses yet, practice apart. Play, simulate or import first.")
