"""Wagering: a symbol and its stake place a bet. Several symbols and one stake place a bet on each."""

from dataclasses import replace

from textual.content import Content

from shannon_lab.games.commentary import named, percent, prospect
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.stakes import STAKE_KEYS
from shannon_lab.tui.game.controls.amounts import AmountControls
from shannon_lab.tui.game.controls.base import PASS_KEYS, Hint, KeyList, Reaction
from shannon_lab.tui.game.controls.guess import symbols_left, untried_symbol
from shannon_lab.tui.game.keys import Key
from shannon_lab.tui.pieces import LABEL_WIDTH, label, plain

_LONGEST_RUN = 24
_STAKES = list(STAKE_KEYS.values())
_EVENS = _STAKES.index(0.5)
_STEPS = {"up": 1, "down": -1}


class Wager(AmountControls):
    amount = "stake"
    help_keys = (("symbol", "run"), ("1-9, 0", "stake"), ("=", "exact"), ("tab", "even"))
    _run: tuple[str, ...] = ()
    """The symbols that wait for their stake, in the order of play."""
    _picked: int | None = None
    """The number of the stake that the arrows have picked, which Enter places."""

    def press(self, key: Key) -> Reaction:
        return PASS if key.name in PASS_KEYS else super().press(key)

    def choose(self, typed: str) -> Hint | None:
        # A miss rules a symbol out of the first place only.
        symbol = untried_symbol(
            typed, replace(self.view, misses=()) if self._run else self.view, self.strings
        )
        if isinstance(symbol, Hint):
            return symbol
        self._set_run((*self._run, symbol)[:_LONGEST_RUN])
        return None

    def give(self, symbol: str, share: float) -> Reaction:
        first, *self.following = (Move.wager(each, share) for each in self._run)
        return first

    def command(self, name: str) -> Reaction:
        if name == "backspace":
            self._set_run(self._run[:-1])
        elif name in _STEPS:
            self._picked = max(0, min(len(_STAKES) - 1, self._shown + _STEPS[name]))
        elif name == "enter" and self.chosen and self._picked is not None:
            return self.give(self.chosen, _STAKES[self._picked])
        return None

    def keys_now(self) -> KeyList:
        if not self.chosen:
            return [("tab", "even")]
        picking = ("↑↓", "compare") if self._picked is None else ("enter", "bet")
        return [*super().keys_now(), *[picking] * (self.exact is None)]

    def prompt(self) -> Content:
        if len(self._run) < 2 or self.exact is not None:
            return super().prompt()
        return plain(
            self.strings("game.how_sure_each", symbol=named(self.chosen or "", self.strings)), "bold"
        )

    def panel(self, width: int) -> list[Content]:
        left = symbols_left(self.view, self.strings, width)
        gap = [Content()] * (len(left) - bool(self.view.misses) == 1)
        return [*self._stakes(width - LABEL_WIDTH), *self._prospect(), *gap, *left]

    @property
    def _shown(self) -> int:
        return _EVENS if self._picked is None else self._picked

    def _set_run(self, run: tuple[str, ...]) -> None:
        self._run, self.chosen = run, "".join(run[:: -1 if self.view.rules.reverse else 1]) or None

    def _stakes(self, room: int) -> list[Content]:
        cell = min(6, room // len(_STAKES))

        def row(title: str, texts: list[str], style: str) -> Content:
            styles = ["reverse " * (number == self._picked) + style for number in range(len(texts))]
            cells = (
                plain(text, each).pad_right(cell - len(text))
                for text, each in zip(texts, styles, strict=True)
            )
            return label(self.strings(title)) + Content().join(cells)

        return [
            row("terminal.key_row", list(STAKE_KEYS), "bold $accent" if self.chosen else "$secondary"),
            row("game.stake", [*map(percent, _STAKES)], "bold" if self.chosen else "$secondary"),
        ]

    def _prospect(self) -> list[Content]:
        """What one stake wins and loses: the one picked or typed, and until then an even one."""
        stake = _STAKES[self._shown] if self.exact is None else self.exact_share
        if stake is None:
            return [Content(), Content()]
        values, strings = prospect(self.view, stake), self.strings
        return [
            label(heading, "bold") + plain(f"{strings(when)}: {strings(outcome, **values)}", style)
            for heading, when, outcome, style in (
                (percent(stake).rjust(LABEL_WIDTH - 2), "game.if_right", "game.win", "$success"),
                ("", "game.if_wrong", "game.loss", "$error"),
            )
        ]
