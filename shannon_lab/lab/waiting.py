"""People who have been shown a consent form. They exist only in memory, so declining leaves nothing behind."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from shannon_lab.lab.designs import StudyDesign
from shannon_lab.lab.entrants import Entrant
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


# By token, and also by who they are where that is known, so that a second tab gets the same token.
# An entry outlives consent, since the caller's transaction may yet fail.
_rooms: WeakKeyDictionary[Database, dict[object, Waiting]] = WeakKeyDictionary()


def wait(db: Database, design: StudyDesign, entrant: Entrant) -> Waiting:
    room = _rooms.setdefault(db, {})
    waiting = room.get((design, entrant))
    if waiting is None or waiting.ending:
        waiting = Waiting(design, entrant)
        room[waiting.token] = waiting
        if not entrant.pilot and (entrant.external_id or (entrant.name and entrant.trusted)):
            room[design, entrant] = waiting
        while len(room) > MOST_REMEMBERED:
            del room[next(iter(room))]
    return waiting


def waiting_with_token(db: Database, token: str) -> Waiting | None:
    return _rooms.get(db, {}).get(token)
