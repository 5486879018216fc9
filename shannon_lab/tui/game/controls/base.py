"""What the game's screen asks of a game's controls."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content

from shannon_lab.games.moves import Move
from shannon_lab.games.view import GameView
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.keys import Key
from shannon_lab.tui.pieces import plain


class Hint(NamedTuple):
    text: str


PASS_KEYS = ("tab", "right")
"""The browser has only the arrow, since Tab moves its focus."""
Reaction = Move | Hint | None
KeyList = Sequence[tuple[str, str]]


class Controls(ABC):
    """Puts one move together from keys, and draws it. Nothing is logged until `press` gives a whole move."""

    rows: int
    """The height of the panel."""
    help_keys: KeyList
    """For the instructions: each key with the NAME of its string `terminal.help_NAME`."""

    def __init__(self, view: GameView, strings: Strings) -> None:
        self.view, self.strings = view, strings
        self.chosen: str | None = None
        """What the subject has put forward but not yet sent. It shows at the cursor."""
        self.following: Sequence[Move] = ()
        """Moves to send after the one that `press` gave, for as long as each before was a hit."""

    @property
    def begun(self) -> bool:
        return self.chosen is not None

    @abstractmethod
    def press(self, key: Key) -> Reaction: ...

    @abstractmethod
    def panel(self, width: int) -> list[Content]:
        """What the subject chooses from."""

    @abstractmethod
    def keys_now(self) -> KeyList:
        """For the foot of the screen: each key that applies with the NAME of its string `terminal.do_NAME`."""

    def prompt(self) -> Content:
        return plain(self.strings(f"game.ask_{self.view.rules.direction}"), "bold")
