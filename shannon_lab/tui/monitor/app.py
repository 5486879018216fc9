"""The dashboard."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from shannon_lab.admin.monitor.overview import Overview, State
from shannon_lab.admin.monitor.watcher import Watcher
from shannon_lab.errors import LabError
from shannon_lab.tui.app import LabApp
from shannon_lab.tui.monitor import lines
from shannon_lab.tui.monitor.subject_list import SubjectList
from shannon_lab.tui.pieces import plain
from shannon_lab.tui.worker import off_screen

_FRAME = 4
_VIEWS = (
    ("Everyone", "Nobody has started yet.", lambda subject: True),
    ("Not finished", "Nobody is unfinished.", lambda subject: subject.state is not State.DONE),
    ("Idle or suspicious", "Nobody is idle or suspicious.", lambda subject: subject.needs_a_look),
)
_HINTS = "↑↓ choose   F filter   F2 theme   Q quit      Pace: symbols or words a minute"


class MonitorApp(LabApp):
    CSS_PATH = "monitor.tcss"
    ALLOW_SELECT = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,Q", "quit"),
        Binding("f,F", "next_view"),
    ]

    def __init__(self, watcher: Watcher, *, every_s: float = 1.0) -> None:
        super().__init__(lambda _: self._follow())
        self._watcher, self._every_s = watcher, every_s
        self._view = 0
        self._problem = ""
        self.overview: Overview | None = None
        self._heading, self._subjects = Static(id="heading"), SubjectList()
        self._detail, self._estimates = Static(id="detail"), Static(id="estimates")
        self._estimates.border_title = "Running estimates"

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._subjects, self._detail, self._estimates)
        yield Static(Content(_HINTS), id="hints")

    async def on_unmount(self) -> None:
        self.workers.cancel_all()
        await off_screen(lambda: None)  # A read in progress ends before the database is closed.

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def on_subject_list_moved(self) -> None:
        self._draw_detail()

    def action_next_view(self) -> None:
        self._view = (self._view + 1) % len(_VIEWS)
        self._draw()
        self._subjects.call_after_refresh(self._subjects.action_move, 0)

    async def catch_up(self) -> None:
        try:
            self.overview, self._problem = await off_screen(self._watcher.refresh), ""
        except LabError as error:
            self._problem = f"Not up to date. {error}"
        self._draw()

    async def _follow(self) -> None:
        self._draw()
        while True:
            await self.catch_up()
            await asyncio.sleep(self._every_s)

    @property
    def _rows(self) -> int:
        """How many lines each of the lower panels may have."""
        return max(2, (self.size.height - 6) // 6)

    def _draw(self) -> None:
        overview = self.overview or Overview([], [], 0)
        status = self._problem or (lines.totals(overview) if self.overview else "Reading…")
        self._heading.update(plain(status))
        self._heading.set_class(bool(self._problem), "alarm")

        title, when_empty, wanted = _VIEWS[self._view]
        subjects = [subject for subject in overview.seats if wanted(subject)]
        self._subjects.border_title = Content(f"{title} ({len(subjects):,})")
        self._subjects.border_subtitle = plain(str(self._watcher.path))
        self._subjects.show(subjects, when_empty if self.overview else "")
        self._draw_detail()

        self._estimates.display = bool(overview.estimates)
        rows = lines.estimate_lines(overview.estimates, self.size.width - _FRAME, self._rows)
        self._estimates.update(Content("\n").join(rows))

    def _draw_detail(self) -> None:
        subject = self._subjects.chosen
        self._detail.display = subject is not None
        if subject and self.overview:
            rows = min(self._rows, max(len(other.parts) for other in self.overview.seats))
            self._detail.styles.height = rows + 2
            self._detail.border_title = Content(lines.about(subject))
            self._detail.update(Content("\n").join(lines.part_lines(subject, self.size.width - _FRAME, rows)))
