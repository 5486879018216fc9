"""The `shannon-lab` command."""

import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from shannon_lab.cli import commands
from shannon_lab.cli.options import DatabasePath, SubjectName
from shannon_lab.errors import LabError
from shannon_lab.models.own_names import allow
from shannon_lab.studies.workspace import DEFAULT_DATABASE


class _Root(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A `py:` model may run because the user typed it, whichever option it is for."""
        allow(*(word.partition("=")[2] if word.startswith("--") else word for word in args))
        return super().parse_args(ctx, args)


# Plain help: Rich's would double the time that `--help` takes.
app = typer.Typer(cls=_Root, rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False)
_modules = [
    import_module(f"{commands.__name__}.{found.name}") for found in pkgutil.iter_modules(commands.__path__)
]
for group in dict.fromkeys(module.app for module in _modules):  # Modules may share a group.
    app.add_typer(group)


@app.callback(invoke_without_command=True)
def home(
    context: typer.Context,
    db: DatabasePath = DEFAULT_DATABASE,
    subject: SubjectName = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Measure how well people predict text. With no command, open the home screen."""
    if version:
        from importlib.metadata import version as installed

        print(f"shannon-lab {installed('shannon-lab')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from shannon_lab.cli.terminal import open_home

        open_home(db, subject)
    else:
        _pass_on(
            context,
            {name: value for name, value in (("db", db), ("subject", subject)) if _typed(context, name)},
        )


def _typed(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def _pass_on(context: typer.Context, given: dict[str, object]) -> None:
    """Options typed before the command become its defaults, so that they mean the same on either side of it."""

    def defaults(command: Any) -> dict[str, Any]:
        own = {
            option.name: given[name]
            for option in command.params
            for name in given
            if f"--{name}" in option.opts
        }
        return own | {name: defaults(each) for name, each in getattr(command, "commands", {}).items()}

    context.default_map = defaults(context.command)
    command = context.invoked_subcommand or ""
    if "subject" in given and given["subject"] not in context.default_map[command].values():
        raise LabError(f"`{command}` takes no --subject. See shannon-lab {command} --help.")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.encoding.lower().startswith("utf"):
            # Windows gives a file or a pipe its code page, which lacks most letters. A terminal shows what it can.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name="shannon-lab")
    except LabError as error:
        _fail(str(error))
    except MemoryError:
        _fail("The machine ran out of memory. Close other programs, or use a smaller file.")
    except OSError as error:
        _fail(
            f"Cannot use {error.filename or 'a file'}: {error.strerror or error}. Check the path, and the disk."
        )


def _fail(message: str) -> None:
    from shannon_lab.text.display import visible

    sys.exit(f"Error: {visible(message)}")
