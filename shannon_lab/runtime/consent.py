"""People who have been shown a consent form. They exist only in memory, so declining leaves nothing behind."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.entrants import Entrant
from shannon_lab.store.database import Database
from shannon_lab.store.visits import new_token

MOST_REMEMBERED = 20_000


@dataclass
class Waiting:
    design: StudyDesign
    entrant: Entrant
    token: str = field(default_factory=new_token)
    ending: str | None = None
    """Why they went no further: `declined`, `full` or `closed`."""


# By token. An entry outlives consent, since the caller's transaction may yet fail.
_rooms: WeakKeyDictionary[Database, dict[str, Waiting]] = WeakKeyDictionary()


def wait(db: Database, design: StudyDesign, entrant: Entrant) -> Waiting:
    """Each join gets a token of its own, so that guessing someone's id does not give away theirs."""
    room, waiting = _rooms.setdefault(db, {}), Waiting(design, entrant)
    room[waiting.token] = waiting
    if len(room) > MOST_REMEMBERED:
        del room[next(iter(room))]
    return waiting


def waiting_with_token(db: Database, token: str) -> Waiting | None:
    return _rooms.get(db, {}).get(token)
