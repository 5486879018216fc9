"""Spreading: shares go on any number of symbols, and Enter places the bet."""

import math
from functools import cached_property

from textual.content import Content

from shannon_lab.games.commentary import percent
from shannon_lab.games.moves import Move
from shannon_lab.games.spread import spread_bet
from shannon_lab.text.display import marked
from shannon_lab.tui.game.controls.amounts import WHOLE, AmountControls
from shannon_lab.tui.game.controls.base import Hint, KeyList, Reaction
from shannon_lab.tui.pieces import bar, padded, plain

_NUDGES = {"up": 0.01, "down": -0.01}
_NARROWEST_BAR = 12


class Spread(AmountControls):
    amount = "share"
    help_keys = (("symbol", "name"), ("1-9, 0", "share"), ("=", "exact"), ("enter", "bet"))

    @cached_property
    def shares(self) -> dict[str, float]:
        """The spread so far, in the order given."""
        return {}

    @property
    def begun(self) -> bool:
        return super().begun or bool(self.shares)

    def give(self, symbol: str, share: float) -> Reaction:
        self.chosen = self.exact = None
        self.shares.pop(symbol, None)
        wanted, left = round(share * WHOLE), round((1 - sum(self.shares.values())) * WHOLE)
        if min(wanted, left) > 0:
            self.shares[symbol] = min(wanted, left) / WHOLE
        return Hint(self.strings("game.cut_down", left=percent(left / WHOLE))) if wanted > left else None

    def command(self, name: str) -> Reaction:
        latest = self.chosen or next(reversed(self.shares), None)
        if name == "enter" and (self.chosen is None or self.chosen in self.shares):
            return Move.spread(self.shares)
        if latest and name in _NUDGES:
            return self.give(latest, self.shares.get(latest, 0) + _NUDGES[name])
        return self.give(latest, 0) if latest and name == "backspace" else None

    def keys_now(self) -> KeyList:
        if self.chosen or not self.shares:
            return super().keys_now() if self.chosen else [("enter", "even")]
        return [("enter", "bet"), ("↑↓", "nudge"), ("back", "take_back"), ("escape", "stop")]

    def prompt(self) -> Content:
        left = self.strings("terminal.not_given", left=percent(1 - sum(self.shares.values())))
        return super().prompt() + plain(f"  {left}" if self.shares and not self.chosen else "")

    def panel(self, width: int) -> list[Content]:
        symbols, named = self.view.rules.alphabet.symbols, self.shares
        bet = spread_bet(named, symbols)
        all_fit = math.ceil(len(symbols) / self.rows) * _NARROWEST_BAR <= width
        rows = self.rows - (not all_fit)
        touched = list(dict.fromkeys([*named, *filter(None, [self.chosen])]))
        shown = symbols if all_fit else touched[-(width // _NARROWEST_BAR * rows) :]
        cell = min(width // max(1, math.ceil(len(shown) / rows)), 36)

        def drawn(symbol: str) -> Content:
            style = "bold $primary" if symbol in named else "$secondary"
            name = plain(marked(symbol), "bold reverse $accent" if symbol == self.chosen else "bold")
            share = named.get(symbol, bet[symbol])
            figure = f"{percent(share).replace('<0.1', '0'):>5} {bar(share, cell - 9)} "
            return padded(name, 2) + plain(figure, style)

        lines = [Content().join(map(drawn, shown[row::rows])) for row in range(rows)]
        if not all_fit and (other := next((symbol for symbol in symbols if symbol not in named), None)):
            lines.append(plain(f"{self.strings('game.others')}: {percent(bet[other])}", "$secondary"))
        return lines
