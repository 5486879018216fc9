"""`norms`."""

from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.options import DatabasePath
from shannon_lab.collector import collector_paused
from shannon_lab.errors import LabError
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()


@app.command()
@collector_paused()
def norms(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="WORDS.csv", help="A row for each word asked.")
    ],
    answers: Annotated[
        Path | None,
        typer.Option(metavar="ANSWERS.csv", help="Also write each answer, and what it was counted as."),
    ] = None,
    corrections: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A file of answers in which you have edited counted_as."),
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="MODEL|none", help="Gives model_bits, and stands in for unseen answers.")
    ] = "mix",
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Take one study's answers alone.")] = None,
    keep_excluded: Annotated[
        bool, typer.Option("--keep-excluded", help="Count excluded sessions and pilots like any other.")
    ] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Write cloze norms: how predictable each word that was asked is."""
    from collections import Counter

    from shannon_lab.analysis.cloze.cleaning import CORRECTED, FIRST_WORD, JOINED, NO_WORD, SPELLING
    from shannon_lab.analysis.cloze.norms import norms as find_norms
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.store.database import Database

    for written, others in ((output, (db, corrections, answers)), (answers, (db, corrections))):
        if written and any(other and written.resolve() == other.resolve() for other in others):
            raise LabError(
                f"{written} is named twice, and one would overwrite the other. Give it another name."
            )
    with Database.existing(db) as database:
        found = find_norms(
            database,
            model=model,
            corrections=corrections,
            study=study,
            keep_excluded=keep_excluded,
            track=track,
        )
    found.write(output, answers)
    whose = "SIMULATED answer" if found.simulated else "answer"
    total = counted(sum(word.n for word in found.words), whose)
    say(f"Wrote norms for {counted(len(found.words), 'word')} to {output}, from {total}.", "bold")
    reasons = Counter[str]()
    for answer in found.answers:
        reasons[answer.reason] += answer.count
    done = {
        SPELLING: "mended the spelling of",
        JOINED: "joined the two parts of",
        FIRST_WORD: "took the first word of",
        NO_WORD: "found no word in",
        CORRECTED: "followed your corrections to",
    }
    if changes := [f"{what} {reasons[reason]:,}" for reason, what in done.items() if reasons[reason]]:
        say(f"Cleaning {', '.join(changes)}.")
    if answers:
        say(f"To overrule a change, edit counted_as in a copy of {answers} and name that with --corrections.")
    elif changes:
        say("To see each change, add --answers ANSWERS.csv.")
    for note in found.notes:
        say(note)
