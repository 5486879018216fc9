"""The steps from an empty file to the present format. A released step is never changed; add another."""

import sqlite3
from importlib.resources import files

from sqlite_utils import Database, Migrations

migrations = Migrations("shannon-lab")


@migrations()
def format_1(db: Database) -> None:
    for part in sorted(files("shannon_lab.store").joinpath("schema").iterdir(), key=str):
        # One statement at a time: `executescript` would commit the transaction around us.
        for statement in part.read_text("utf-8").split(";\n"):
            db.execute(statement)


def apply_migrations(connection: sqlite3.Connection) -> None:
    migrations.apply(Database(connection, execute_plugins=False, recursive_triggers=False))
