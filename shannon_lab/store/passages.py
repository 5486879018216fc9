"""Stored passages, and the library of names for them."""

from shannon_lab.store.database import Database
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.passages import Passage


def save_passage(db: Database, passage: Passage) -> None:
    if not db.value("SELECT 1 FROM passages WHERE hash = ?", passage.hash):
        p = passage
        db.run(
            "INSERT INTO passages (hash, name, language, title, source, licence, text) VALUES (?,?,?,?,?,?,?)",
            *(p.hash, p.name, p.language, p.title, p.source, p.licence, p.text),
        )
    db.passages.setdefault(passage.hash, passage)


def load_passage(db: Database, passage_hash: str) -> Passage:
    if passage_hash not in db.passages:
        [row] = db.run(
            "SELECT name, text, language, title, source, licence FROM passages WHERE hash = ?", passage_hash
        )
        db.passages[passage_hash] = Passage(*row)
    return db.passages[passage_hash]


def library_hashes(db: Database) -> dict[str, str]:
    """The hash of each passage that was added, by its name."""
    return dict(db.run("SELECT name, passage FROM library ORDER BY name"))


def library_alphabet(db: Database, name: str) -> Alphabet | None:
    stored = db.value("SELECT alphabet FROM library WHERE name = ?", name)
    return Alphabet.from_json(stored) if stored else None


def add_to_library(db: Database, passage: Passage) -> None:
    """Name a passage. Its provenance replaces what was noted when the same text was first played."""
    p = passage
    save_passage(db, p)
    db.run(
        "UPDATE passages SET name = ?, language = ?, title = ?, source = ?, licence = ? WHERE hash = ?",
        *(p.name, p.language, p.title, p.source, p.licence, p.hash),
    )
    db.run(
        "INSERT INTO library (name, passage, alphabet) VALUES (?,?,?)"
        " ON CONFLICT DO UPDATE SET alphabet = coalesce(excluded.alphabet, alphabet)",
        *(p.name, p.hash, p.alphabet and p.alphabet.to_json()),
    )
    db.passages[p.hash] = p
