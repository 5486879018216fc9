"""The home screen: play, resume, or look at past results."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, OptionList, Select, Static
from textual.widgets.option_list import Option

from shannon_lab.games.registry import DEFAULT_GAME, GAMES
from shannon_lab.runtime.entrants import LONGEST_NAME
from shannon_lab.runtime.visit import Visit
from shannon_lab.text.passages import Passage
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import Unit
from shannon_lab.tui.pieces import Lines, key_hints, padded, plain
from shannon_lab.tui.toggles import Tick


@dataclass(frozen=True)
class Settings:
    subject: str
    game: str = DEFAULT_GAME
    passage: Passage | None = None
    reverse: bool = False
    feedback: bool = False


class HomeScreen(Screen[tuple[Settings, Visit | None] | None]):
    """Dismissed with the settings and, unless a new game is wanted, the visit chosen."""

    AUTO_FOCUS = "#games"
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss")]

    def __init__(
        self,
        settings: Settings,
        passages: Sequence[Passage],
        visits_of: Callable[[str], Awaitable[list[Visit]]],
        strings: Strings,
        problem: str = "",
    ) -> None:
        super().__init__()
        self._settings, self._passages, self._visits_of = settings, passages, visits_of
        self._strings, self._problem = strings, problem
        self._visits: dict[str, Visit] = {}
        self._subject = Input(settings.subject, max_length=LONGEST_NAME, compact=True)
        self._passage = Select(
            [(plain(f"{p.language}  {p.title or p.name}"), number) for number, p in enumerate(passages)],
            prompt=strings("terminal.next_starter"),
            value=passages.index(settings.passage) if settings.passage in passages else Select.NULL,
            compact=True,
        )
        self._reverse = Tick(plain(strings("terminal.in_reverse")), settings.reverse, compact=True)
        self._feedback = Tick(plain(strings("terminal.with_model")), settings.feedback, compact=True)
        self._games = self._list("play", id="games")
        self._unfinished, self._finished = self._list("resume"), self._list("past")

    def compose(self) -> ComposeResult:
        strings = self._strings
        yield Lines(
            plain("Shannon Lab", "bold") + plain(f" · {strings('terminal.tagline')}"), classes="heading"
        )
        yield self._games
        with Horizontal(classes="settings"):
            yield from (Static(plain(strings("terminal.name"))), self._subject)
            yield from (Static(plain(strings("terminal.text"))), self._passage)
        yield Horizontal(self._reverse, self._feedback, classes="settings")
        yield Horizontal(self._unfinished, self._finished, id="history")
        if self._problem:
            yield Static(plain(f"! {self._problem}", "bold $error"), id="problem")
        hints = [("↑↓", "choose"), ("enter", "start"), ("tab", "move"), ("F2", "theme"), ("escape", "quit")]
        yield Lines(key_hints(hints, strings), classes="hints")

    def on_mount(self) -> None:
        for game in GAMES:
            title = padded(plain(self._strings(f"game.{game}"), "bold"), 21)
            self._games.add_option(Option(title + plain(self._strings(f"game.{game}_summary")), game))
        self._games.highlighted = list(GAMES).index(self._settings.game)

    def on_input_changed(self) -> None:
        self.run_worker(self._show_history(), exclusive=True)

    def on_input_submitted(self) -> None:
        self._games.focus()

    def on_option_list_option_highlighted(self) -> None:
        self._reverse.disabled = self._feedback.disabled = GAMES[self._game].unit is Unit.WORD

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        number = self._passage.selection
        settings = Settings(
            self._subject.value,
            self._game,
            None if number is None else self._passages[number],
            self._reverse.value and not self._reverse.disabled,
            self._feedback.value and not self._feedback.disabled,
        )
        self.dismiss((settings, self._visits.get(event.option.id or "")))

    @property
    def _game(self) -> str:
        return list(GAMES)[self._games.highlighted or 0]

    def _list(self, title: str, id: str | None = None) -> OptionList:
        options = OptionList(id=id)
        options.border_title = Content(self._strings(f"terminal.{title}"))
        return options

    async def _show_history(self) -> None:
        self._visits = {visit.token: visit for visit in await self._visits_of(self._subject.value)}
        for options, finished, nothing in (
            (self._unfinished, False, "nothing_to_resume"),
            (self._finished, True, "no_results"),
        ):
            rows = [
                Option(self._describe(v), v.token)
                for v in self._visits.values()
                if (v.step is None) == finished
            ]
            options.set_options(rows or [Option(plain(self._strings(f"terminal.{nothing}")), disabled=True)])
            options.can_focus, options.highlighted = bool(rows), 0 if rows else None

    def _describe(self, visit: Visit) -> Content:
        started = datetime.fromtimestamp(visit.record.started_ms / 1000)
        games = [session.state for session in visit.sessions]
        views = [game.view() for game in games]
        done, length = sum(view.progress for view in views), sum(view.length for view in views)
        # The name of a passage that is still to come would give a hint of its text.
        task = next((game for game in reversed(games) if game.played), games[0]).task
        title = plain(self._strings(f"game.{task.rules.game}"), "bold") + plain(
            f" · {task.passage.source if task.variant else task.passage.name}"
        )
        progress = self._strings("game.progress", done=done, length=length)
        return title + plain(f"\n  {started:%Y-%m-%d %H:%M} · {progress}")
