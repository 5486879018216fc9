"""The screen of instructions, and the keys that apply at each moment."""

from textual.content import Content

from shannon_lab.games.commentary import instructions
from shannon_lab.games.view import GameView
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.entry import Entry, may_give_up
from shannon_lab.tui.pieces import key_name, padded, plain

_KEYS = {
    "guess": (("symbol", "guess"), ("tab", "give_up")),
    "once": (("symbol", "guess"),),
    "gamble": (("symbol", "name"), ("1-9, 0", "stake"), ("=", "exact"), ("tab", "even")),
    "spread": (("symbol", "name"), ("1-9, 0", "share"), ("=", "exact"), ("enter", "bet")),
}


def instruction_text(view: GameView, strings: Strings) -> Content:
    keys = [*_KEYS[view.rules.game.name], *([("F1", "aids")] if view.aids else [])]
    table = Content("\n").join(
        "  "
        + padded(plain(key_name(key, strings), "bold $accent"), 12)
        + plain(strings(f"terminal.help_{action}"))
        for key, action in keys
    )
    prompt = "terminal.press_enter_again" if view.played or view.misses else "terminal.press_enter"
    return Content("\n\n").join(
        [
            *map(plain, instructions(view, strings)),
            table,
            plain(strings("game.saved"), "$secondary") + "\n" + plain(strings(prompt), "bold $primary"),
        ]
    )


def keys_now(view: GameView, entry: Entry) -> list[tuple[str, str]]:
    game = view.rules.game
    if entry.exact is not None:
        return [("enter", "stake" if game.controls == "wager" else "share"), ("back", "take_back")]
    if entry.chosen:
        return [
            ("1-9, 0", "stake" if game.controls == "wager" else "share"),
            ("=", "exact"),
            ("back", "take_back"),
        ]
    if entry.shares:
        return [("enter", "bet"), ("↑↓", "nudge"), ("back", "take_back"), ("escape", "stop")]
    own = {"gamble": [("tab", "even")], "spread": [("enter", "even")]}.get(game.name, [])
    own = [("tab", "give_up")] if may_give_up(view) else own
    aids = [("F1", "aids")] if view.aids else []
    return [*own, *aids, ("F3", "rules"), ("scroll", "scroll"), ("escape", "stop")]
