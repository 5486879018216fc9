"""`backup`, `merge` and `withdraw`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shannon_lab.cli.options import DatabasePath
from shannon_lab.errors import LabError
from shannon_lab.studies.workspace import DEFAULT_DATABASE

if TYPE_CHECKING:
    from shannon_lab.store.roster import Enrolled

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where the copy goes.")],
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Copy the database safely, even while people play."""
    from shannon_lab.admin.backup import backup as write_backup
    from shannon_lab.cli.output import say
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        write_backup(database, file, overwrite=force)
    say(f"Copied {db} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@app.command()
def merge(
    others: Annotated[list[Path], typer.Argument(metavar="OTHER.db...", help="They are only read.")],
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="SUBJECT", help="Leave out what the other files hold on a subject. Repeatable."),
    ] = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Add what other labs' or laptops' files hold."""
    from shannon_lab.admin.backup import backup as write_backup
    from shannon_lab.admin.merge import merge as merge_files
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.store.database import Database

    new = not db.exists()
    with Database.or_empty(db) as database:
        done = merge_files(database, *others, without=without or (), track=track)
        if new:  # It was merged in memory, so that a refusal leaves no file behind.
            write_backup(database, db)
    if done.subjects or done.sessions or done.responses:
        say(
            f"Added {counted(done.subjects, 'subject')}, {counted(done.sessions, 'session')} "
            f"and {counted(done.responses, 'response')} to {db}."
        )
    elif done.other_rows:
        say(f"No new responses. Brought {counted(done.other_rows, 'other record')} up to date in {db}.")
    else:
        say(f"Nothing new: {db} is unchanged.")
    if done.continued:
        say(f"{counted(done.continued, 'session')} had gone further elsewhere.")
    if done.erased:
        say(f"Erased {counted(done.erased, 'subject')} who had withdrawn elsewhere.")
    if done.kept_out:
        say(
            f"Kept out {counted(done.kept_out, 'subject')} who had withdrawn. The other file still holds their data."
        )
    for name in done.name_clashes:
        say(f"The passage name {name!r} means another text elsewhere. Here it keeps its meaning.")


@app.command()
def withdraw(
    subject: Annotated[str, typer.Argument(metavar="SUBJECT", help="A name, a recruiter id or an id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    every_match: Annotated[
        bool, typer.Option("--all", help="Erase every subject known by this name.")
    ] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Erase a subject for good."""
    from shannon_lab.admin import withdrawal
    from shannon_lab.cli.output import counted, say
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        erased = withdrawal.withdraw(
            database, subject, every_match=every_match, confirm=lambda found: yes or _confirmed(found)
        )
    if not erased:
        raise LabError("Nothing was erased. Answer yes, or add --yes.")
    responses = sum(leaving.responses for leaving in erased)
    say(f"Erased {counted(len(erased), 'subject')} and {counted(responses, 'response')} from {db}.")
    say("Backups, exports, reports and other labs' files still hold them: replace or delete those.")


def _confirmed(found: "Sequence[Enrolled]") -> bool:
    from shannon_lab.admin.roster import describe
    from shannon_lab.cli.output import say

    for leaving in found:
        say(describe(leaving))
    say("Their responses, answers, consent, recruiter id and payments go, and so does any bonus still owed.")
    print("Erase them for good? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
