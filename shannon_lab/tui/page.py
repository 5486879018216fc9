"""A page of text, questions and buttons: consent, instructions, a break, the debrief."""

from collections.abc import Awaitable, Callable, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import Button, Input, RadioSet, Static

from shannon_lab.errors import LabError
from shannon_lab.studies.pages import LONGEST_ANSWER, Page
from shannon_lab.text.strings import Strings
from shannon_lab.tui.pieces import Lines, key_hints, plain
from shannon_lab.tui.toggles import Radio

Answers = Mapping[str, str]


class PageScreen(Screen[Answers | None]):
    """Dismissed with the answers once `submit` has accepted them, or with `None` if the subject stops."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "dismiss"),
        ("left", "app.focus_previous"),
        ("right", "app.focus_next"),
        ("up", "scroll_page(-1)"),
        ("down", "scroll_page(1)"),
        ("pageup", "scroll_page(-12)"),
        ("pagedown", "scroll_page(12)"),
    ]

    def __init__(
        self, page: Page, strings: Strings, submit: Callable[[Answers], Awaitable[object]] | None = None
    ) -> None:
        super().__init__()
        self._page, self._strings, self._submit = page, strings, submit
        self._fields = [
            RadioSet(*(Radio(plain(choice.label)) for choice in question.choices), compact=True)
            if question.choices
            else Input(max_length=LONGEST_ANSWER, compact=True, select_on_focus=False)
            for question in page.questions
        ]
        self._buttons = [
            Button(plain(button.label), name=button.value, compact=True) for button in page.buttons
        ]
        self._text = VerticalScroll(id="page", can_focus=False)
        self._problem = Static(id="problem")

    def compose(self) -> ComposeResult:
        yield Lines(plain(self._page.title, "bold"), classes="heading")
        with self._text:
            for paragraph in self._page.paragraphs:
                yield Static(plain(paragraph), classes="paragraph")
            for question, field in zip(self._page.questions, self._fields, strict=True):
                yield Static(plain(question.prompt, "bold"))
                yield field
        yield Horizontal(*self._buttons, id="buttons")
        yield self._problem
        moving = [("tab", "move")] if self._fields else [("←→", "choose")] * (len(self._buttons) > 1)
        hints = [*moving, ("enter", "confirm"), ("↑↓", "more"), ("F2", "theme"), ("escape", "stop")]
        yield Lines(key_hints(hints, self._strings), classes="hints")

    def on_mount(self) -> None:
        # A choice between buttons, such as consent, must not be made by a stray Enter.
        if self._fields or len(self._buttons) == 1:
            [*self._fields, *self._buttons][0].focus(scroll_visible=False)

    def on_resize(self) -> None:
        # The buttons follow the text, but stay in sight under a long one.
        self._text.styles.max_height = max(3, self.size.height - 6)

    def action_scroll_page(self, lines: int) -> None:
        self._text.scroll_relative(y=lines, animate=False)

    def on_radio_set_changed(self) -> None:
        self.focus_next()

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is self._fields[-1]:
            await self._send(self._page.buttons[0].value)
        else:
            self.focus_next()

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self._send(event.button.name or "")

    async def _send(self, button: str) -> None:
        if not self.is_active:  # A second press has waited behind the first.
            return
        answers = {"button": button}
        for question, field in zip(self._page.questions, self._fields, strict=True):
            if isinstance(field, Input):
                answers[question.key] = field.value
            elif field.pressed_index >= 0:
                answers[question.key] = question.choices[field.pressed_index].value
        try:
            if self._submit:
                await self._submit(answers)
        except LabError as error:
            self._problem.update(plain(f"! {error}", "bold $error"))
        else:
            if self.is_active:
                self.dismiss(answers)
