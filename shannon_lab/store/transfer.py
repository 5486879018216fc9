"""What export and import need of the file."""

from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.studies import NO_DEFINITION, content_hash, save_study

HASH_SHOWN = 10
"""How much of a hash an export gives."""


def study_for_import(db: Database, name: str, hash_start: str) -> str:
    """The hash of the study version that an export names. One that is not here is stored with no definition."""
    if content_hash(name, NO_DEFINITION).startswith(hash_start):
        return save_study(db, name)
    for (known,) in db.run("SELECT hash FROM studies WHERE name = ? ORDER BY created_ms", name):
        if known.startswith(hash_start):
            return str(known)
    # It begins as the true hash does, so that a second export names the version alike.
    stand_in = hash_start + content_hash(name, hash_start)[len(hash_start) :]
    db.run(
        "INSERT INTO studies (hash, name, definition, created_ms) VALUES (?,?,?,?)",
        *(stand_in, name, NO_DEFINITION, now_ms()),
    )
    return stand_in


def drop_stand_ins(db: Database, copy: str, original: str) -> int:
    """Where the schema `copy` imported what `original` holds at first hand, let it take the original's word.

    An import stands in for a study's definition, and turns exclusions by rule into flags. Returns the rows gone.
    """
    pairs = db.run(
        f"SELECT poor.hash, rich.hash FROM {copy}.studies AS poor JOIN {original}.studies AS rich USING (name)"
        " WHERE poor.definition = ?1 AND rich.definition != ?1 AND substr(poor.hash, 1, ?2) = substr(rich.hash, 1, ?2)",
        *(NO_DEFINITION, HASH_SHOWN),
    )
    for stand_in, true in pairs:
        db.run(f"INSERT OR IGNORE INTO {copy}.studies SELECT * FROM {original}.studies WHERE hash = ?", true)
        db.run(f"UPDATE {copy}.sessions SET study = ? WHERE study = ?", true, stand_in)
        db.run(f"DELETE FROM {copy}.studies WHERE hash = ?", stand_in)
    # A flag by hand goes only where the original has decided on its session, which counts for more anyway.
    decided = (
        f"SELECT 1 FROM {original}.exclusions AS decision WHERE decision.subject = flag.subject"
        " AND coalesce(decision.session_uuid, flag.session_uuid) = flag.session_uuid AND decision.at_ms > 0"
    )
    flags = db.run(
        f"DELETE FROM {copy}.exclusions AS flag"
        f" WHERE at_ms = 0 AND session_uuid IN (SELECT uuid FROM {original}.sessions WHERE origin != 'import')"
        f" AND (source != 'hand' OR EXISTS ({decided})) RETURNING uuid"
    )
    return len(pairs) + len(flags)


def set_times_trusted(db: Database, session: int, *, trusted: bool) -> None:
    db.run("UPDATE sessions SET times_trusted = ? WHERE id = ?", trusted, session)


def clear_responses(db: Database, session: int) -> None:
    """For an imported session whose log is about to be stored again, with other gaps."""
    db.run("DELETE FROM responses WHERE session = ?", session)


def event_counts(db: Database) -> dict[tuple[int, str], int]:
    """How many events of each kind each session has."""
    return {(s, kind): n for s, kind, n in db.run("SELECT session, kind, count(*) FROM events GROUP BY 1, 2")}


def recruiter_ids(db: Database) -> dict[str, str]:
    """By subject, so that they can be struck from what the subjects typed."""
    return dict(db.run("SELECT subject, external_id FROM recruits"))
