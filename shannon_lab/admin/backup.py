"""A copy of the database, made while people play."""

import glob
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.store.copies import write_copy
from shannon_lab.store.database import Database
from shannon_lab.store.erasure import scrub
from shannon_lab.store.paths import takes_path
from shannon_lab.whole_files import clear_drafts, clear_scratch_folders


@takes_path(Database.existing)
def backup(db: Database, target: Path | str, *, overwrite: bool = False) -> Path:
    """Copy the database as it stands at one moment. People may go on playing.

    Parameters
    ----------
    target, overwrite
        The new file, and whether it may replace one.

    Returns
    -------
    Path
        The copy.

    Examples
    --------
    >>> lab.backup("lab.db", "copy.db").name
    'copy.db'
    """
    target = Path(target)
    if target.is_dir():
        raise LabError(f"{target} is a folder. Name a file in it, such as {target / db.path.name}.")
    if target.exists() and target.samefile(db.path):
        raise LabError(f"{target} is the database itself. Name another file.")
    if target.exists() and not overwrite:
        raise LabError(f"{target} exists already. Name a new file, or add --force to replace it.")
    scrub(db)
    # What killed backups left, under whatever name, may hold subjects who have withdrawn since.
    clear_drafts(target.parent, f"*{glob.escape(target.suffix or target.name)}")
    clear_scratch_folders(target.parent, ".backup")
    write_copy(db, target)
    return target
