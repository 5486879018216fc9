"""What the cells of a log mean: its form, a row's move, and the words that stand for choices."""

import json
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import Any
from uuid import UUID

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.exchange.columns import RESPONSES
from shannon_lab.exchange.imports.gaps import GAP
from shannon_lab.games.gamble import Gamble
from shannon_lab.games.game import Game
from shannon_lab.games.guess import Guess
from shannon_lab.games.moves import PASS, SKIP, Move, MoveKind
from shannon_lab.games.spread import Spread
from shannon_lab.games.task import Rules
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.display import SPACE_MARK
from shannon_lab.text.spreadsheets import unguarded
from shannon_lab.text.tables import Row
from shannon_lab.text.units import SPACE

_FORMS = ("symbol", "rank", "probability", "shares")
MOVE_COLUMNS = (*_FORMS, "stake", "move", "settled", "word", "choice")
_WEIGHTY_COLUMNS = {*_FORMS, "stake", "session", "simulated", "practice", "direction"}
_BARE_MOVES = {"pass": PASS, "even": PASS, "gap": GAP, "skip": SKIP}
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
_YES, _NO = ("1", "true", "yes"), ("0", "false", "no")


def refuse_misspelt(log: Path, columns: Sequence[str], known: Container[str], weighty: Iterable[str]) -> None:
    """Other columns are welcome, but passing over a misspelt `weighty` one would change the estimates unnoticed."""
    lacking = set(weighty) - set(columns)
    for column in columns:
        if column not in known and (hint := did_you_mean(column, lacking, 0.8)):
            raise LabError(f"{log}, header: the column {column!r} is unknown.{hint} Rename or remove it.")


def no_responses(log: Path) -> LabError:
    return LabError(f"{log} has a header but no responses. Check that it is the right file.")


def usual_game(log: Path, columns: Sequence[str]) -> str:
    """The game that the columns imply, for rows that name none."""
    if "subject_uuid" not in columns:
        refuse_misspelt(log, columns, RESPONSES, _WEIGHTY_COLUMNS)
    if not set(_FORMS) & set(columns):
        raise LabError(
            f"{log}, header: there is no column of responses among {', '.join(filter(None, columns))}. "
            "Name one symbol, rank or probability; wagers have symbol and stake."
        )
    if "shares" in columns:
        return Spread.name
    return Gamble.name if {"stake", "probability"} & set(columns) else Guess.name


def read_move(row: Row, rules: Rules) -> Move:
    """Beside a rank or a probability, a symbol is taken for the true one and comes back in the move."""
    if (kind := row.text("move").lower()) in _BARE_MOVES:
        return _BARE_MOVES[kind]
    if kind == MoveKind.CHOICE:
        return Move.choice(row.integer("choice"), row.number("stake"))
    if kind == MoveKind.WORD:
        return Move(MoveKind.WORD, unguarded(row.cells.get("word", "")))
    cell = row.cells.get("symbol", "")
    if is_given(row, "shares"):
        try:
            shares = {key: float(share) for key, share in json.loads(row.text("shares")).items()}
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            raise row.error('shares is not JSON like {"e": 0.5, "a": 0.2}. Write it so.') from None
        by_symbol = {_symbol(row, key, rules.alphabet): share for key, share in shares.items()}
        if len(by_symbol) < len(shares):
            raise row.error("shares names one symbol in two ways. Keep one.")
        return Move.spread(by_symbol)
    symbol = (
        _symbol(row, cell, rules.alphabet) if cell and (len(cell) == 1 or is_given(row, "symbol")) else None
    )
    if is_given(row, "rank") and not is_given(row, "stake"):
        return Move(MoveKind.RANK, symbol, row.integer("rank"))
    if is_given(row, "probability") and not is_given(row, "stake"):
        return Move(MoveKind.PROBABILITY, symbol, row.number("probability"))
    if symbol is None:
        raise row.error("there is no response. Fill it in (_ is the space), or delete the row.")
    return Move.wager(symbol, row.number("stake")) if rules.game.has_capital else Move.guess(symbol)


def read_options(row: Row, game: Game) -> tuple[tuple[str, Any], ...]:
    try:
        options, usual = tuple(sorted(json.loads(row.text("game_options", "{}")).items())), game.options({})
        if all(
            key in game.option_keys
            and type(value) is type(usual.get(key, value))
            and (isinstance(value, str) or value > 0)
            for key, value in options
        ):
            return options
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise row.error("game_options is not as `export` wrote it. Restore the cell, or export again.")


def read_rt_ms(row: Row) -> float | None:
    if not is_given(row, "rt_ms"):
        return None
    if not 0 <= (rt_ms := row.number("rt_ms")) < 1e12:
        raise row.error(f"rt_ms is {row.text('rt_ms')}. Give milliseconds from 0 up, or leave it empty.")
    return rt_ms


def is_given(row: Row, column: str) -> bool:
    return row.text(column).lower() not in _MISSING


def read_choice(row: Row, column: str, allowed: Iterable[str], default: str) -> str:
    value = row.text(column, default).lower()
    if value not in tuple(allowed):
        raise row.error(f"{column} is {value!r}. Write one of {', '.join(allowed)}.")
    return value


def read_truth(row: Row, column: str, default: bool = False) -> bool:
    if (value := row.text(column).lower()) and value not in (*_YES, *_NO):
        raise row.error(f"{column} is {value!r}. Write true or false.")
    return value in _YES if value else default


def read_uuid(row: Row, column: str) -> str:
    try:
        return str(UUID(row.required(column)))
    except ValueError:
        raise row.error(
            f"{column} is {row.text(column)!r}, which is no UUID. Restore it, or remove the column subject_uuid."
        ) from None


def _symbol(row: Row, cell: str, alphabet: Alphabet) -> str:
    written = unguarded(cell).strip() or SPACE
    symbol = alphabet.symbol_for_key(written)
    if symbol is None and written in ("_", SPACE_MARK):
        symbol = alphabet.symbol_for_key(SPACE)
    if symbol is None:
        raise row.error(
            f"{written[:40]!r} is not a symbol of the alphabet {alphabet.name!r}. "
            "Correct it, or name the right one with --language or --alphabet."
        )
    return symbol
