"""Small labs to merge, erase and watch."""

import shutil

from shannon_lab.games.moves import Move
from shannon_lab.runtime.entry import join
from shannon_lab.runtime.free_play import free_play
from shannon_lab.runtime.study_file import load_study
from shannon_lab.store.copies import table_columns
from shannon_lab.store.database import Database
from shannon_lab.store.merge_rules import LOCAL_TABLES
from shannon_lab.studies.pages import Page
from shannon_lab.text.passages import Passage
from tests.support.studies import truth

PASSAGE = Passage("fox", "the quick brown fox jumps over the lazy dog and runs far into the quiet wood " * 3)


def quick(path):
    """A database that does not wait for the disk."""
    db = Database(path)
    db.run("PRAGMA synchronous = OFF")
    return db


def copy_of(db, name):
    return quick(shutil.copy(db.path, db.path.with_name(name)))


def sit(db, entrant, *, symbols=6, game="guess", start=4):
    return join(db, free_play(db, game=game, passage=PASSAGE, start=start, symbols=symbols), entrant)


def guess(visit, symbols, rt_ms=400):
    """Each `*` is the right symbol."""
    for symbol in symbols:
        visit.respond(visit.seq, Move.guess(truth(visit) if symbol == "*" else symbol), rt_ms=rt_ms)
    return visit


def study(db, tables="", *, game="gamble", name="trial", block=""):
    """A study of one passage of four symbols, with no pages but those that `tables` asks for."""
    path = db.path.with_name(f"{name}.toml")
    path.write_text(
        f'name = "{name}"\n[instructions]\nkeyboard_check = false\nlessons = false\n'
        f'[[blocks]]\ngame = "{game}"\npassages = ["ferry"]\nsymbols = 4\n{block}\n{tables}'
    )
    return load_study(db, path)


def take_part(db, design, entrant, *, stake=0.5, moves=99, answers=None, rt_ms=400):
    """Play every symbol right at once. `answers` is by page; other pages get the button that means no harm."""
    visit = join(db, design, entrant)
    while moves and (step := visit.step) is not None:
        if isinstance(step, Page):
            values = [button.value for button in step.buttons]
            usual = {"button": "no" if "no" in values else values[0]}
            visit.answer(step.key, usual | (answers or {}).get(step.key, {}))
        else:
            right = truth(visit)
            move = Move.wager(right, stake) if step.record.task.rules.game.has_capital else Move.guess(right)
            visit.respond(visit.seq, move, rt_ms=rt_ms)
            moves -= 1
    return visit


def contents(db, *, times=True):
    """Every shared row, with sessions known by their UUIDs."""
    uuids = dict(db.run("SELECT id, uuid FROM sessions"))
    found = {}
    for table, columns in table_columns(db).items():
        if table not in LOCAL_TABLES:
            kept = [c for c in columns if c not in ("id", "number") and (times or not c.endswith("_ms"))]
            rows = db.run(f"SELECT {', '.join(kept)} FROM {table}")
            if kept[0] == "session":
                rows = [(uuids[session], *rest) for session, *rest in rows]
            found[table] = sorted(rows, key=repr)
    return found
