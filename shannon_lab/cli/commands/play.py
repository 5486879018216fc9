"""`play`."""

from typing import Annotated

import typer

from shannon_lab.cli.options import DatabasePath, GameCommand, PlayFlags, SubjectName, with_flags
from shannon_lab.errors import LabError
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command(cls=GameCommand)
@with_flags
def play(
    flags: PlayFlags,
    subject: SubjectName = None,
    kiosk: Annotated[
        bool, typer.Option("--kiosk", help="Take one subject after another, until Ctrl+Q.")
    ] = False,
    pilot: Annotated[
        bool, typer.Option("--pilot", help="Try a study out without taking a place in it.")
    ] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Play in this terminal. The same command resumes."""
    from shannon_lab.cli.terminal import open_design

    if kiosk and subject:
        raise LabError("A kiosk asks each subject for a name. Leave out --subject, or --kiosk.")
    open_design(db, flags.design(db), subject, kiosk=kiosk, pilot=pilot)
