"""The same keys give the same log in a real terminal and in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browsing import begin
from tests.support.serving import START, TEXT
from tests.support.terminal import BACKSPACE, ENTER, Terminal

UP, DOWN, RIGHT = "\x1b[A", "\x1b[B", "\x1b[C"
NAMES = {ENTER: "Enter", RIGHT: "ArrowRight", BACKSPACE: "Backspace", UP: "ArrowUp", DOWN: "ArrowDown"}
LOG = (
    "SELECT seq, position, kind, symbol, amount, shares, guesses, hit, settled, probability"
    " FROM responses JOIN sessions ON id = session WHERE origin = '{}' ORDER BY seq"
)
SIGNS = {"⏎": ENTER, "→": RIGHT, "⌫": BACKSPACE, "↑": UP, "↓": DOWN}
# Each plays "quiet ", with slips of every kind on the way. Beside it stands the number of rows that it makes.
PLAYS = {
    "guess": ("→e7E?⏎Q" + "abc→def→" + "⌫ i" + "ett ", 15),
    "once": ("7Q⏎x⌫?i→ t ", 6),
    "gamble": ("5e⌫5e3eQUx⌫⏎↑↓↓⏎" + "i=2.25⏎" + "a.7,5⏎→" + "t=100⏎⌫x⌫⌫⌫5" + " =1x2.5→", 8),
    "spread": ("⏎" + "5u7e9↓⏎" + "i⏎5↑↑a↑⌫⏎" + "e=0⏎.05⏎⌫⌫⌫3.35⏎⏎" + "t1a2⌫⌫↑T0t⏎" + "↓ 4↓?⏎", 6),
}


@pytest.mark.parametrize("game", PLAYS)
def test_the_same_keys_give_the_same_log(serve, visit, tmp_path, game):
    play_in_both(serve, visit, tmp_path, *PLAYS[game], game=game, start=START, symbols=6)


def test_a_key_that_may_begin_a_longer_symbol_waits_for_the_next(serve, visit, tmp_path):
    options = {"game": "guess", "start": 0, "symbols": 6, "alphabet": "symbols:a,c,ch,d,dd,h,ọ,ọ̀"}
    log = play_in_both(serve, visit, tmp_path, "c⏎hCHdac⌫add" + "ọ\u0300ọ⏎c⏎", 10, "chaddọ̀ọc a", **options)
    assert [row[3] for row in log] == ["c", "h", "ch", "d", "a", "a", "dd", "ọ̀", "ọ", "c"]


def play_in_both(serve, visit, tmp_path, written, rows, text=TEXT, **options):
    site = serve(text=text, **options)
    keys = [SIGNS.get(sign, sign) for sign in written]
    page = visit(site.url)
    begin(page).wait_for_timeout(
        400
    )  # Or an Enter would be the second half of the one that started the game.
    for key in keys:
        page.keyboard.press(NAMES[key]) if key in NAMES else page.keyboard.type(key)
    expect(page.locator(".headline")).to_be_visible()
    in_browser = site.rows(LOG.format("browser"))
    assert len(in_browser) == rows

    (tmp_path / "text.txt").write_text(text, "utf-8")
    flags = [f"--{name}={value}" for name, value in options.items()]
    with Terminal("play", "--passage", "text.txt", "--db", site.path, *flags, cwd=tmp_path) as terminal:
        terminal.wait_for("Press Enter")
        terminal.send(ENTER)
        terminal.wait_for("What comes")
        terminal.send("".join(keys))
        terminal.wait_until(lambda: len(site.rows(LOG.format("terminal"))) >= rows)
    assert site.rows(LOG.format("terminal")) == in_browser
    return in_browser
