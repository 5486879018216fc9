"""The steps from an empty file to the present format. A released step is never changed; add another."""

import json
from importlib.resources import files
from itertools import accumulate

import sqlite_utils

from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import Exclusion, record_imported_flag
from shannon_lab.store.passages import load_passage
from shannon_lab.store.texts import save_segmentation
from shannon_lab.store.tombstones import veil_tombstones
from shannon_lab.text.alphabet import Alphabet


def apply_migrations(db: Database) -> None:
    """Run the steps that the file has not had, within the caller's transaction."""
    migrations = sqlite_utils.Migrations("shannon-lab")
    migrations(name="format_1")(lambda _: _format_1(db))
    migrations(name="format_2")(lambda _: _format_2(db))
    migrations.apply(sqlite_utils.Database(db.connection, execute_plugins=False, recursive_triggers=False))


def _format_1(db: Database) -> None:
    _run_scripts(db, "format_1/core.sql", "format_1/lab.sql", "format_1/rounds.sql")


def _format_2(db: Database) -> None:
    _run_scripts(db, "format_2.sql")
    for rules, stored in db.run("SELECT hash, alphabet FROM rules"):
        # An alphabet as format 1 stored it folds by format 1's rule.
        alphabet = Alphabet.from_json(stored)
        for (key,) in db.run("SELECT DISTINCT passage FROM sessions WHERE rules = ?", rules):
            passage = load_passage(db, key)
            db.run(
                "UPDATE sessions SET segmentation = ? WHERE rules = ? AND passage = ?",
                *(save_segmentation(db, passage, passage.folded(alphabet)), rules, key),
            )
        db.run(
            "UPDATE responses SET payoff = ? * probability"
            " WHERE probability IS NOT NULL AND session IN (SELECT id FROM sessions WHERE rules = ?)",
            *(len(alphabet), rules),
        )
    _number_blocks(db)
    veil_tombstones(db)
    for subject, session, listed in db.run(
        "DELETE FROM exclusions WHERE at_ms = 0 RETURNING subject, session_uuid, reason"
    ):
        record_imported_flag(db, subject, session, Exclusion.listed_in(listed))


def _number_blocks(db: Database) -> None:
    """In format 1 a block had `per_subject` sessions, and practice went with the passage after it."""
    for study, definition in db.run("SELECT hash, definition FROM studies"):
        blocks = json.loads(definition).get("study", {}).get("blocks", [])
        for end in accumulate(block["per_subject"] for block in blocks[:-1]):
            db.run(
                "UPDATE sessions AS s SET block = block + 1 WHERE study = ? AND ? <="
                " (SELECT count(*) FROM sessions WHERE visit = s.visit AND ordinal < s.ordinal AND NOT practice)",
                *(study, end),
            )


def _run_scripts(db: Database, *names: str) -> None:
    for name in names:
        # One statement at a time: `executescript` would commit the transaction around us.
        for statement in files(__package__).joinpath(f"schema/{name}").read_text("utf-8").split(";\n"):
            db.run(statement)
