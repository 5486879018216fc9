"""Withdrawal: a subject is erased for good."""

from collections.abc import Callable, Sequence

from shannon_lab.admin.roster import find_subject, find_subjects
from shannon_lab.store.database import Database
from shannon_lab.store.erasure import erase, scrub
from shannon_lab.store.paths import takes_path
from shannon_lab.store.roster import Enrolled
from shannon_lab.store.subjects import Subject
from shannon_lab.store.tombstones import add_tombstones


@takes_path(Database.existing)
def withdraw(
    db: Database,
    subject: str,
    *,
    every_match: bool = False,
    confirm: Callable[[Sequence[Enrolled]], bool] = lambda _: True,
) -> list[Enrolled]:
    """Erase the subject with this name, recruiter id or id, and return who was erased.

    A tombstone stays, so that no merge or import brings them back. A name that several subjects have is
    refused unless `every_match` is set. `confirm` is asked first, while the file is not locked.

    Returns
    -------
    list[Enrolled]
        Empty if `confirm` said no.

    Examples
    --------
    >>> [erased.name for erased in lab.withdraw("lab.db", "sim-words-1-2")]
    ['sim-words-1-2']
    """
    scrub(db)
    found = (
        find_subjects(db, subject)
        if every_match
        else [find_subject(db, subject, other_remedy=", or --all if they are one person")]
    )
    if not confirm(found):
        return []
    with db.transaction():
        add_tombstones(db, [Subject(each.uuid, each.name, each.simulated) for each in found])
        erase(db, [each.uuid for each in found])
    scrub(db)
    return found
