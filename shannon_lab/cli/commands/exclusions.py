"""`exclusions add|lift|list`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shannon_lab.cli.options import DatabasePath
from shannon_lab.studies.workspace import DEFAULT_DATABASE

if TYPE_CHECKING:
    from shannon_lab.admin.exclusions import SessionStanding

_MOST_APART = 4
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
    _show(subject, db)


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
    _show(subject, db)


@app.command("list")
def list_(subject: Annotated[str | None, _SUBJECT] = None, db: DatabasePath = DEFAULT_DATABASE) -> None:
    """Show every excluded session and why, or all of one subject's sessions."""
    _show(subject, db, in_full=subject is not None)


def _show(subject: str | None, db: Path, *, in_full: bool = False) -> None:
    from shannon_lab.admin.exclusions import list_exclusions
    from shannon_lab.cli.output import say, show
    from shannon_lab.report.table import Table
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        standings = list_exclusions(database, subject)
    rows = [row for _, alike in groupby(standings, _alike) for row in _rows(list(alike), whole=in_full)]
    if rows:
        show([Table(("Subject", ("Session", ">"), "Study", "Played", "Excluded"), rows)])
    else:
        say(f"No session in {db} is excluded." if subject is None else f"{subject} has no session yet.")


def _alike(standing: "SessionStanding") -> object:
    session = standing.session
    return session.subject_id, session.study, session.game, session.practice, standing.exclusions


def _rows(alike: list["SessionStanding"], *, whole: bool) -> list[tuple[str, ...]]:
    """Each item is a session, so a long run of them gets one row."""
    first, last = alike[0].session, alike[-1].session
    played = [(str(each.session.number), each.session.passage) for each in alike]
    if len(played) > _MOST_APART and not whole:
        played = [(f"{first.number}-{last.number}", f"{len(played)} texts")]
    practice, grounds = " (practice)" * first.practice, "; ".join(map(str, alike[0].exclusions)) or "no"
    return [
        (first.subject, number, first.study, f"{first.game} on {text}{practice}", grounds)
        for number, text in played
    ]
