"""Reading a log of two-way bets: the share that a subject put on the true word, against one decoy."""

import unicodedata
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

from shannon_lab.errors import IllegalMoveError
from shannon_lab.exchange.imports import cells
from shannon_lab.exchange.imports.attributes import SubjectColumns
from shannon_lab.exchange.imports.log import CheckedLog, CheckedSession
from shannon_lab.exchange.imports.sessions import LoggedSession, LoggedStudy, subject_uuid, uuid_of
from shannon_lab.exchange.imports.words.questions import Questions
from shannon_lab.exchange.imports.words.rows import REPEATED, lookalikes
from shannon_lab.games.engine import GameState
from shannon_lab.games.lineups import UNNAMED_HOUSE, Lineup
from shannon_lab.games.moves import SKIP, Move, MoveKind
from shannon_lab.games.spot import Spot
from shannon_lab.games.task import Task
from shannon_lab.store.lineups import lineups_of
from shannon_lab.store.responses import Response
from shannon_lab.store.subjects import Subject
from shannon_lab.text.spreadsheets import unguarded
from shannon_lab.text.tables import Row, Sheet, read_table

BET_COLUMNS = ("subject", "item", "decoy", "probability")
_KNOWN = (*BET_COLUMNS, "condition", "rt_ms", "simulated")
_OPTIONS = (("choices", 2), ("house", UNNAMED_HOUSE), ("phrase", 1))


def check_bets(path: Path, table: Sheet, sheet: Path, questions: Questions, study: str) -> CheckedLog:
    """Each bet is a session, stored by subject and in the sheet's order, however the log is sorted."""
    cells.refuse_misspelt(path, table.columns, _KNOWN, ("condition", "simulated"))
    truths = _truths(sheet, questions.tasks[0].rules.alphabet.language)
    facts, skipped = SubjectColumns(table.columns, _KNOWN), Counter[str]()
    sessions: dict[tuple[str, bool, int], CheckedSession] = {}

    @cache
    def task_of(number: int, decoy: str) -> Task:
        task = questions.tasks[number]
        assert task.variant is not None
        truth, bits = truths[task.item, task.variant.condition]
        texts = tuple(sorted({truth, decoy}))
        draws = (2,) if decoy == truth else (1, 1)
        losses = tuple(bits if text == truth else None for text in texts)
        lineup = Lineup(task.spans[0].start, len(truth.split()), texts, draws, losses, texts.index(truth))
        return replace(
            task, rules=replace(task.rules, game=Spot(), options=_OPTIONS), lineups=lineups_of([lineup])
        )

    for row, decoy in _labelled(table, "decoy"):
        name, simulated = row.name("subject"), cells.read_truth(row, "simulated")
        subject = Subject(subject_uuid(study, name, simulated), name, simulated)
        facts.read(subject.uuid, row)
        number = questions.with_target(row)
        if not decoy:
            raise row.error("decoy is empty. Fill it in, or delete the row.")
        session = _judged(row, subject, task_of(number, decoy), study)
        if sessions.setdefault((name, simulated, number), session) is not session:
            skipped[REPEATED] += 1
    if not sessions:
        raise cells.no_responses(path)
    notes = lookalikes({name for name, _, _ in sessions})
    return CheckedLog(path, [sessions[key] for key in sorted(sessions)], skipped, facts.attributes(), notes)


def _judged(row: Row, subject: Subject, task: Task, study: str) -> CheckedSession:
    game, variant = GameState(task, imported=True), task.variant
    assert game.lineup is not None
    assert variant is not None
    # Between two that read the same there is nothing to tell, whatever was staked.
    move = Move(MoveKind.PROBABILITY, amount=row.number("probability")) if game.lineup.has_choice else SKIP
    try:
        outcome = game.judge(move)
    except IllegalMoveError as error:
        raise row.error(f"probability is {row.text('probability')}. {error} Write 0.6 or 60%.") from None
    logged = LoggedSession(
        uuid=uuid_of(subject.uuid, "bet", variant.item, variant.condition),
        study=LoggedStudy(study, 1, ""),
        subject=subject,
        passage=task.passage,
        rules=task.rules,
        practice=False,
        aids=False,
        finished=True,
        exclusion_reason="",
        states_direction=False,
        line=row.line,
        variant=variant,
    )
    return CheckedSession(logged, task, [Response(outcome, cells.read_rt_ms(row), None)])


def _truths(sheet: Path, language: str) -> dict[tuple[str, str], tuple[str, float | None]]:
    """Each target as it is written, with the house's loss on it, by item and condition."""
    found = {}
    for row, target in _labelled(read_table(sheet, ("item",), language), "target"):
        bits = row.number("house_bits") if cells.is_given(row, "house_bits") else None
        if bits is not None and bits < 0:
            raise row.error(
                f"house_bits is {row.text('house_bits')}. Give −log₂ of the house's probability, which is 0 or more."
            )
        found[row.name("item"), row.name("condition", "")] = target, bits
    return found


def _labelled(table: Sheet, column: str) -> list[tuple[Row, str]]:
    """A model's tokens may differ only in a space, so spaces count, unless one follows every separator."""
    rows = list(table.rows)
    padded = all(cell[0] == " " for row in rows for cell in list(row.cells.values())[1:] if cell)
    written = (row.cells.get(column, "").removeprefix(" " * padded) for row in rows)
    return [
        (row, unicodedata.normalize("NFC", unguarded(label)))
        for row, label in zip(rows, written, strict=True)
    ]
