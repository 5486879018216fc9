"""`init`."""

from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.studies.workspace import init_workspace

app = typer.Typer()


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Made if need be.")] = Path()) -> None:
    """Lay out a workspace for passages, study files and the database."""
    from shlex import quote

    from shannon_lab.cli.output import say

    made = init_workspace(folder)
    for path in made:
        say(f"Made {path}{'/' if path.is_dir() else ''}")
    if not made:
        say(f"{folder.resolve()} is a workspace already. Nothing was changed.")
    move = "" if folder == Path() else f"cd {quote(str(folder))} && "
    say(f"Next: {move}shannon-lab study new")
