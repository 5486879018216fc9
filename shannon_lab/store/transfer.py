"""What export and import need of the file."""

from shannon_lab.store.database import Database, now_ms
from shannon_lab.store.studies import NO_DEFINITION, content_hash, save_study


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


def event_counts(db: Database) -> dict[tuple[int, str], int]:
    """How many events of each kind each session has."""
    return {(s, kind): n for s, kind, n in db.run("SELECT session, kind, count(*) FROM events GROUP BY 1, 2")}


def recruiter_ids(db: Database) -> dict[str, str]:
    """By subject, so that they can be struck from what the subjects typed."""
    return dict(db.run("SELECT subject, external_id FROM recruits"))
