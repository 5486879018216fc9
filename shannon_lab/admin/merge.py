"""Merging other labs' files into one database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.runtime.entrants import subject_name
from shannon_lab.store.copies import ForeignCopy, check_merge_size
from shannon_lab.store.database import Database
from shannon_lab.store.erasure import scrub
from shannon_lab.store.merge import MergeSummary, absorb, leave_out
from shannon_lab.store.paths import takes_path
from shannon_lab.store.roster import subjects_known_as


@takes_path(Database)
def merge(
    db: Database, *others: Path | str, without: Sequence[str] = (), track: Track = untracked
) -> MergeSummary:
    """Add all that the other files hold, or on a `MergeConflictError` nothing. They are only read.

    `without` gives the names or ids of subjects whose data in the other files are left out.

    Returns
    -------
    MergeSummary
        What was added. Merging the same file again adds nothing.

    Examples
    --------
    >>> lab.merge("all.db", "lab.db").subjects
    3
    """
    if not others:
        raise LabError("Name at least one file to merge.")
    check_merge_size([*map(Path, others), *([db.path] if len(others) > 1 else [])])
    met: set[str] = set()
    if len(others) == 1:
        with _opened(others[0], without, met) as other:
            _check_met(without, met)
            summary = absorb(db, other, track)
    else:
        # Gathered in memory first, so that a conflict in the last file leaves no trace of the first.
        with db.snapshot() as gathered:
            steps = []
            for path in track(others, "Reading"):
                with _opened(path, without, met) as other:
                    steps.append(absorb(gathered, other, untracked))
                gathered.path = Path(f"{db.path} or a file named before it")
            _check_met(without, met)
            summary = replace(
                absorb(db, gathered, track),
                kept_out=sum(step.kept_out for step in steps),
                name_clashes=tuple(sorted({name for step in steps for name in step.name_clashes})),
            )
    scrub(db)
    return summary


@contextmanager
def _opened(path: Path | str, without: Sequence[str], met: set[str]) -> Iterator[Database]:
    """A copy that lacks the subjects of `without`. Those that it had are added to `met`."""
    with ForeignCopy(Path(path)) as copy:
        found = {name: subjects_known_as(copy, subject_name(name)) for name in without}
        met.update(name for name, subjects in found.items() if subjects)
        leave_out(copy, [subject.uuid for subjects in found.values() for subject in subjects])
        yield copy


def _check_met(without: Sequence[str], met: set[str]) -> None:
    for name in without:
        if name not in met:
            raise LabError(f"Nothing was merged: none of the files has a subject {name!r}. Check --without.")
