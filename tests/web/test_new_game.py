"""A game that is only added to `GAMES`, with its three strings, plays in both faces."""

import sys

from playwright.sync_api import expect

from shannon_lab.games.once import Once
from shannon_lab.games.registry import GAMES
from shannon_lab.text.strings import catalogue
from tests.support.browsing import begin, status
from tests.support.terminal import ENTER, Terminal

STRINGS = {"game.toy": "A toy", "game.toy_summary": "Made for a test", "game.toy_rules": "Try once."}
WITH_TOY = (
    "from tests.web.test_new_game import *; GAMES['toy'] = Toy(); catalogue('en').update(STRINGS);"
    "import shannon_lab.__main__"
)


class Toy(Once):
    name = "toy"


def test_a_new_game_plays_in_the_page(serve, visit, monkeypatch):
    monkeypatch.setitem(GAMES, "toy", Toy())
    for key, text in STRINGS.items():
        monkeypatch.setitem(catalogue("en"), key, text)
    page = visit(serve(game="toy").url)
    expect(page.locator(".help")).to_contain_text("Type a symbol.")
    begin(page).keyboard.type("q")
    expect(status(page)).to_contain_text("“q”, at the first guess")


def test_a_new_game_is_on_the_home_screen_and_plays_in_the_terminal(tmp_path):
    with Terminal(command=(sys.executable, "-c", WITH_TOY), cwd=tmp_path) as terminal:
        terminal.wait_for("Made for a test")
        for keys, shown in (("\x1b[F" + ENTER, "Try once."), (ENTER, "What comes"), ("e", "1 of 100")):
            terminal.send(keys)
            terminal.wait_for(shown)
