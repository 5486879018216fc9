"""Command groups that several modules add to."""

import typer

study = typer.Typer(name="study", help="Write, check, plan, run and pay a study.", no_args_is_help=True)
