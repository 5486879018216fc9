"""`study plan`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from shannon_lab.cli.groups import study as app
from shannon_lab.cli.options import AsJson, DatabasePath, GameCommand
from shannon_lab.studies.workspace import DEFAULT_DATABASE

if TYPE_CHECKING:
    from shannon_lab.simulation.cloze_plans import ClozePlan
    from shannon_lab.simulation.plans import Plan


@app.command(cls=GameCommand)
def plan(
    study: Annotated[
        Path | None, typer.Argument(metavar="[STUDY.toml]", help="Plan for its passages and conditions.")
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(
            metavar="BITS", help="Half the 95% interval wanted. [default: 0.05; for cloze a share, 0.1]"
        ),
    ] = None,
    game: Annotated[str | None, typer.Option(help="[default: the study's or the pilot's]")] = None,
    symbols: Annotated[
        int | None, typer.Option(metavar="N", help="Symbols on each passage. [default: the study's, or 75]")
    ] = None,
    passages_each: Annotated[
        int | None, typer.Option(metavar="N", help="Passages a subject plays. [default: the study's, or 4]")
    ] = None,
    pilot: Annotated[bool, typer.Option(help="Take what the database holds as a pilot.")] = True,
    as_json: AsJson = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Say how many subjects and symbols a precision takes."""
    from shannon_lab.cli.output import print_json, say
    from shannon_lab.runtime.study_file import load_study
    from shannon_lab.simulation.plans import NoPlan, Plan, plan_study
    from shannon_lab.store.database import Database

    with (Database.or_empty if db == DEFAULT_DATABASE else Database.existing)(db) as database:
        plans = plan_study(
            load_study(database, study) if study else None,
            pilot=database if pilot else None,
            precision=precision,
            game=game,
            symbols=symbols,
            passages_each=passages_each,
        )
    if as_json:
        print_json({"plans": plans})
        return
    for found in plans:
        if isinstance(found, NoPlan):
            say(" · ".join(filter(None, (found.label, f"{found.game} game"))), "bold")
            say(found.reason)
        else:
            _print_plan(found) if isinstance(found, Plan) else _print_cloze_plan(found)
    if any(isinstance(found, Plan) for found in plans):
        say("Four simulated studies in five reach these figures. Recruit more for drop-outs.", "dim")
        say("A committee's interval speaks for its members; the other for people like them.", "dim")


def _print_cloze_plan(plan: "ClozePlan") -> None:
    from shannon_lab.cli.output import counted, say, show
    from shannon_lab.report.table import Table

    say(" · ".join(filter(None, (plan.label, f"{plan.game} game"))), "bold")
    for aim, size in plan.needed.items():
        need = size and f"{counted(size.subjects_an_item, 'subject')} an item, {size.subjects:,} in all"
        say(f"  For {aim}: {need or 'out of reach, since the pilot’s words do not differ in cloze'}")
    say()
    columns = (("Subjects an item", ","), ("In all", ","), ("Cloze", ","), ("Reliability", ".2f"))
    show(
        [
            Table(
                columns,
                [(s.subjects_an_item, s.subjects, f"±{s.half_width:.2f}", s.reliability) for s in plan.sizes],
            )
        ]
    )
    say()
    say(
        f"From the pilot: {plan.pilot}."
        if plan.pilot
        else "No pilot, so the variation is that of published English norms."
    )
    say("The interval is a typical word's; it is wider near 0.5. Recruit more for drop-outs.", "dim")
    say("human_bits with a model takes far fewer subjects than cloze does: see docs/cloze.md.", "dim")
    say()


def _print_plan(plan: "Plan") -> None:
    from shannon_lab.cli.output import counted, say, show
    from shannon_lab.report.table import Cell, Table
    from shannon_lab.simulation.plans import FEWEST_PILOT_SUBJECTS, FEWEST_PILOT_SYMBOLS, MOST_SUBJECTS
    from shannon_lab.stats.intervals import FEWEST_PASSAGES

    say(
        " · ".join(filter(None, (plan.label, f"{plan.game} game", f"for ±{plan.precision:g} bits a symbol"))),
        "bold",
    )
    for name, size in plan.needed.items():
        if size is None:
            say(f"  {name}: over {MOST_SUBJECTS:,} subjects. Ask for less precision.")
            continue
        more = plan.passages_available is not None and size.passages > plan.passages_available
        passages = counted(size.passages, "passage") + (
            f" (it has {plan.passages_available:,})" if more else ""
        )
        symbols = counted(size.symbols_each, "symbol")
        say(f"  {name}: {counted(size.subjects, 'subject')}, {symbols} each, over {passages}")
    say()
    headers = ("Subjects", "Passages", "Symbols each", *plan.needed)
    rows: list[list[Cell]] = [
        [s.subjects, s.passages, s.symbols_each, *(f"±{w:.3f}" for w in s.half_widths.values())]
        for s in plan.sizes
    ]
    show([Table([(heading, ",") for heading in headers], rows)])
    say()
    if plan.pilot:
        say(f"From the pilot: {plan.pilot}.")
    else:
        say("No pilot of this game, so the variation is that of published Ukrainian guesses.")
        say(f"A pilot takes at least {FEWEST_PILOT_SUBJECTS} subjects and {FEWEST_PILOT_SYMBOLS} symbols.")
    if any(size.passages < FEWEST_PASSAGES for size in plan.sizes):
        say(f"With fewer than {FEWEST_PASSAGES} passages, the intervals speak for this text alone.", "dim")
    say()
