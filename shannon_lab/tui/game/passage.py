"""The text on show, with the place being asked."""

from functools import lru_cache

from textual import events
from textual.content import Content, Span

from shannon_lab.games.view import GameView
from shannon_lab.text.display import flowing
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.line_breaks import reflowed, wrapped
from shannon_lab.tui.pieces import Lines

_FIRST_REACH = 3000
_WHEEL_LINES = 3


@lru_cache(maxsize=2)
def _lead_in_lines(lead_in: str, reverse: bool, reach: int, width: int) -> list[str]:
    near = reflowed(lead_in[:reach])[::-1] if reverse else reflowed(lead_in[-reach:])
    return wrapped(near, width)


def _lines(content: Content, width: int) -> list[Content]:
    lines, start = [], 0
    for paragraph in content.plain.split("\n"):
        for line in wrapped(paragraph, width):
            lines.append(content[start : start + len(line)])
            start += len(line)
        start += 1
    return lines


def _mirrored(row: Content) -> Content:
    spans = [Span(len(row) - span.end, len(row) - span.start, span.style) for span in row.spans]
    return Content(row.plain[::-1], spans)


class PassageBox(Lines):
    """Reverse play is drawn as the mirror image of forward play, so that its lines too stay put as it grows."""

    def __init__(self, strings: Strings) -> None:
        super().__init__()
        self._strings = strings
        self._view: GameView | None = None
        self._asking = "?"
        self._lines_back = 0
        self._reach = _FIRST_REACH

    def draw(self, view: GameView, asking: str) -> None:
        self._view, self._asking, self._lines_back = view, asking, 0
        self._draw()

    def turn_page(self, up: bool) -> None:
        self._scroll(up, max(1, self.size.height - 1))

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self._scroll(True, _WHEEL_LINES)

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self._scroll(False, _WHEEL_LINES)

    def on_resize(self) -> None:
        self._draw()

    def _scroll(self, up: bool, lines: int) -> None:
        away = self._view is not None and up != self._view.rules.reverse
        self._lines_back = max(0, self._lines_back + (lines if away else -lines))
        self._draw()

    def _draw(self) -> None:
        view, (width, height) = self._view, self.size
        if view is None or width < 10:
            return
        reverse, step = view.rules.reverse, -1 if view.rules.reverse else 1
        given = _lead_in_lines(view.lead_in, reverse, self._reach, width - 1)
        while self._reach < len(view.lead_in) and len(given) < self._lines_back + 2 * height:
            self._reach *= 2
            given = _lead_in_lines(view.lead_in, reverse, self._reach, width - 1)
        near = _lines(
            Content.assemble(
                given[-1],
                (flowing(view.recent)[::step], "bold $primary"),
                (self._asking[::step], "bold reverse $accent"),
                flowing(view.after),
            ),
            width - 1,
        )
        far = len(given) - 1
        total = far + len(near)
        self._lines_back = min(self._lines_back, max(0, total - height))

        rows = []
        for number in range(max(0, total - self._lines_back - height), total - self._lines_back):
            row = Content(given[number]) if number < far else near[number - far]
            row = _mirrored(row) if reverse else row
            rows.append(row.pad_left(width - row.cell_length) if reverse else row)
        self.show(*rows[::step])
        self._label(view, more=total - self._lines_back > height)

    def _label(self, view: GameView, *, more: bool) -> None:
        label = Content(self._strings(f"terminal.more_{view.rules.direction}")) if more else None
        edge = "border_subtitle" if view.rules.reverse else "border_title"
        if bool(getattr(self, edge)) != more:
            setattr(self, edge, label)
