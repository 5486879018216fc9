"""The passages that a user can name: files, those added to the database, and the starters."""

from dataclasses import replace
from pathlib import Path

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.store.database import Database
from shannon_lab.store.passages import add_to_library, library_alphabet, library_hashes, load_passage
from shannon_lab.store.paths import takes_path
from shannon_lab.text.passages import Passage, read_passage, starter_passages


@takes_path(Database.or_empty)
def list_passages(db: Database) -> list[Passage]:
    """The passages added to the database, then the starters.

    Returns
    -------
    list[Passage]
        Each can be played by its `name`.

    Examples
    --------
    >>> "bees" in [passage.name for passage in lab.list_passages("lab.db")]
    True
    """
    added = [replace(load_passage(db, key), name=name) for name, key in library_hashes(db).items()]
    return [*added, *starter_passages().values()]


@takes_path(Database.or_empty)
def find_passage(
    db: Database, file_or_name: str | Path, language: str | None = None, *, mend_lines: bool = True
) -> Passage:
    """A passage by file or by name. A file is read as `language`; a named passage knows its own.

    Parameters
    ----------
    mend_lines
        Join lines and words that the file's layout has broken.

    Returns
    -------
    Passage
        Nothing is stored.

    Examples
    --------
    >>> lab.find_passage("lab.db", "bees").language
    'en'
    """
    wanted = str(file_or_name)
    path = Path(wanted).expanduser()
    if path.exists() and not path.is_dir():
        return read_passage(path, language or "en", mend_lines=mend_lines)[0]
    added = library_hashes(db)
    if wanted in added:
        return replace(load_passage(db, added[wanted]), name=wanted, alphabet=library_alphabet(db, wanted))
    if wanted in starter_passages():
        return starter_passages()[wanted]
    raise LabError(
        f"There is no file or passage {wanted!r}.{did_you_mean(wanted, [*added, *starter_passages()])} "
        "`shannon-lab passages list` shows the names."
    )


@takes_path(Database)
def add_passage(db: Database, passage: Passage) -> bool:
    """Store a passage under its name. False if it was there already.

    Parameters
    ----------
    passage
        From `read_passage`, or `Passage(name, text, language)`. Another text of its name is refused.

    Returns
    -------
    bool
        Whether it was new.

    Examples
    --------
    >>> lab.add_passage("lab.db", lab.Passage("fox", "The quick brown fox jumps over the lazy dog."))
    True
    """
    with db.transaction():
        starter = starter_passages().get(passage.name)
        holder = starter.hash if starter else library_hashes(db).get(passage.name)
        if holder not in (None, passage.hash):
            raise LabError(f"Another text already has the name {passage.name!r}. Choose one with --name.")
        if starter and passage.alphabet:
            raise LabError(
                f"{passage.name} is a starter, which keeps its alphabet. Choose a name with --name."
            )
        if starter is None:
            add_to_library(db, passage)
    return holder is None
