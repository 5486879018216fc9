"""Erasing subjects for good."""

import glob
from collections.abc import Sequence

from shannon_lab.errors import StorageError
from shannon_lab.store.database import FORMAT_VERSION, Database
from shannon_lab.store.files import former_file
from shannon_lab.whole_files import clear_drafts


def erase(db: Database, subjects: Sequence[str]) -> None:
    """Delete all that hangs from the subjects with these UUIDs. `scrub` after the commit."""
    db.run_many("DELETE FROM main.subjects WHERE uuid = ?", [(uuid,) for uuid in subjects])
    if subjects:
        db.run("INSERT INTO main.scrub_due VALUES (1) ON CONFLICT DO NOTHING")


def scrub(db: Database) -> None:
    """Rewrite the file if anyone has been erased since it last was.

    `secure_delete` clears the rows, but not the copies that SQLite left behind when it moved them between pages.
    """
    if not db.value("SELECT due FROM scrub_due"):
        return
    # A copy from before a migration still holds them.
    for version in range(1, 0 if db.in_memory else FORMAT_VERSION):
        former = former_file(db.path, version)
        former.unlink(missing_ok=True)
        clear_drafts(former.parent, glob.escape(former.name))
    try:
        db.run("VACUUM")
    except StorageError as error:
        raise StorageError(
            f"The subject's rows are gone, but traces may be left in the file. {error} "
            "The next withdraw or merge clears them."
        ) from error
    db.run("DELETE FROM scrub_due")
