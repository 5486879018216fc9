"""Guessing: one key names a symbol."""

from rich.cells import cell_len
from textual.content import Content

from shannon_lab.games.commentary import named
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.view import GameView
from shannon_lab.text.display import marked
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.controls.base import PASS_KEYS, Controls, Hint, KeyList, Reaction
from shannon_lab.tui.game.keys import Key
from shannon_lab.tui.game.line_breaks import wrapped
from shannon_lab.tui.pieces import LABEL_WIDTH, label, plain


class Guess(Controls):
    def __init__(self, view: GameView, strings: Strings) -> None:
        super().__init__(view, strings)
        game = view.rules.game
        self.rows = 2 + game.several_moves
        self.help_keys = [("symbol", "guess"), *[("tab", "give_up")] * (PASS.kind in game.moves)]
        self._may_pass = game.offers_pass(len(view.misses))

    def press(self, key: Key) -> Reaction:
        if not key.text:
            return PASS if key.name in PASS_KEYS and self._may_pass else None
        symbol = untried_symbol(key.text, self.view, self.strings)
        return symbol if isinstance(symbol, Hint) else Move.guess(symbol)

    def panel(self, width: int) -> list[Content]:
        return symbols_left(self.view, self.strings, width)

    def keys_now(self) -> KeyList:
        return [("tab", "give_up")] * self._may_pass


def untried_symbol(typed: str, view: GameView, strings: Strings) -> str | Hint:
    """The symbol that was typed, or why it cannot be named."""
    symbol = view.rules.alphabet.symbol_for_key(typed)
    if symbol is None:
        return Hint(
            strings("game.several" if len(typed) > 1 else "game.outside", symbol=named(typed, strings))
        )
    missed = symbol in set(view.misses)  # As a string, the misses "c" and "h" would hold "ch".
    return Hint(strings("game.repeated", symbol=named(symbol, strings))) if missed else symbol


def symbols_left(view: GameView, strings: Strings, width: int) -> list[Content]:
    room, symbols, missed = width - LABEL_WIDTH, view.rules.alphabet.symbols, set(view.misses)
    # Each symbol keeps its place, so the eye need not search again after a miss.
    cells = ["·" * cell_len(s) if s in missed else marked(s) for s in symbols[: 2 * room + 1]]
    packed = isinstance(symbols, str) and len(cells) >= room
    lines = wrapped(("" if packed else " ").join(cells), room)
    if len(lines) > 2:
        lines = [strings("game.untried_count", count=f"{len(symbols) - len(view.misses):,}")]
    rows = [label("" if n else strings("game.untried")) + plain(line, "bold") for n, line in enumerate(lines)]
    if view.misses:
        rows.append(
            label(strings("game.misses")) + plain(" ".join(map(marked, view.misses))[-room:], "$error")
        )
    return rows
