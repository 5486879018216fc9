"""The candidates that were drawn ahead of play, so that play and analysis need no model."""

import json
from collections.abc import Sequence

from shannon_lab.games.lineups import Lineup, Lineups
from shannon_lab.store.database import Database
from shannon_lab.store.studies import content_hash


def lineups_of(questions: Sequence[Lineup]) -> Lineups:
    return Lineups(content_hash(_as_json(questions)), tuple(questions))


def save_lineups(db: Database, lineups: Lineups) -> str:
    if not db.value("SELECT 1 FROM lineups WHERE hash = ?", lineups.hash):
        db.run("INSERT INTO lineups VALUES (?,?)", lineups.hash, _as_json(lineups.questions))
    return lineups.hash


def load_lineups(db: Database, key: str) -> Lineups:
    if key not in db.lineups:
        stored = json.loads(db.value("SELECT questions FROM lineups WHERE hash = ?", key))
        questions = (
            Lineup(position, words, tuple(texts), tuple(draws), tuple(bits), truth)
            for position, words, texts, draws, bits, truth in stored
        )
        db.lineups[key] = Lineups(key, tuple(questions))
    return db.lineups[key]


def save_draw(db: Database, request: str, lineups: Lineups) -> None:
    """`request` is the hash of what was asked of the house. The first draw for it stands."""
    db.run("INSERT INTO draws VALUES (?,?) ON CONFLICT DO NOTHING", request, save_lineups(db, lineups))


def drawn_for(db: Database, request: str) -> Lineups | None:
    key = db.value("SELECT lineups FROM draws WHERE request = ?", request)
    return load_lineups(db, key) if key else None


def _as_json(questions: Sequence[Lineup]) -> str:
    return json.dumps(questions, ensure_ascii=False, separators=(",", ":"))
