"""Cloze: a word is typed, and Enter sends it."""

import unicodedata

from textual.content import Content

from shannon_lab.games.cloze import LONGEST_ANSWER, is_answer
from shannon_lab.games.moves import Move
from shannon_lab.tui.game.controls.base import Controls, Hint, KeyList, Reaction
from shannon_lab.tui.game.keys import Key
from shannon_lab.tui.pieces import LABEL_WIDTH, label, plain


class Word(Controls):
    rows = 2
    help_keys = (("enter", "word"), ("back", "erase"))

    def press(self, key: Key) -> Reaction:
        typed = self.chosen or ""
        if key.name == "enter":
            return Move.word(typed) if is_answer(typed) else Hint(self.strings("words.type_first"))
        typed = typed[:-1] if key.name == "backspace" else unicodedata.normalize("NFC", typed + key.text)
        self.chosen = typed.lstrip()[:LONGEST_ANSWER] or None
        return None

    def prompt(self) -> Content:
        return plain(self.strings("words.ask_blank" if self.view.after else "words.ask_next"), "bold")

    def panel(self, width: int) -> list[Content]:
        typed = (self.chosen or "")[-(width - LABEL_WIDTH) // 2 :]
        return [label(self.strings("words.your_word")) + plain(f"{typed}▏", "bold $accent")]

    def keys_now(self) -> KeyList:
        return [("enter", "answer"), *[("back", "take_back")] * self.begun]
