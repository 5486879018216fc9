"""Setting and lifting exclusion flags by hand."""

from dataclasses import dataclass

from shannon_lab.admin.roster import find_subject
from shannon_lab.analysis.exclusions import excluded_sessions
from shannon_lab.errors import LabError
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import Exclusion, SessionLabel, record_flag, session_labels, standing_flags
from shannon_lab.store.paths import takes_path

LONGEST_REASON = 200


@dataclass(frozen=True)
class SessionStanding:
    session: SessionLabel
    exclusions: list[Exclusion]


@takes_path(Database.existing)
def exclude(db: Database, subject: str, reason: str, *, session: int | None = None) -> None:
    """Flag all of a subject's sessions, later ones too, or their session number `session` (from 1).

    Parameters
    ----------
    subject, reason
        A name or id, and the words that the report will give. The responses stay in the file.

    Examples
    --------
    >>> lab.exclude("lab.db", "sim-words-1-2", "used a phone")
    """
    if not reason.strip():
        raise LabError('An exclusion needs a reason, as in --reason "used a phone".')
    _decide(db, subject, session, reason, excluded=True)


@takes_path(Database.existing)
def lift_exclusion(db: Database, subject: str, reason: str = "", *, session: int | None = None) -> None:
    """Take back a flag set by hand. The study's own rules still apply.

    Parameters
    ----------
    subject, reason, session
        As for `exclude`.

    Examples
    --------
    >>> lab.exclude("lab.db", "sim-words-1-2", "used a phone")
    >>> lab.lift_exclusion("lab.db", "sim-words-1-2", "it was allowed")
    """
    _decide(db, subject, session, reason, excluded=False)


@takes_path(Database.existing)
def list_exclusions(db: Database, subject: str | None = None) -> list[SessionStanding]:
    """Every excluded session, or every session of one subject.

    Returns
    -------
    list[SessionStanding]
        Each session with the grounds on which it is excluded, by hand or by the study's rules.

    Examples
    --------
    >>> lab.list_exclusions("lab.db")
    []
    """
    with db.snapshot() as snapshot:
        excluded = excluded_sessions(snapshot)
        labels = session_labels(snapshot, None if subject is None else find_subject(snapshot, subject).uuid)
    return [
        SessionStanding(label, excluded.get(label.id, []))
        for label in labels
        if subject is not None or label.id in excluded
    ]


def _decide(db: Database, subject: str, number: int | None, reason: str, *, excluded: bool) -> None:
    reason = " ".join(reason.split())
    if len(reason) > LONGEST_REASON or not reason.isprintable():
        raise LabError(f"A reason is plain text of {LONGEST_REASON} characters at most.")
    with db.transaction():
        found = find_subject(db, subject)
        sessions = session_labels(db, found.uuid)
        if number is not None:
            sessions = [session for session in sessions if session.number == number]
            if not sessions:
                raise LabError(
                    f"{found.name!r} has no session {number}. `shannon-lab exclusions list SUBJECT` numbers them."
                )
        if not excluded and sessions and standing_flags(db).keys().isdisjoint(s.id for s in sessions):
            raise LabError(
                f"{found.name!r} has no such flag set by hand. A study's rules and pilot runs cannot be lifted, "
                "but `analyze` also gives the results with them."
            )
        session = None if number is None else sessions[0].uuid
        record_flag(db, found.uuid, session, excluded=excluded, reason=reason)
