"""The list of subjects. Only the rows in sight are drawn, so a thousand cost no more than twenty."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from shannon_lab.admin.monitor.overview import SubjectStatus
from shannon_lab.tui.monitor.lines import heading, subject_columns, subject_line

_MARGIN = 2


class SubjectList(ScrollView, can_focus=True):
    """Its first line is the heading, which does not scroll."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"subject-list--chosen"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)"),
        Binding("down,j", "move(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("home", "move(-1000000)"),
        Binding("end", "move(1000000)"),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self._subjects: list[SubjectStatus] = []
        self._when_empty = ""
        self._at = 0

    @property
    def chosen(self) -> SubjectStatus | None:
        return self._subjects[self._at] if self._subjects else None

    def show(self, subjects: list[SubjectStatus], when_empty: str) -> None:
        """The cursor stays with its subject while rows come and go."""
        key, before = self.chosen and self.chosen.key, self._at
        self._subjects, self._when_empty = subjects, when_empty
        nearest = max(0, min(before, len(subjects) - 1))
        self._at = next((row for row, subject in enumerate(subjects) if subject.key == key), nearest)
        self.virtual_size = Size(0, len(subjects) + 1)
        self.refresh()

    def action_move(self, rows: int) -> None:
        self._at = max(0, min(self._at + rows, len(self._subjects) - 1))
        self.scroll_to_region(Region(0, self._at, 1, 2), animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Moved())

    def action_page(self, pages: int) -> None:
        self.action_move(pages * (self.size.height - 1))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y:
            self.action_move(self.scroll_offset.y + offset.y - 1 - self._at)

    def render_line(self, y: int) -> Strip:
        width, row, style = (
            self.scrollable_content_region.width,
            self.scroll_offset.y + y - 1,
            self.visual_style,
        )
        columns, marker = subject_columns(width - _MARGIN), " "
        if y == 0:
            line = heading(columns)
        elif row < len(self._subjects):
            line = subject_line(self._subjects[row], columns)
            if row == self._at:
                marker, style = "›", self.get_visual_style("subject-list--chosen")
        else:
            line = Content.styled(self._when_empty if row == 1 and not self._subjects else "", "$secondary")
        line = (Content(marker.ljust(_MARGIN)) + line).truncate(width, pad=True)
        return Visual.to_strips(self, line, width, 1, style, pad=True)[0]
