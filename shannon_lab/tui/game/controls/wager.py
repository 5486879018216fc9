"""Wagering: a symbol and its stake place a bet."""

from textual.content import Content

from shannon_lab.games.commentary import percent
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.stakes import STAKE_KEYS, factor
from shannon_lab.tui.game.controls.amounts import AmountControls
from shannon_lab.tui.game.controls.base import PASS_KEYS, KeyList, Reaction
from shannon_lab.tui.game.controls.guess import symbols_left
from shannon_lab.tui.game.keys import Key
from shannon_lab.tui.pieces import LABEL_WIDTH, label, plain


class Wager(AmountControls):
    amount = "stake"
    help_keys = (("symbol", "name"), ("1-9, 0", "stake"), ("=", "exact"), ("tab", "even"))

    def press(self, key: Key) -> Reaction:
        return PASS if key.name in PASS_KEYS else super().press(key)

    def give(self, symbol: str, share: float) -> Reaction:
        return Move.wager(symbol, share)

    def command(self, name: str) -> None:
        if name == "backspace":
            self.chosen = None

    def keys_now(self) -> KeyList:
        return super().keys_now() if self.chosen else [("tab", "even")]

    def panel(self, width: int) -> list[Content]:
        left = symbols_left(self.view, self.strings, width)
        gap = [Content()] * (len(left) - bool(self.view.misses) == 1)
        return [*self._stakes(width - LABEL_WIDTH), *gap, *left]

    def _stakes(self, room: int) -> list[Content]:
        typed = {"=": self.exact_share} if self.exact_share else {}
        # A narrow window shows every other stake; the keys between still work.
        offered = dict(list(STAKE_KEYS.items())[:: 1 if room >= 6 * len(STAKE_KEYS) else 2])
        stakes = offered if self.exact is None else typed
        payoffs = [self.view.payoffs(stake) for stake in stakes.values()]

        def row(title: str, cells: list[str], style: str) -> Content:
            text = "".join(text.ljust(min(8, room // len(offered))) for text in cells)
            return label(self.strings(title)) + plain(text, style if self.chosen else "$secondary")

        return [
            row("terminal.key_row", list(stakes), "bold $accent"),
            row("game.stake", [percent(stake) for stake in stakes.values()], "bold"),
            row("game.if_right", [factor(right) for right, _ in payoffs], "$success"),
            row("game.if_wrong", [factor(wrong).replace(",", "") for _, wrong in payoffs], "$error"),
        ]
