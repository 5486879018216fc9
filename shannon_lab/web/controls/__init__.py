"""The server's part for each kind of controls that a game can name."""

from typing import Protocol

from shannon_lab.games.moves import Move
from shannon_lab.games.task import Rules
from shannon_lab.games.view import GameView
from shannon_lab.web.controls.choice import Choice
from shannon_lab.web.controls.symbols import Symbols, Wager
from shannon_lab.web.controls.word import Word
from shannon_lab.web.replies import Json


class Controls(Protocol):
    def move(self, fields: Json, rules: Rules) -> Move:
        """The move in a response's JSON, read with `bodies.checked`. The engine judges it."""

    def rules_json(self, rules: Rules) -> Json:
        """What the page's controls need once in a session."""

    def game_json(self, view: GameView) -> Json:
        """What they need afresh after each move."""


CONTROLS: dict[str, Controls] = {
    "guess": Symbols(),
    "wager": Wager(),
    "spread": Symbols(),
    "word": Word(),
    "choice": Choice(),
}
