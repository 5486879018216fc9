"""Check boxes and radio buttons whose state shows in their shape. Textual's own change only their colour."""

from textual.content import Content
from textual.widgets import Checkbox, RadioButton


class Tick(Checkbox):
    @property
    def _button(self) -> Content:
        return Content.styled("[✓]", "bold $success") if self.value else Content("[ ]")


class Radio(RadioButton):
    @property
    def _button(self) -> Content:
        return Content.styled("(●)", "bold $success") if self.value else Content("( )")
