"""The ten stakes with their keys. The arrows pick one, to show what it would pay before it is placed."""

from textual.content import Content

from shannon_lab.games.commentary import percent
from shannon_lab.games.stakes import STAKE_KEYS
from shannon_lab.text.strings import Strings
from shannon_lab.tui.pieces import LABEL_WIDTH, label, plain

_STAKES = list(STAKE_KEYS.values())
_STEPS = {"up": 1, "down": -1}


class StakeRow:
    def __init__(self, strings: Strings) -> None:
        self._strings = strings
        self.picked_stake: float | None = None

    @property
    def shown_stake(self) -> float:
        return self.picked_stake or 0.5

    def step(self, key_name: str) -> None:
        if key_name in _STEPS:
            number = _STAKES.index(self.shown_stake) + _STEPS[key_name]
            self.picked_stake = _STAKES[max(0, min(len(_STAKES) - 1, number))]

    def rows(self, width: int, *, active: bool) -> list[Content]:
        cell = min(6, (width - LABEL_WIDTH) // len(_STAKES))

        def row(title: str, texts: list[str], style: str) -> Content:
            cells = (
                plain(text, "reverse " * (stake == self.picked_stake) + style).pad_right(cell - len(text))
                for text, stake in zip(texts, _STAKES, strict=True)
            )
            return label(self._strings(title)) + Content().join(cells)

        return [
            row("terminal.key_row", list(STAKE_KEYS), "bold $accent" if active else "$secondary"),
            row("game.stake", [*map(percent, _STAKES)], "bold" if active else "$secondary"),
        ]
