"""`simulate`."""

from typing import Annotated

import typer

from shannon_lab.cli.options import DatabasePath, GameCommand, PlayFlags, with_flags
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command(cls=GameCommand)
@with_flags
def simulate(
    flags: PlayFlags,
    subjects: Annotated[int, typer.Option(metavar="N", min=1, help="How many simulated subjects.")] = 12,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same subjects.")] = 0,
    model: Annotated[str | None, typer.Option(metavar="MODEL", help="What the subjects know.")] = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Play with simulated subjects of differing skill."""
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.models.registry import DEFAULT_MODEL, check_model_name
    from shannon_lab.runtime.designs import version_notice
    from shannon_lab.simulation.subjects import simulate as run_simulation
    from shannon_lab.store.database import Database

    design, model = flags.design(db), model or DEFAULT_MODEL
    check_model_name(model)
    with Database(db) as database:
        if notice := version_notice(database, design):
            say(notice)
        summary = run_simulation(database, design, subjects=subjects, seed=seed, model=model, track=track)
    if summary.responses:
        say(
            f"Wrote {counted(summary.responses, 'response')} by {counted(subjects, 'simulated subject')} to {db}."
        )
    else:
        say(f"{db} has these simulated subjects already. Another --seed adds more.")
