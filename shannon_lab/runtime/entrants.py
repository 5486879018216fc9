"""Entrants: people who ask to join, and the subjects that they turn out to be."""

import re
import unicodedata
import uuid
from dataclasses import dataclass, replace

from shannon_lab.errors import LabError
from shannon_lab.store.database import Database
from shannon_lab.store.rounds import Round
from shannon_lab.store.sessions import Origin, SessionRecord, sessions_of_subject
from shannon_lab.store.subjects import (
    SHORT_ID,
    Subject,
    recruited_subject,
    returning_subject,
    subject_with_id,
)
from shannon_lab.store.visits import visits_in_browser
from shannon_lab.text.strings import Strings

LONGEST_NAME = 80
_ANY_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,79}")
_IDS = {"prolific": re.compile(r"[0-9a-fA-F]{24}"), "sona": re.compile(r"[0-9]{2,7}")}


@dataclass(frozen=True)
class Entrant:
    """Someone who asks to join a study."""

    name: str | None = None
    """Without one, the subject is new and gets a name made up of random digits."""
    origin: Origin = Origin.PROGRAM
    simulated: bool = False
    trusted: bool = True
    """Whether the name alone may reopen that subject's visit. Over a network it may not."""
    recruiter: str | None = None
    """`prolific`, `sona` or `other`. A study's own setting goes before it."""
    external_id: str | None = None
    """The recruiter's id for the person. It reopens their visit, and never becomes their name."""
    pilot: bool = False
    """A pilot takes no slot, and is never pooled with the subjects."""
    fresh: bool = False
    """In free play, start on unseen text even if a game is unfinished."""
    browser: str | None = None
    """Tells one browser from another. Without a recruiter's id, it says who has come back and what they have seen."""
    round: Round | None = None
    """The server's round that they are joining."""


def subject_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed).strip()
    if len(name) > LONGEST_NAME or any(unicodedata.category(c) == "Cs" or c == "\0" for c in name):
        raise LabError(f"A subject's name is plain text of {LONGEST_NAME} characters at most.")
    return name


def is_id_of(recruiter: str | None, external_id: str) -> bool:
    return bool(_IDS.get(recruiter or "", _ANY_ID).fullmatch(external_id))


def spelling_of(recruiter: str | None, external_id: str) -> str:
    """The id as its recruiter writes it, where that is known."""
    return external_id.lower() if recruiter == "prolific" else external_id


def checked_entrant(entrant: Entrant, recruiter: str | None, strings: Strings) -> Entrant:
    if entrant.external_id is None:
        return replace(entrant, name=subject_name(entrant.name or ""))
    recruiter, external_id = recruiter or entrant.recruiter or "other", entrant.external_id.strip()
    # An unfilled link would make one person of everyone who followed it. A pilot may make an id up.
    if not is_id_of(None if entrant.pilot else recruiter, external_id):
        raise LabError(strings("way.bad_id"))
    return replace(entrant, name="", recruiter=recruiter, external_id=spelling_of(recruiter, external_id))


def known_subject(db: Database, entrant: Entrant, study_name: str) -> Subject | None:
    if entrant.recruiter and entrant.external_id:
        # Prolific's id names a person. Another recruiter's may come up again, for someone else, in another study.
        within = None if entrant.recruiter == "prolific" else study_name
        return recruited_subject(db, entrant.recruiter, entrant.external_id, within)
    if entrant.browser:
        # Another name at the same browser is another person, as in a computer room.
        earlier = (visit.subject for visit in visits_in_browser(db, entrant.browser))
        return next((s for s in earlier if s.name == (entrant.name or _made_up_name(s.uuid))), None)
    if not entrant.name:
        return None
    named = returning_subject(db, entrant.name, simulated=entrant.simulated) if entrant.trusted else None
    # Only the experimenter knows an id, so it reopens a visit even at a kiosk, where a name may not.
    return named or (subject_with_id(db, entrant.name) if entrant.origin is Origin.TERMINAL else None)


def sessions_seen(db: Database, entrant: Entrant, known: Subject | None) -> list[SessionRecord]:
    """The sessions that they have been dealt: without a recruiter's id, all that their browser has, under any name."""
    in_browser = visits_in_browser(db, entrant.browser) if entrant.browser and not entrant.external_id else []
    subjects = dict.fromkeys(filter(None, (known, *(visit.subject for visit in in_browser))))
    return [] if entrant.simulated else [s for subject in subjects for s in sessions_of_subject(db, subject)]


def payee_name(subject: Subject) -> str:
    """What a subject without a recruiter's id gives to be paid. The id tells namesakes apart."""
    made_up = subject.name == _made_up_name(subject.uuid)
    return subject.name if made_up else f"{subject.name} ({subject.uuid[:SHORT_ID]})"


def new_subject(entrant: Entrant) -> Subject:
    key = str(uuid.uuid4())
    return Subject(key, entrant.name or _made_up_name(key), entrant.simulated)


def _made_up_name(subject_uuid: str) -> str:
    return f"anon-{subject_uuid[:SHORT_ID]}"
