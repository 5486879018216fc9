"""Reading a log from CSV into sessions of moves. `importing` judges and stores them."""

import json
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.games.moves import PASS, Move, MoveKind
from shannon_lab.games.task import ContextRule, Direction, GameName, Rules
from shannon_lab.text.alphabet import SPACE, Alphabet, alphabet_for
from shannon_lab.text.display import SPACE_MARK
from shannon_lab.text.folding import check_fit
from shannon_lab.text.passages import Passage
from shannon_lab.text.tables import Row, read_table

_FORMS = ("symbol", "rank", "probability", "shares")
_RULE_COLUMNS = ("game", "language", "alphabet", "direction", "context", "feedback", "label")
_KNOWN_COLUMNS = (
    *_FORMS,
    *_RULE_COLUMNS,
    "stake",
    "move",
    "study",
    "session",
    "rt_ms",
    "simulated",
    "practice",
)
_MISSING = ("", "na", "n/a", "nan", "null")
_YES, _NO = ("1", "true", "yes"), ("", "0", "false", "no")


class LoggedMove(NamedTuple):
    position: int
    move: Move
    rt_ms: float | None
    line: int


@dataclass
class LoggedSession:
    study: str
    subject: str
    label: str
    """The log's own name for the session."""
    passage: Passage
    rules: Rules
    simulated: bool
    practice: bool
    moves: list[LoggedMove] = field(default_factory=list)


def read_log(
    log: Path, passages_file: Path, *, language: str, alphabet: str | None, study: str
) -> list[LoggedSession]:
    """The log's sessions in order of first appearance. The options stand in for columns that it lacks."""
    passages = _read_passages(passages_file, language)
    table = read_table(log, ("subject", "passage", "position"), language)
    usual_game = _usual_game(log, table.columns)

    @cache
    def alphabet_named(code: str, choice: str | None) -> Alphabet:
        return alphabet_for(code, choice, text="".join(passage.text for passage in passages.values()))

    @cache
    def fitting(name: str, chosen: Alphabet) -> Passage:
        if name not in passages:
            raise LabError(
                f"passage {name!r} is not in {passages_file}.{did_you_mean(name, passages)} Add it there."
            )
        check_fit(passages[name].text, chosen, f"passage {name!r}")
        return passages[name]

    def session_for(row: Row) -> LoggedSession:
        subject, name = unicodedata.normalize("NFC", row.required("subject")), row.required("passage")
        game = _choice(row, "game", GameName, usual_game)
        direction = _choice(row, "direction", Direction, Direction.FORWARD)
        simulated, practice = _yes(row, "simulated"), _yes(row, "practice")
        try:
            chosen = alphabet_named(row.text("language", language), row.text("alphabet") or alphabet)
            context = ContextRule.parse(row.text("context", "all folded"))
            passage = fitting(name, chosen)
        except LabError as error:
            raise row.error(str(error)) from None
        rules = Rules(
            GameName(game), chosen, Direction(direction), context, row.text("feedback"), row.text("label")
        )
        return LoggedSession(
            row.text("study", study), subject, row.text("session"), passage, rules, simulated, practice
        )

    key_columns = [
        c
        for c in ("study", "subject", "session", "passage", "simulated", "practice", *_RULE_COLUMNS)
        if c in table.columns
    ]
    move_columns = [c for c in (*_FORMS, "stake", "move") if c in table.columns]
    sessions: dict[tuple[object, ...], LoggedSession] = {}
    by_cells: dict[tuple[str | None, ...], LoggedSession] = {}
    moves: dict[tuple[object, ...], Move] = {}
    for row in table.rows:
        cells = tuple(map(row.cells.get, key_columns))
        if (session := by_cells.get(cells)) is None:
            s = session_for(row)
            identity = (s.study, s.subject, s.label, s.passage.hash, s.rules, s.simulated, s.practice)
            session = by_cells[cells] = sessions.setdefault(identity, s)
        written = (id(session), *map(row.cells.get, move_columns))
        if (move := moves.get(written)) is None:
            if len(moves) > 1000:
                moves.clear()
            move = moves[written] = _move(row, session.rules)
        session.moves.append(LoggedMove(row.integer("position"), move, _rt_ms(row), row.line))
    if not sessions:
        raise LabError(f"{log} has a header but no responses. Check that it is the right file.")
    return list(sessions.values())


def _read_passages(path: Path, language: str) -> dict[str, Passage]:
    passages: dict[str, Passage] = {}
    for row in read_table(path, ("passage", "text"), language).rows:
        name = row.required("passage")
        provenance = (row.text("title"), row.text("source", path.name), row.text("licence"))
        passage = Passage(name, row.required("text"), row.text("language", language), *provenance)
        if passages.setdefault(name, passage).hash != passage.hash:
            raise row.error(f"passage {name!r} stands twice with different texts. Give each its own name.")
    return passages


def _usual_game(log: Path, columns: list[str]) -> GameName:
    # A misspelt `stake` would otherwise turn wagers into guesses without a word.
    for column in set(columns) - {*_KNOWN_COLUMNS, "subject", "passage", "position"}:
        if hint := did_you_mean(
            column, {"stake", "symbol", "probability", "session", "simulated"} - set(columns), 0.8
        ):
            raise LabError(f"{log}: the column {column!r} is unknown.{hint} Rename or remove it.")
    if not set(_FORMS) & set(columns):
        raise LabError(
            f"{log} has no column of responses among {', '.join(filter(None, columns))}. "
            "Name one symbol, rank or probability; wagers have symbol and stake."
        )
    if "shares" in columns:
        return GameName.SPREAD
    return GameName.GAMBLE if {"stake", "probability"} & set(columns) else GameName.GUESS


def _move(row: Row, rules: Rules) -> Move:
    if row.text("move").lower() in ("pass", "even"):
        return PASS
    if row.text("rank"):
        return Move(MoveKind.RANK, amount=row.integer("rank"))
    if row.text("probability") and not row.text("stake"):
        return Move(MoveKind.PROBABILITY, amount=row.number("probability"))
    if row.text("shares"):
        try:
            shares = {key: float(share) for key, share in json.loads(row.text("shares")).items()}
        except (ValueError, TypeError, AttributeError):
            raise row.error('shares is not JSON like {"e": 0.5, "a": 0.2}. Write it so.') from None
        return Move.spread({_symbol(row, key, rules.alphabet): share for key, share in shares.items()})
    if not row.cells.get("symbol"):
        raise row.error("there is no response. Fill it in (_ is the space), or delete the row.")
    symbol = _symbol(row, row.cells["symbol"], rules.alphabet)
    return Move.wager(symbol, row.number("stake")) if rules.game.has_capital else Move.guess(symbol)


def _symbol(row: Row, cell: str, alphabet: Alphabet) -> str:
    written = cell.strip() or SPACE
    symbol = alphabet.symbol_for_key(written)
    if symbol is None and written in ("_", SPACE_MARK):
        symbol = alphabet.symbol_for_key(SPACE)
    if symbol is None:
        raise row.error(
            f"{written!r} is not a symbol of the alphabet {alphabet.name!r}. "
            "Correct it, or name the right one with --language or --alphabet."
        )
    return symbol


def _rt_ms(row: Row) -> float | None:
    if row.text("rt_ms").lower() in _MISSING:
        return None
    if (rt_ms := row.number("rt_ms")) < 0:
        raise row.error("rt_ms is negative. Correct it, or leave it empty.")
    return rt_ms


def _choice(row: Row, column: str, allowed: type[GameName | Direction], default: str) -> str:
    value = row.text(column, default).lower()
    if value not in tuple(allowed):
        raise row.error(f"{column} is {value!r}. Write one of {', '.join(allowed)}.")
    return value


def _yes(row: Row, column: str) -> bool:
    if (value := row.text(column).lower()) not in (*_YES, *_NO):
        raise row.error(f"{column} is {value!r}. Write true or false.")
    return value in _YES
