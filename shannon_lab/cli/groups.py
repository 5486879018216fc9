"""Command groups that several modules add to."""

import typer

study = typer.Typer(name="study", help="Write, check, plan and pay a study.", no_args_is_help=True)
