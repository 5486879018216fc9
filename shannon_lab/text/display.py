"""Users' text, made safe to put on a terminal."""

import re
from collections.abc import Iterable
from functools import lru_cache

from shannon_lab.errors import LabError

SPACE_MARK = "␣"
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNSUPPORTED_SCRIPTS = re.compile("[\u0590-\u0dff\ufb1d-\ufdff\ufe70-\ufefc]")


def visible(text: str) -> str:
    """The text with each control character replaced by a picture of it, so that colour codes stay text."""
    return _CONTROLS.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def natural_order(label: str) -> tuple[str | int, ...]:
    """A key for sorting, by which item 9 comes before item 10."""
    return tuple(int(piece) if n % 2 else piece for n, piece in enumerate(re.split(r"([0-9]{1,18})", label)))


def marked(symbols: str) -> str:
    """Symbols with the space and the Persian half-space made visible."""
    return symbols.replace(" ", SPACE_MARK).replace("\u200c", "¦")


def check_terminal_script(symbols: Iterable[str]) -> None:
    if _UNSUPPORTED_SCRIPTS.search("".join(symbols)):
        raise LabError(
            "Terminals do not lay out right-to-left or Indic scripts. "
            "Give the same options to `shannon-lab serve`, and play in a browser."
        )


@lru_cache(maxsize=256)
def flowing(printed: str) -> str:
    """A file's own line ends would leave ragged lines on a screen, so only paragraph breaks stay."""
    return re.sub(r"(?<!\n)\n(?!\n)", " ", visible(printed))
