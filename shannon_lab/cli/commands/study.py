"""`study new`, `study check` and `study strings`."""

import os
import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.groups import study as app
from shannon_lab.cli.options import DatabasePath
from shannon_lab.errors import LabError
from shannon_lab.studies.workspace import DEFAULT_DATABASE, TEMPLATES, new_study


@app.command()
def new(
    template: Annotated[
        str | None,
        typer.Argument(metavar="[TEMPLATE]", help=f"{', '.join(TEMPLATES)}. Without one, list them."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The file. [default: sessions/TEMPLATE.toml]"),
    ] = None,
) -> None:
    """Write a commented study file from a template."""
    from shannon_lab.cli.output import say, show
    from shannon_lab.report.table import Table

    if template is None and output is None:
        show([Table(["Template", "Study"], list(TEMPLATES.items()))])
        say("Write one with: shannon-lab study new TEMPLATE")
        return
    path = new_study(template or "", output)
    say(f"Wrote {path}. Edit it, then run: shannon-lab study check {_as_argument(path)}")


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="STUDY.toml", help="The study file.")],
    lists: Annotated[bool, typer.Option("--lists", help="Also print what each list plays.")] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """List a study file's problems, or print its design and duration."""
    from shannon_lab.cli.output import show
    from shannon_lab.cli.study_tables import dealt_lists, design_summary
    from shannon_lab.runtime.designs import version_notice
    from shannon_lab.runtime.study_file import load_study
    from shannon_lab.store.database import Database
    from shannon_lab.store.studies import study_versions

    with Database.or_empty(db) as database:
        design = load_study(database, file)
        versions, notice = study_versions(database, design.study.name), version_notice(database, design)
    frozen = f"It is frozen in {db} as version {len(versions)}." if versions else "Nobody has started it yet."
    show([*design_summary(design, notice or frozen), *(dealt_lists(design.dealer) if lists else ())])


@app.command()
def strings(
    interface: Annotated[str, typer.Argument(metavar="[LANGUAGE]", help="en, fr or es.")] = "en",
) -> None:
    """Print the interface's words, as lines that a study file can replace."""
    import json
    from itertools import groupby

    from shannon_lab.text.strings import Strings, interface_languages

    if interface not in interface_languages():
        raise LabError(f"There is no interface in {interface!r}. Choose {', '.join(interface_languages())}.")
    for group, texts in groupby(Strings(interface).texts.items(), lambda item: item[0].partition(".")[0]):
        lines = (f"{key.partition('.')[2]} = {json.dumps(text, ensure_ascii=False)}" for key, text in texts)
        typer.echo("\n".join([f"[strings.{group}]", *lines, ""]).encode())  # TOML is UTF-8 everywhere.


def _as_argument(path: Path) -> str:
    """Double quotes are the only ones that cmd knows. A Unix shell needs single ones for a few signs."""
    text = str(path)
    if os.name != "nt" and re.search(r'[$`"!\\]', text):
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w./\\:-]+", text) else f'"{text}"'
