"""The screen at the end of a game."""

import time
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from shannon_lab.errors import LabError
from shannon_lab.games.commentary import DIFFICULTY_LEVELS, closing_lines, coins, standing, wealth
from shannon_lab.games.game import Bets
from shannon_lab.games.view import GameView
from shannon_lab.runtime.results import SessionResult, comparison, headline
from shannon_lab.text.display import marked
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import Unit
from shannon_lab.tui.game.line_breaks import wrapped
from shannon_lab.tui.pieces import Lines, key_hints, padded, plain
from shannon_lab.tui.themes import DIFFICULTY_STYLES

_MARKS = "·▂▅█"
_IGNORE_KEYS_S = 0.5  # Keys meant for the game must not close its result.


class ResultScreen(Screen[bool]):
    """Dismissed with true when the subject asks to play again."""

    def __init__(
        self,
        view: GameView,
        strings: Strings,
        scoring: Callable[[], Awaitable[SessionResult]],
        *,
        replayable: bool,
    ) -> None:
        super().__init__()
        self._view, self._strings, self._scoring = view, strings, scoring
        self._replayable = replayable
        self._result: SessionResult | None = None
        self._instead = strings("game.working")
        self._body = Static()
        self._last_key = time.perf_counter()

    def compose(self) -> ComposeResult:
        yield Lines(plain(self._strings(f"game.{self._view.rules.game}"), "bold"), classes="heading")
        yield VerticalScroll(self._body, id="result")
        hints = [
            ("enter", "continue"),
            *[("F5", "again")] * self._replayable,
            ("↑↓", "more"),
            ("F2", "theme"),
        ]
        yield Lines(key_hints(hints, self._strings), classes="hints")

    def on_mount(self) -> None:
        if self._view.rules.game.unit is Unit.SYMBOL:
            self.run_worker(self._score())

    def on_resize(self) -> None:
        self._draw()

    def on_key(self, event: events.Key) -> None:
        if event.key == "f5" and self._replayable:
            self.dismiss(True)
        elif event.key in ("enter", "escape"):
            before, self._last_key = self._last_key, time.perf_counter()
            if self._last_key - before > _IGNORE_KEYS_S:
                self.dismiss(False)

    async def _score(self) -> None:
        try:
            self._result = await self._scoring()
        except LabError as error:
            self._instead = str(error)
        self._draw()

    def _draw(self) -> None:
        view, strings, width = self._view, self._strings, max(40, self.app.size.width - 6)
        figures = _figures(self._result, strings, width) if self._result else [plain(self._instead)]
        if view.rules.game.unit is Unit.WORD:
            title, *more = closing_lines(view, strings)
            figures = [plain(title, "bold $accent"), *map(plain, more)]
        blocks = [figures, _passage(view, strings, width)] if view.snippets_played else [figures]
        if view.rules.game.bets is Bets.SINGLE_GUESS:
            blocks.append([plain(strings("game.reduced"), "bold"), plain(marked(view.reduced_text))])
        self._body.update(Content("\n\n").join(Content("\n").join(block) for block in blocks))


def _figures(result: SessionResult, strings: Strings, width: int) -> list[Content]:
    view, (title, interval) = result.view, headline(result, strings)
    lines = [
        plain(title, "bold $accent") + plain(f"  {interval}", "$secondary"),
        plain(strings("game.result_explained")),
    ]
    if view.rules.game.has_capital:
        bits = view.capital_bits[-1]
        lines.append(plain(standing(view.points[-1], strings), "bold"))
        lines.append(plain(f"{strings('game.capital')}: {coins(bits, strings)}, {wealth(bits, strings)}."))
    lines.append(Content())
    rows, note = comparison(result, strings)
    label = min(width // 2, max(len(name) for name, _ in rows) + 1)
    longest = max(bits for _, bits in rows)
    for number, (name, bits) in enumerate(rows):
        own = number == 0
        lines.append(
            padded(plain(name, "bold" if own else ""), label)
            + plain(f"{bits:5.2f} ", "bold" if own else "")
            + plain(
                "▇" * round(bits / longest * (width - label - 6)),
                "$accent" if own else "$secondary",
            )
        )
    return [*lines, plain(note, "$secondary")]


def _passage(view: GameView, strings: Strings, width: int) -> list[Content]:
    legend = Content("  ").join(
        plain(f"{_MARKS[level]} {strings(f'game.difficulty_{level}')}", DIFFICULTY_STYLES[level])
        for level in range(DIFFICULTY_LEVELS)
    )
    title = plain(
        strings("words.how_hard" if view.rules.game.unit is Unit.WORD else "game.how_hard") + "   ", "bold"
    )
    lines = [title + legend] if (title + legend).cell_length <= width else [title, legend]
    for snippet in view.graded_snippets:
        levels = iter([level for text, level in snippet for _ in text])
        for line in wrapped("".join(text for text, _ in snippet), width - 1):
            cells = [(plain(symbol), next(levels)) for symbol in line]
            lines.append(Content().join(symbol.stylize(DIFFICULTY_STYLES[level]) for symbol, level in cells))
            lines.append(
                Content().join(plain(_MARKS[n] * s.cell_length, DIFFICULTY_STYLES[n]) for s, n in cells)
            )
    return lines
