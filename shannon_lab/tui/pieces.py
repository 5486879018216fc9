"""Small pieces that several screens draw. Users' text enters as `Content`, never as markup."""

from collections.abc import Iterable

from textual.content import Content
from textual.widgets import Static

from shannon_lab.text.display import visible
from shannon_lab.text.strings import Strings

LABEL_WIDTH = 12
_EIGHTHS = " ▏▎▍▌▋▊▉"


class Lines(Static):
    """Text in a box of fixed size, so that changing it needs no new layout."""

    _shown = Content()

    def show(self, *lines: Content) -> None:
        content = Content("\n").join(lines)
        if not content.is_same(self._shown):
            self._shown = content
            self.update(content, layout=False)


def plain(text: str, style: str = "") -> Content:
    return Content.styled(visible(text), style) if style else Content(visible(text))


def padded(content: Content, width: int) -> Content:
    return content.truncate(width, ellipsis=True, pad=True)


def label(text: str, style: str = "$secondary") -> Content:
    return padded(plain(text, style), LABEL_WIDTH)


def apart(left: Content, right: Content, width: int) -> Content:
    """One at each end of a line."""
    return padded(left, max(0, width - right.cell_length - 1)) + " " + right


def bar(share: float, width: int) -> str:
    whole, part = divmod(round(min(share, 1) * width * 8), 8)
    return ("█" * whole + _EIGHTHS[part].strip() or "▏").ljust(width)


def key_name(key: str, strings: Strings) -> str:
    return strings(f"terminal.key_{key}") if f"terminal.key_{key}" in strings.texts else key


def key_hints(hints: Iterable[tuple[str, str]], strings: Strings) -> Content:
    """The line of keys at the foot of a screen, from pairs of a key and the `NAME` of `terminal.do_NAME`."""
    return Content("  ").join(
        plain(key_name(key, strings), "bold $accent") + " " + plain(strings(f"terminal.do_{action}"))
        for key, action in hints
    )
