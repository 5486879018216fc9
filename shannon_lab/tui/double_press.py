"""The second half of a double press, which would act on a screen that nobody has looked at."""

import math
import time

from textual import events
from textual.screen import Screen

DOUBLE_PRESS_S = 0.25
_DOUBLE_CLICK_S = 0.4


class DoublePresses:
    def __init__(self) -> None:
        self._press, self._at = "", -math.inf
        self._screen: Screen[object] | None = None
        self._dropping_click = False

    def is_second_half(self, event: events.InputEvent, screen: Screen[object]) -> bool:
        """Whether an Enter, Esc or click closely follows one that went to another screen."""
        if isinstance(event, events.MouseUp):
            return self._dropping_click
        if not isinstance(event, events.Key | events.MouseDown):
            return False
        press, now = event.key if isinstance(event, events.Key) else "click", time.perf_counter()
        within_s = {"enter": DOUBLE_PRESS_S, "escape": DOUBLE_PRESS_S, "click": _DOUBLE_CLICK_S}.get(press, 0)
        second = press == self._press and screen is not self._screen and now - self._at < within_s
        self._dropping_click = second and press == "click"
        if not second:
            self._press, self._at, self._screen = press, now, screen
        return second
