"""`import`."""

from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.options import AlphabetChoice, DatabasePath
from shannon_lab.collector import collector_paused
from shannon_lab.errors import LabError
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command("import")
@collector_paused()  # Between its steps too, where one collection would take a second.
def import_log(
    log: Annotated[
        Path,
        typer.Argument(
            metavar="LOG.csv",
            help="Columns subject, passage, position and the response. With --items: subject, item and response; "
            "or item, response and count; or a Qualtrics export; or subject, item, decoy and probability.",
        ),
    ],
    passages: Annotated[
        Path | None, typer.Option(metavar="PASSAGES.csv", help="Columns passage and text.")
    ] = None,
    items: Annotated[
        Path | None, typer.Option(metavar="SHEET", help="The item sheet of cloze answers or two-way bets.")
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The text's language. [default: en, or a guess for --items]"),
    ] = None,
    alphabet: AlphabetChoice = None,
    study: Annotated[
        str, typer.Option(metavar="NAME", help="The study, for rows that name none.")
    ] = "imported",
    sampled: Annotated[
        bool,
        typer.Option(
            "--sampled", help="The places were chosen beforehand, so one with no row was not asked."
        ),
    ] = False,
    trust_times: Annotated[
        bool,
        typer.Option("--trust-times", help="Let estimates use rt_ms: each time ends with its own response."),
    ] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Add a log of guesses, wagers, ranks, probabilities, cloze answers or two-way bets."""
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.exchange.imports.log import check_log, store_log
    from shannon_lab.exchange.imports.words.log import check_words, store_words
    from shannon_lab.store.database import Database

    if items and not passages:
        words = check_words(log, items, language=language, alphabet=alphabet, study=study, track=track)
        with Database(db) as database:
            summary = store_words(database, words, track)
    elif passages and not items:
        checked = check_log(
            log,
            passages,
            language=language or "en",
            alphabet=alphabet,
            study=study,
            sampled=sampled,
            trust_times=trust_times,
            track=track,
        )
        with Database(db) as database:
            summary = store_log(database, checked, track)
        say(f"Read {counted(summary.sessions, 'session')} by {counted(summary.subjects, 'subject')}.")
    else:
        raise LabError("Give the texts of the log with --passages or, for a log of words, with --items.")
    for note in summary.notes:
        say(note)
    known = f" {summary.known:,} were there already." if summary.known else ""
    say(f"Added {counted(summary.added, 'response')} to {db}.{known}")
    for reason, rows in summary.skipped.items():
        say(f"Skipped {counted(rows, 'row')} that {reason}.")
    if summary.gaps:
        say(
            f"Charged as unsolved {counted(summary.gaps, 'place')} with no row inside a run. "
            "If the places were sampled, import again with --sampled."
        )
    if summary.attributes:
        say(f"Kept for `analyze --by`: {', '.join(summary.attributes)}.")
