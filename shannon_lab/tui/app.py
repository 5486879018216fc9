"""The Textual application: themes, the keys that work everywhere, and one flow of screens."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual import constants, events
from textual.app import App
from textual.binding import Binding, BindingType

from shannon_lab.errors import LabError
from shannon_lab.tui.double_press import DoublePresses
from shannon_lab.tui.themes import DARK, LIGHT

Flow = Callable[[App[None]], Awaitable[None]]


class LabApp(App[None]):
    TITLE = "Shannon Lab"
    CSS_PATH = "lab.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False  # Text that can be copied can be searched for.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "toggle_dark", priority=True),
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
    ]

    def __init__(self, flow: Flow) -> None:
        super().__init__()
        self._flow = flow
        self._failure: LabError | None = None
        self._presses = DoublePresses()
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.stylesheet.set_variables(self.get_css_variables())

    def on_mount(self) -> None:
        # The driver has started without asking for the kitty protocol, except on Windows, where it always asks.
        # The same setting stops the protocol from being read, and Esc would then arrive as the letters "[27u".
        constants.DISABLE_KITTY_KEY = False  # type: ignore[misc]
        self.run_worker(self._run_flow())

    async def on_event(self, event: events.Event) -> None:
        match event:
            case events.InputEvent(is_forwarded=False) if self._presses.is_second_half(event, self.screen):
                return
        await super().on_event(event)

    def run_to_end(self) -> None:
        """Run, and raise any `LabError` once the terminal is back to normal."""
        self.run()
        if self._failure:
            raise self._failure
        if self.return_code:
            raise SystemExit(self.return_code)

    async def _run_flow(self) -> None:
        try:
            await self._flow(self)
        except LabError as error:
            self._failure = error
        self.exit()
