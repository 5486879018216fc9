"""Putting a move together from keys. Nothing here is logged until it is a whole `Move`."""

from typing import NamedTuple

from shannon_lab.games.commentary import named, percent
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE, STAKE_KEYS
from shannon_lab.games.view import GameView
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.keys import Key

_WHOLE = 1000  # Shares are kept in thousandths, so that they add up exactly.
_NUDGE = 10


class Hint(NamedTuple):
    text: str


Reaction = Move | Hint | None


def may_give_up(view: GameView) -> bool:
    return not view.rules.game.has_capital and view.rules.game.offers_pass(len(view.misses))


class Entry:
    """The move being typed."""

    def __init__(self, view: GameView, strings: Strings) -> None:
        self._view = view
        self._strings = strings
        self.chosen: str | None = None
        """The symbol that waits for its stake."""
        self.exact: str | None = None
        """The percentage typed so far, once the subject has asked to type one."""
        self.shares: dict[str, int] = {}
        """The spread so far, in the order given."""

    @property
    def spread(self) -> dict[str, float]:
        return {symbol: share / _WHOLE for symbol, share in self.shares.items()}

    @property
    def exact_share(self) -> float | None:
        try:
            share = round(float(self.exact or "") * _WHOLE / 100) / _WHOLE
        except ValueError:
            return None
        return share if LOWEST_STAKE <= share <= HIGHEST_STAKE else None

    def press(self, key: Key) -> Reaction:
        game = self._view.rules.game
        if key.name == "tab" and (game.controls == "wager" or may_give_up(self._view)):
            return PASS
        if not game.has_capital:
            return self._symbol(key.text) if key.text else None
        if self.chosen and self.exact is not None:
            return self._press_exact(self.chosen, self.exact, key)
        if self.chosen and key.text in STAKE_KEYS:
            return self._stake(self.chosen, STAKE_KEYS[key.text])
        if self.chosen and key.text in ("=", "."):
            self.exact = ""
        elif key.text:
            return self._symbol(key.text)
        elif game.controls == "spread":
            return self._press_in_spread(key)
        elif key.name == "backspace":
            self.chosen = None
        return None

    def _symbol(self, typed: str) -> Reaction:
        rules, strings = self._view.rules, self._strings
        symbol = rules.alphabet.symbol_for_key(typed)
        if symbol is None:
            early_stake = rules.game.has_capital and typed in STAKE_KEYS
            return Hint(
                strings("game.symbol_first" if early_stake else "game.outside", symbol=named(typed, strings))
            )
        if symbol in self._view.misses:
            return Hint(strings("game.repeated", symbol=named(symbol, strings)))
        if not rules.game.has_capital:
            return Move.guess(symbol)
        self.chosen = symbol
        return None

    def _press_exact(self, chosen: str, typed: str, key: Key) -> Reaction:
        if key.name == "backspace":
            self.exact = typed[:-1] if typed else None
        elif key.name == "enter" and (share := self.exact_share):
            return self._stake(chosen, share)
        elif key.text and key.text in "0123456789.," and len(typed) < 4:
            self.exact = typed + key.text.replace(",", ".")
        elif key.text or key.name == "enter":
            return Hint(
                self._strings("game.bad_stake", lowest=percent(LOWEST_STAKE), highest=percent(HIGHEST_STAKE))
            )
        return None

    def _press_in_spread(self, key: Key) -> Reaction:
        latest = self.chosen or next(reversed(self.shares), None)
        if key.name == "enter" and (self.chosen is None or self.chosen in self.shares):
            return Move.spread(self.spread)
        if latest and key.name == "backspace":
            return self._share(latest, 0)
        if latest and key.name in ("up", "down"):
            return self._share(latest, self.shares.get(latest, 0) + (_NUDGE if key.name == "up" else -_NUDGE))
        return None

    def _stake(self, symbol: str, share: float) -> Reaction:
        if self._view.rules.game.controls == "wager":
            return Move.wager(symbol, share)
        return self._share(symbol, round(share * _WHOLE))

    def _share(self, symbol: str, wanted: int) -> Reaction:
        self.chosen = self.exact = None
        self.shares.pop(symbol, None)
        left = _WHOLE - sum(self.shares.values())
        if (given := min(wanted, left)) > 0:
            self.shares[symbol] = given
        return Hint(self._strings("game.cut_down", left=percent(left / _WHOLE))) if wanted > left else None
