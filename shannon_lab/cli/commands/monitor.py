"""`monitor`."""

from typing import TYPE_CHECKING, Annotated

import typer

from shannon_lab.cli.options import DatabasePath
from shannon_lab.studies.workspace import DEFAULT_DATABASE

if TYPE_CHECKING:
    from shannon_lab.admin.monitor.overview import Overview

app = typer.Typer()
_PRINTED_WIDTH = 140


@app.command()
def monitor(
    idle_minutes: Annotated[
        float, typer.Option(metavar="N", min=0.01, help="Call a subject idle after this long.")
    ] = 2,
    once: Annotated[bool, typer.Option("--once", help="Print how things stand, and stop.")] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Watch the lab live: who is where, their pace, and running estimates."""
    from shannon_lab.admin.monitor.watcher import Watcher
    from shannon_lab.cli.terminal import require_terminal
    from shannon_lab.store.database import Database

    with Database.existing(db) as database:
        watcher = Watcher(database, idle_minutes=idle_minutes)
        if once:
            _print(watcher.refresh())
            return
        require_terminal()
        from shannon_lab.tui.monitor.app import MonitorApp

        MonitorApp(watcher).run_to_end()


def _print(overview: "Overview") -> None:
    from shannon_lab.cli.output import console, say
    from shannon_lab.tui.monitor import lines

    width = console.width if console.is_terminal else _PRINTED_WIDTH
    columns = lines.subject_columns(width)
    subjects = [lines.heading(columns), *(lines.subject_line(subject, columns) for subject in overview.seats)]
    say(lines.totals(overview))
    for table in (subjects, lines.estimate_lines(overview.estimates, width, len(overview.estimates))):
        if len(table) > 1:
            say()
            say("\n".join(line.plain.rstrip() for line in table))
