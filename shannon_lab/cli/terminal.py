"""Opening the terminal face."""

import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from shannon_lab.errors import LabError
from shannon_lab.progress import Item

if TYPE_CHECKING:
    from shannon_lab.runtime.designs import StudyDesign
    from shannon_lab.runtime.visit import Visit

GUEST = "guest"


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise LabError(
            "This needs a terminal. Run it in one, without a pipe; `shannon-lab --help` lists the rest."
        )


def open_home(path: Path, subject: str | None) -> None:
    require_terminal()
    from shannon_lab.store.database import Database
    from shannon_lab.tui.app import LabApp
    from shannon_lab.tui.flows import run_home

    with Database(path) as db:
        db.check_writable()
        LabApp(partial(run_home, db=db, subject=subject or GUEST)).run_to_end()
    _say_where(path)


def open_design(path: Path, design: "StudyDesign", subject: str | None, *, kiosk: bool, pilot: bool) -> None:
    from shannon_lab.runtime.designs import version_notice
    from shannon_lab.runtime.enrolment import tasks_ahead
    from shannon_lab.runtime.entry import Entrant, Origin, join
    from shannon_lab.runtime.house import draw_decoys
    from shannon_lab.store.database import Database
    from shannon_lab.text.display import check_terminal_script, visible

    for rules in design.conditions:
        check_terminal_script(rules.alphabet.symbols)
    require_terminal()
    from shannon_lab.tui.app import LabApp
    from shannon_lab.tui.flows import run_kiosk, run_visit

    with Database(path) as db:
        db.check_writable()
        if notice := version_notice(db, design):
            print(visible(notice), file=sys.stderr)
        if kiosk:
            draw_decoys(db, tasks_ahead(db, design), _track)
            LabApp(partial(run_kiosk, db=db, design=design, pilot=pilot)).run_to_end()
            return _say_where(path)
        # In a study, each run without a name is another person.
        name = subject or (GUEST if design.free_play else None)
        entrant = Entrant(name, Origin.TERMINAL, pilot=pilot)
        visit = join(db, design, entrant, track=_track)

        def another() -> "Visit":
            nonlocal visit
            return (visit := join(db, design, entrant))

        LabApp(partial(run_visit, visit=visit, again=another if design.free_play else None)).run_to_end()
    if not visit.stored:
        return print("Nothing was stored.")
    if visit.step is not None:
        again = "The same command" if name else f"The same command with --subject {visit.record.subject.name}"
        print(f"Stopped. {again} carries on from here.")
    return _say_where(path)


def _track(items: Sequence[Item], description: str) -> Iterable[Item]:
    from shannon_lab.cli.output import track  # Only a game with a house has work to show.

    return track(items, description)


def _say_where(path: Path) -> None:
    from shlex import quote

    from shannon_lab.studies.workspace import DEFAULT_DATABASE
    from shannon_lab.text.display import visible

    option = "" if path == DEFAULT_DATABASE else f" --db {quote(str(path))}"
    print(visible(f"Every response is in {path}. For the estimates: shannon-lab analyze{option}"))
