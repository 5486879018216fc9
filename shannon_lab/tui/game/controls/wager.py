"""Wagering: a symbol and its stake place a bet. Several symbols and one stake place a bet on each."""

from dataclasses import replace

from textual.content import Content

from shannon_lab.games.commentary import named, percent, prospect
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.view import GameView
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.controls.amounts import AmountControls
from shannon_lab.tui.game.controls.base import PASS_KEYS, Hint, KeyList, Reaction
from shannon_lab.tui.game.controls.guess import symbols_left, untried_symbol
from shannon_lab.tui.game.controls.stake_row import StakeRow
from shannon_lab.tui.game.keys import Key
from shannon_lab.tui.pieces import LABEL_WIDTH, label, plain

_LONGEST_RUN = 24


class Wager(AmountControls):
    amount = "stake"
    help_keys = (("symbol", "run"), ("1-9, 0", "stake"), ("=", "exact"), ("tab", "even"))
    _run: tuple[str, ...] = ()
    """The symbols that wait for their stake, in the order of play."""

    def __init__(self, view: GameView, strings: Strings) -> None:
        super().__init__(view, strings)
        self._stakes = StakeRow(strings)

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
        elif name == "enter" and self.chosen and (stake := self._stakes.picked_stake):
            return self.give(self.chosen, stake)
        self._stakes.step(name)
        return None

    def keys_now(self) -> KeyList:
        if not self.chosen:
            return [("tab", "even")]
        picking = ("↑↓", "compare") if self._stakes.picked_stake is None else ("enter", "bet")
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
        return [*self._stakes.rows(width, active=self.begun), *self._prospect(), *gap, *left]

    def _set_run(self, run: tuple[str, ...]) -> None:
        self._run, self.chosen = run, "".join(run[:: -1 if self.view.rules.reverse else 1]) or None

    def _prospect(self) -> list[Content]:
        """What one stake wins and loses: the one picked or typed, and until then an even one."""
        stake = self._stakes.shown_stake if self.exact is None else self.exact_share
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
