"""`exclusions add|lift|list`."""

from typing import Annotated

import typer

from shannon_lab.cli.options import DatabasePath
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer(
    name="exclusions",
    help="Leave subjects or sessions out of the estimates, with a reason.",
    no_args_is_help=True,
)
_SUBJECT = typer.Argument(metavar="SUBJECT", help="A name, a recruiter id or an id.")
SessionNumber = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Only this session, as `exclusions list` numbers them.")
]


@app.command()
def add(
    subject: Annotated[str, _SUBJECT],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. It appears in the results.")],
    session: SessionNumber = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Flag a subject or one session. Nothing is deleted."""
    from shannon_lab.admin.exclusions import exclude
    from shannon_lab.cli.output import say
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        exclude(database, subject, reason, session=session)
    say(f"Flagged in {db}. The responses are kept.")
    list_(subject, db)


@app.command()
def lift(
    subject: Annotated[str, _SUBJECT],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why, for the record.")] = "",
    session: SessionNumber = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Take back a flag that was set by hand."""
    from shannon_lab.admin.exclusions import lift_exclusion
    from shannon_lab.cli.output import say
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        lift_exclusion(database, subject, reason, session=session)
    say(f"Lifted in {db}.")
    list_(subject, db)


@app.command("list")
def list_(subject: Annotated[str | None, _SUBJECT] = None, db: DatabasePath = DEFAULT_DATABASE) -> None:
    """Show every excluded session and why, or all of one subject's sessions."""
    from shannon_lab.admin.exclusions import list_exclusions
    from shannon_lab.cli.output import say, show
    from shannon_lab.report.table import Table
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        standings = list_exclusions(database, subject)
    rows = []
    for standing in standings:
        session = standing.session
        played = f"{session.game} on {session.passage}{' (practice)' if session.practice else ''}"
        grounds = "; ".join(map(str, standing.exclusions)) or "no"
        rows.append((session.subject, session.number, session.study, played, grounds))
    if rows:
        show([Table(("Subject", ("Session", "d"), "Study", "Played", "Excluded"), rows)])
    else:
        say(f"No session in {db} is excluded." if subject is None else f"{subject} has no session yet.")
