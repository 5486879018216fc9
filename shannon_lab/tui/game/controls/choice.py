"""Spot: one key chooses a candidate, and one stakes on it."""

from textual.content import Content

from shannon_lab.games.commentary import named, pays
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.spot import choice_keys
from shannon_lab.games.stakes import STAKE_KEYS, factor
from shannon_lab.games.view import GameView
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.controls.base import PASS_KEYS, Controls, Hint, KeyList, Reaction
from shannon_lab.tui.game.controls.stake_row import StakeRow
from shannon_lab.tui.game.keys import Key
from shannon_lab.tui.pieces import padded, plain

_FEW_LINES, _MOST_LINES = 4, 8
_LONGEST_SHORT_PHRASE = 3


class Choice(Controls):
    help_keys = (("symbol", "candidate"), ("1-9, 0", "stake"), ("↑↓", "compare"), ("tab", "no_idea"))
    _choice: int | None = None

    def __init__(self, view: GameView, strings: Strings) -> None:
        super().__init__(view, strings)
        # Short candidates stand side by side, which leaves the passage more room.
        short = view.rules.stride <= _LONGEST_SHORT_PHRASE and view.rules.choices <= 2 * _FEW_LINES
        self._lines = min(_FEW_LINES if short else _MOST_LINES, view.rules.choices)
        self.rows = self._lines + 3
        self._keys = choice_keys(view.rules.alphabet)[: len(view.candidates)]
        self._stakes = StakeRow(strings)

    def press(self, key: Key) -> Reaction:
        stake = self._stakes.picked_stake if key.name == "enter" else STAKE_KEYS.get(key.text)
        if key.name in PASS_KEYS:
            return PASS
        if stake is not None and self._choice is not None:
            return Move.choice(self._choice, stake)
        if key.text.lower() in self._keys:
            self._choose(self._keys.index(key.text.lower()))
        elif key.name == "space":
            self._choose(0 if self._choice is None else (self._choice + 1) % len(self.view.candidates))
        elif key.name == "backspace":
            self._choose(None)
        elif key.text and self._choice is None:
            return Hint(self.strings("words.choose_first"))
        self._stakes.step(key.name)
        return None

    def prompt(self) -> Content:
        if self.chosen is None:
            return plain(self.strings("words.ask_choice"), "bold")
        return plain(
            self.strings("words.ask_stake", word=named(self.chosen, self.strings, gaps=False)), "bold"
        )

    def panel(self, width: int) -> list[Content]:
        candidates = self.view.candidates
        if not candidates:
            return []
        columns = -(-len(candidates) // self._lines)
        room = min(width // columns, max(Content(c.text).cell_length for c in candidates) + 14)
        cells = [self._cell(number, room) for number in range(len(candidates))]
        odds = max(c.odds for c in candidates) if self._choice is None else candidates[self._choice].odds
        return [
            *(Content().join(cells[line :: self._lines]) for line in range(self._lines)),
            *self._stakes.rows(width, active=self.begun),
            plain(pays(odds, self._stakes.shown_stake, self.strings), "" if self.begun else "$secondary"),
        ]

    def keys_now(self) -> KeyList:
        if not self.begun:
            return [("tab", "no_idea")]
        picking = ("↑↓", "compare") if self._stakes.picked_stake is None else ("enter", "bet")
        return [("1-9, 0", "stake"), picking, ("back", "take_back")]

    def _choose(self, number: int | None) -> None:
        self._choice, self.chosen = number, None if number is None else self.view.candidates[number].text

    def _cell(self, number: int, room: int) -> Content:
        text, odds = self.view.candidates[number]
        key = self._keys[number].upper() if number < len(self._keys) else " "
        word = plain(f" {text} ", "bold reverse" if number == self._choice else "bold")
        return padded(plain(f" {key} ", "bold $accent") + word, room - 7) + padded(
            plain(factor(odds), "$secondary"), 7
        )
