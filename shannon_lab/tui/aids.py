"""Shannon's aids, in a window over the game."""

import math
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from shannon_lab.errors import LabError
from shannon_lab.games.commentary import percent
from shannon_lab.games.view import GameView
from shannon_lab.runtime.aids import Aid, AidTable, look_up
from shannon_lab.runtime.visit import Visit
from shannon_lab.text.display import marked
from shannon_lab.tui.pieces import Lines, bar, key_hints, padded, plain
from shannon_lab.tui.worker import off_screen

_ROWS = 9
_COLUMNS = 4
_STEPS = {"right": 1, "tab": 1, "left": -1, "shift+tab": -1}


class AidsScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape,f1,enter", "dismiss")]

    def __init__(self, visit: Visit, view: GameView) -> None:
        super().__init__()
        self._visit, self._view, self._strings = visit, view, visit.strings
        self._aid = Aid.LETTERS
        self._query: str | None = None
        self._tabs, self._about, self._table = Lines(id="tabs"), Lines(id="about"), Lines(id="table")

    def compose(self) -> ComposeResult:
        with Vertical(self._tabs, self._about, self._table, id="aids") as window:
            window.border_title = Content(self._strings("game.aids"))
        yield Lines(key_hints([("←→", "next_aid"), ("escape", "close")], self._strings), classes="hints")

    def on_mount(self) -> None:
        self._table.show(plain(self._strings("game.working"), "$secondary"))
        self._open()

    def on_key(self, event: events.Key) -> None:
        if event.key in _STEPS:
            aids = list(Aid)
            self._aid, self._query = aids[(aids.index(self._aid) + _STEPS[event.key]) % len(aids)], None
        elif event.key == "backspace" and self._aid is Aid.DICTIONARY:
            self._query = (self._query or "")[1:] if self._view.rules.reverse else (self._query or "")[:-1]
        elif event.is_printable and event.character and event.character.isalpha():
            # Typing anywhere looks a word up.
            so_far = (self._query or "") if self._aid is Aid.DICTIONARY else ""
            self._query = event.character + so_far if self._view.rules.reverse else so_far + event.character
            self._aid = Aid.DICTIONARY
        else:
            return
        event.stop()
        event.prevent_default()
        self._open()

    def _open(self) -> None:
        self._tabs.show(
            Content().join(
                plain(
                    f" {self._strings(f'game.aid_{aid}')} ",
                    "bold reverse $primary" if aid is self._aid else "",
                )
                for aid in Aid
            )
        )
        self.run_worker(self._fill(self._aid, self._query), exclusive=True)

    async def _fill(self, aid: Aid, query: str | None) -> None:
        def consult() -> AidTable:
            table = look_up(self._view, aid, query, count=_ROWS * _COLUMNS)
            self._visit.note("aid", f"{aid} {table.query}".strip())
            return table

        try:
            table = await off_screen(consult)
        except LabError as error:
            self._table.show(plain(str(error), "$warning"))
            return
        about = [plain(self._strings(f"game.aid_{aid}_about"), "$secondary")]
        if aid is Aid.DICTIONARY:
            self._query = table.query
            about.append(
                plain(f"▏{table.query}" if self._view.rules.reverse else f"{table.query}▏", "bold $accent")
            )
        self._about.show(*about)
        self._table.show(*self._rows(table) or [plain(self._strings("game.aid_nothing"))])

    def _rows(self, table: AidTable) -> list[Content]:
        if not table.entries:
            return []
        cell = max(16, self._table.size.width // _COLUMNS)
        name = min(cell - 7, max(Content(entry).cell_length for entry, _ in table.entries))
        longest = table.entries[0][1]
        cells = [
            padded(
                padded(plain(marked(entry), "bold"), name)
                + plain(f"{percent(share):>6} ")
                + plain(bar(share / longest, cell - name - 9) if cell - name > 10 else "", "$primary"),
                cell,
            )
            for entry, share in table.entries
        ]
        rows = min(_ROWS, max(7, math.ceil(len(cells) / _COLUMNS)))
        return [Content().join(cells[row::rows]) for row in range(rows)]
