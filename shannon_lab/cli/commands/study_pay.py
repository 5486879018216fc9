"""`study pay`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shannon_lab.cli.groups import study as app
from shannon_lab.cli.options import DatabasePath
from shannon_lab.errors import LabError
from shannon_lab.studies.workspace import DEFAULT_DATABASE

if TYPE_CHECKING:
    from shannon_lab.admin.payments import Batch


@app.command()
def pay(
    study: Annotated[
        str | None,
        typer.Argument(metavar="[STUDY]", help="Its name or its file. Not needed if one study pays a bonus."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A new file. [default: print]")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Leave the ledger as it is.")] = False,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Also pay those who stopped early.")
    ] = False,
    by_name: Annotated[bool, typer.Option("--by-name", help="Pay those without a recruiter id.")] = False,
    ledger: Annotated[bool, typer.Option("--ledger", help="List past batches.")] = False,
    again: Annotated[str | None, typer.Option(metavar="BATCH|last", help="Write a past batch again.")] = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Write the bonuses not yet in the ledger, as Prolific's lines of id,amount."""
    from shannon_lab.admin import payments
    from shannon_lab.cli.output import counted
    from shannon_lab.store.database import Database

    where = f" to {output}" if output else ""
    with Database.existing(db) as database:
        if ledger:
            _print_ledger(payments.past_batches(database, study))
            return
        if again:
            batch = payments.past_batch(database, study, again)
            _write(batch, output)
            _tell(
                f"Wrote batch {batch.id} again{where}: {_size(batch)}. A recruiter pays it each time it is sent."
            )
            return
        batch = payments.pay(
            database,
            study,
            deliver=lambda new: _write(new, output),
            dry_run=dry_run,
            unfinished=unfinished,
            by_name=by_name,
        )
    if batch.id:
        _tell(f"Wrote {_size(batch)}{where}. They are batch {batch.id} in the ledger of {db}.")
    elif batch.lines:
        _tell(
            f"Dry run: wrote {_size(batch)}{where}. They are not in the ledger, so do not pay from these lines."
        )
    else:
        empty = f", so {output} is empty" if output else ""
        _tell(
            f"Nothing new to pay in {batch.study}{empty}. --ledger lists past batches, and --again repeats one."
        )
    for reason, people in batch.passed_over.items():
        _tell(f"No line for {counted(people, 'subject')}: {reason}.")


def _write(batch: "Batch", output: Path | None) -> None:
    try:
        if output is None:
            sys.stdout.write(batch.text)
            sys.stdout.flush()
        else:
            _write_new(output, batch.text)
    except FileExistsError:
        raise LabError(f"{output} exists already, and may hold unpaid bonuses. Name a new file.") from None
    except OSError as error:
        raise LabError(
            f"Cannot write {output or 'the output'}: {error.strerror}. The ledger is unchanged, "
            "so discard anything that was written and run the command again."
        ) from None


def _write_new(path: Path, text: str) -> None:
    """Unlike `write_whole` it never replaces a file, not even one that another `pay` has just begun."""
    file = path.open("x", encoding="utf-8", newline="")
    try:
        with file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink()
        raise


def _print_ledger(batches: "list[Batch]") -> None:
    from shannon_lab.admin.roster import local_time
    from shannon_lab.cli.output import say, show
    from shannon_lab.report.table import Table

    rows = [(b.id, local_time(b.at_ms or 0), len(b.lines), f"{b.total:,.2f} {b.currency}") for b in batches]
    if rows:
        show([Table((("Batch", "d"), "Written", ("Lines", "d"), ("Total", ">")), rows)])
    else:
        say("The ledger is empty.")


def _size(batch: "Batch") -> str:
    from shannon_lab.cli.output import counted

    return f"{counted(len(batch.lines), 'bonus line')} for {batch.total:,.2f} {batch.currency}"


def _tell(line: str) -> None:
    """On stderr, so that stdout holds the lines alone."""
    from shannon_lab.text.display import visible

    print(visible(line), file=sys.stderr)
