"""A symbol and then an amount on it: one key, or an exact percentage and Enter."""

from abc import abstractmethod

from textual.content import Content

from shannon_lab.games.commentary import named, percent
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE, STAKE_KEYS
from shannon_lab.tui.game.controls.base import Controls, Hint, KeyList, Reaction
from shannon_lab.tui.game.controls.guess import untried_symbol
from shannon_lab.tui.game.keys import Key
from shannon_lab.tui.pieces import plain

WHOLE = 1000  # Shares are kept in thousandths, so that they add up exactly.


class AmountControls(Controls):
    rows = 7
    amount: str
    """What the strings call the amount."""
    exact: str | None = None
    """The percentage typed so far, once the subject has asked to type one."""

    @abstractmethod
    def give(self, symbol: str, share: float) -> Reaction: ...

    @abstractmethod
    def command(self, name: str) -> Reaction:
        """Take a key that types nothing."""

    @property
    def exact_share(self) -> float | None:
        try:
            share = round(float(self.exact or "") * WHOLE / 100) / WHOLE
        except ValueError:
            return None
        return share if LOWEST_STAKE <= share <= HIGHEST_STAKE else None

    def press(self, key: Key) -> Reaction:
        if self.chosen and self.exact is not None:
            return self._press_exact(self.chosen, self.exact, key)
        if not key.text:
            return self.command(key.name)
        if self.chosen and key.text in STAKE_KEYS:
            return self.give(self.chosen, STAKE_KEYS[key.text])
        if self.chosen and key.text in ("=", "."):
            self.exact = ""
        elif key.text in STAKE_KEYS and key.text not in self.view.rules.alphabet:
            return Hint(self.strings("game.symbol_first"))
        else:
            return self.choose(key.text)
        return None

    def choose(self, typed: str) -> Hint | None:
        symbol = untried_symbol(typed, self.view, self.strings)
        if isinstance(symbol, Hint):
            return symbol
        self.chosen = symbol
        return None

    def keys_now(self) -> KeyList:
        keys = [("1-9, 0", self.amount), ("=", "exact")] if self.exact is None else [("enter", self.amount)]
        return [*keys, ("back", "take_back")]

    def prompt(self) -> Content:
        if self.chosen is None:
            return super().prompt()
        key = "game.how_sure" if self.exact is None else "terminal.exact"
        question = plain(self.strings(key, symbol=named(self.chosen, self.strings)), "bold")
        return question if self.exact is None else question + plain(f" {self.exact}▏%", "bold $accent")

    def _press_exact(self, chosen: str, typed: str, key: Key) -> Reaction:
        if key.name == "backspace":
            self.exact = typed[:-1] if typed else None
        elif key.name == "enter" and (share := self.exact_share):
            return self.give(chosen, share)
        elif key.text and key.text in "0123456789.," and len(typed) < 4:
            self.exact = typed + key.text.replace(",", ".")
        elif key.text or key.name == "enter":
            lowest, highest = percent(LOWEST_STAKE), percent(HIGHEST_STAKE)
            return Hint(self.strings("game.bad_stake", lowest=lowest, highest=highest))
        return None
