"""`passages add|list|show`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.options import AlphabetChoice, DatabasePath, Language
from shannon_lab.errors import LabError
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer(name="passages", help="Add, list and show the texts to be played.", no_args_is_help=True)
_PREVIEW_SYMBOLS = 2000


@app.command()
def add(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Text files or Project Gutenberg downloads.")
    ],
    name: Annotated[str | None, typer.Option(help="The name to play it by. [default: the file's]")] = None,
    source: Annotated[str | None, typer.Option(help="Where the text comes from.")] = None,
    licence: Annotated[str | None, typer.Option("--licence", "--license", help="Its terms of use.")] = None,
    language: Language = "en",
    alphabet: AlphabetChoice = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Store passages, all or none, with any alphabet named. Say what folding drops or changes."""
    from shannon_lab.cli.output import counted, say
    from shannon_lab.runtime.library import add_passage
    from shannon_lab.store.database import Database
    from shannon_lab.text.losses import check_losses, folding_report
    from shannon_lab.text.passages import alphabet_of, read_passage

    if name and len(files) > 1:
        raise LabError("--name names one passage. Add the files one at a time, or leave it out.")
    read = []
    for file in files:
        passage, removed = read_passage(file, language)
        chosen = alphabet_of([passage], passage.language, alphabet)
        check_losses(passage.text, chosen, str(file), chosen=bool(alphabet))
        passage = replace(
            passage,
            name=name or passage.name,
            source=source or passage.source,
            licence=licence or passage.licence,
            alphabet=chosen if alphabet else None,
        )
        read.append((passage, chosen, removed))
    with Database(db) as database, database.transaction():
        added = [add_passage(database, passage) for passage, _, _ in read]
    for (passage, chosen, removed), is_new in zip(read, added, strict=True):
        size = counted(len(passage.folded(chosen)), "symbol")
        again = f"{db} has {passage.name} already." + (" It now has this alphabet." if alphabet else "")
        say(f"Added {passage.name} to {db}: {size}." if is_new else again)
        for line in folding_report(passage.text, chosen) if is_new or alphabet else ():
            say(f"  {line}")
        if removed:
            say(f"Removed Project Gutenberg's header and licence: {removed:.1%} of the file.")


@app.command("list")
def list_all(db: DatabasePath = DEFAULT_DATABASE) -> None:
    """List the passages that can be played by name."""
    from shannon_lab.cli.output import show
    from shannon_lab.report.table import Table
    from shannon_lab.runtime.library import list_passages
    from shannon_lab.store.database import Database

    with Database.or_empty(db) as database:
        rows = [(p.name, p.language, len(p.text), p.title, p.source) for p in list_passages(database)]
    show([Table(("Name", "Lang", ("Length", ","), "Title", "Source"), rows)])


@app.command()
def show(
    passage: Annotated[str, typer.Argument(metavar="FILE|NAME")],
    folded: Annotated[
        bool, typer.Option("--folded", help="Show it as played, with positions for --start.")
    ] = False,
    start: Annotated[int, typer.Option(metavar="N", min=0, help="The position to begin at.")] = 0,
    symbols: Annotated[int, typer.Option(metavar="N", min=1, help="How much to show.")] = _PREVIEW_SYMBOLS,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="The language of a file.")] = None,
    alphabet: AlphabetChoice = None,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Show a passage with its source, licence and hash."""
    from shannon_lab.cli.output import say
    from shannon_lab.runtime.library import find_passage
    from shannon_lab.store.database import Database
    from shannon_lab.studies.spans import exact_span
    from shannon_lab.text.alphabet import language_code
    from shannon_lab.text.folding import check_fit
    from shannon_lab.text.passages import alphabet_of

    with Database.or_empty(db) as database:
        found = find_passage(database, passage, language)
    chosen = alphabet_of([found], language_code(language or found.language), alphabet)
    check_fit(found.text, chosen, passage)
    text = found.folded(chosen)
    stop = exact_span(text, start, max(1, min(symbols, len(text) - start)), found.name).stop
    say(f"{found.name}: {found.title}" if found.title else found.name, "bold")
    say(f"Language  {found.language}; {len(text):,} symbols from an alphabet of {len(chosen):,}")
    say(f"Source    {found.source}\nLicence   {found.licence or 'not recorded'}\nSHA-256   {found.hash}\n")
    if folded:
        for at in range(start, stop, 60):
            say(f"{at:>8}  {text.joined(at, min(at + 60, stop))}")
    else:
        say(
            text.original[
                text.origin[start] if start else 0 : text.origin[stop] if stop < len(text) else None
            ]
        )
    if stop < len(text):
        say(f"\n… {len(text) - stop:,} more symbols: see --start and --symbols.", "dim")
