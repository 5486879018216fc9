"""What stays of subjects who withdrew, and knowing them by it.

A random id is kept as it is. The id of a subject imported by name is a hash of that name, and would confirm a guess
at it, so digests of their responses are kept in its place.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.play_digests import Play, digests_to_keep, digests_to_seek
from shannon_lab.store.responses import load_responses
from shannon_lab.store.subjects import Subject

_VEILED = "veiled:"


class Withdrawn:
    """Those who withdrew from any of some databases."""

    def __init__(self, *databases: Database) -> None:
        self._ids = {uuid for db in databases for (uuid,) in db.run("SELECT subject FROM tombstones")}
        self._digests = {key for db in databases for (key,) in db.run("SELECT digest FROM withdrawn_plays")}
        self._any_veiled = any(uuid.startswith(_VEILED) for uuid in self._ids)

    def include(self, subject: Subject, imported_plays: Iterable[Play]) -> bool:
        """The plays are read only where the id does not decide."""
        return (
            subject.uuid in self._ids
            or self.by_name(subject)
            or bool(self._digests and self._digests & digests_to_seek(subject, list(imported_plays)))
        )

    def by_name(self, subject: Subject) -> bool:
        """Whether they withdrew under format 1, which kept nothing of their responses."""
        return self._any_veiled and _is_of_name(subject.uuid) and _veiled(subject.uuid) in self._ids

    def among(self, db: Database) -> list[str]:
        """The UUIDs of those whom a database holds."""
        return [s.uuid for s in _subjects(db) if self.include(s, _plays(db, s, imported_only=True))]


def add_tombstones(db: Database, leaving: Sequence[Subject]) -> None:
    """Call it while their responses are still there."""
    gone, others = {subject.uuid for subject in leaving}, set[str]()
    ways = {subject: digests_to_keep(subject, list(_plays(db, subject))) for subject in leaving}
    wanted = {digest for own in ways.values() for way in own for digest in way}
    for subject in _subjects(db):
        if subject.uuid not in gone:
            others |= wanted & digests_to_seek(subject, list(_plays(db, subject, imported_only=True)))
    for subject, (by_responses, *keyed) in ways.items():
        if not _is_of_name(subject.uuid):
            db.run("INSERT INTO tombstones VALUES (?, ?) ON CONFLICT DO NOTHING", subject.uuid, now_ms())
            keyed = []
        # Keep the first set of digests that would not also match a subject who stays.
        _add_digests(db, next((way for way in (by_responses, *keyed) if way and not way & others), set()))


def remember_plays(db: Database, subject: Subject, plays: Sequence[Play]) -> None:
    """Add digests of the responses of a withdrawn subject who was known by name and study alone."""
    _add_digests(db, digests_to_keep(subject, plays)[0])


def veil_tombstones(db: Database) -> None:
    """Hash format 1's tombstones with scrypt. They were made from names, and nothing else keeps those subjects out.

    Guessing a name then becomes slow, though not impossible.
    """
    for (uuid,) in db.run("SELECT subject FROM tombstones"):
        if _is_of_name(uuid):
            db.run("UPDATE tombstones SET subject = ? WHERE subject = ?", _veiled(uuid), uuid)


def _add_digests(db: Database, digests: set[str]) -> None:
    at_ms = now_ms()
    db.run_many(
        "INSERT INTO withdrawn_plays VALUES (?, ?) ON CONFLICT DO NOTHING", [(d, at_ms) for d in digests]
    )


def _is_of_name(uuid: str) -> bool:
    return uuid[13:15] == "-5"  # A UUID's version.


@lru_cache(maxsize=1)
def _veiled(uuid: str) -> str:
    return _VEILED + hashlib.scrypt(uuid.encode(), salt=b"shannon-lab", n=2**12, r=8, p=1, dklen=16).hex()


def _subjects(db: Database) -> list[Subject]:
    return [
        Subject(uuid, name, bool(simulated)) for uuid, name, simulated in db.run("SELECT * FROM subjects")
    ]


def _plays(db: Database, subject: Subject, *, imported_only: bool = False) -> Iterator[Play]:
    for session, passage in db.run(
        "SELECT id, passage FROM sessions WHERE subject = ? AND (origin = 'import' OR NOT ?) ORDER BY id",
        *(subject.uuid, imported_only),
    ):
        yield Play(passage, [response.outcome for response in load_responses(db, session)])
