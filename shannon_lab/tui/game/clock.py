"""The clock of a time limit."""

import math

from shannon_lab.runtime.session import ABSENT_AFTER_S, Session
from shannon_lab.text.strings import Strings


def clock(session: Session, thinking_s: float, strings: Strings) -> str:
    """What is left when the present response has taken so long. It is empty where there is no limit."""
    if session.seconds_left is None:
        return ""
    absent = thinking_s > ABSENT_AFTER_S
    left = max(0, math.ceil(session.seconds_left - (0 if absent else thinking_s)))
    key = ("game.time_paused" if absent else "game.time_left") if left else "game.time_up"
    return strings(key, time=f"{left // 60}:{left % 60:02}")
