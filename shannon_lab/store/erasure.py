"""Erasing subjects for good."""

from shannon_lab.errors import StorageError
from shannon_lab.store.database import FORMAT_VERSION, Database, now_ms
from shannon_lab.store.files import former_file, partial_file


def add_tombstone(db: Database, subject: str) -> None:
    db.run("INSERT INTO tombstones VALUES (?, ?) ON CONFLICT DO NOTHING", subject, now_ms())


def erase_withdrawn(db: Database) -> list[str]:
    """Delete all that hangs from a subject with a tombstone, and return their names. `scrub` after the commit."""
    erased = db.run("DELETE FROM subjects WHERE uuid IN (SELECT subject FROM tombstones) RETURNING name")
    if erased:
        db.run("INSERT INTO scrub_due VALUES (1) ON CONFLICT DO NOTHING")
    return [name for (name,) in erased]


def scrub(db: Database) -> None:
    """Rewrite the file if anyone has been erased since it last was.

    `secure_delete` clears the rows, but not the copies that SQLite left behind when it moved them between pages.
    """
    if not db.value("SELECT due FROM scrub_due"):
        return
    # A copy from before a migration still holds them.
    for version in range(1, 0 if db.in_memory else FORMAT_VERSION):
        for copy in (former := former_file(db.path, version), partial_file(former)):
            copy.unlink(missing_ok=True)
    try:
        db.run("VACUUM")
    except StorageError as error:
        raise StorageError(
            f"The subject's rows are gone, but traces may be left in the file. {error} "
            "The next withdraw or merge clears them."
        ) from error
    db.run("DELETE FROM scrub_due")
