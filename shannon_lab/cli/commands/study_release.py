"""`study release`."""

from typing import Annotated

import typer

from shannon_lab.cli.groups import study as app
from shannon_lab.cli.options import DatabasePath
from shannon_lab.studies.workspace import DEFAULT_DATABASE


@app.command()
def release(
    subject: Annotated[str, typer.Argument(metavar="ID", help="A recruiter id, or its holder's name or id.")],
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Free a recruiter id that a stranger took, and its slot."""
    from shannon_lab.admin.release import release as release_id
    from shannon_lab.admin.roster import describe
    from shannon_lab.cli.output import say
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        holder = release_id(database, subject)
    say(f"Released the id and the slot of {describe(holder)}.")
    say("The next person to follow that link starts afresh. What was played is kept, excluded and not paid.")
