"""The screens, driven in this process."""

import asyncio
import time
from contextlib import asynccontextmanager
from functools import partial

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual import events

import shannon_lab as lab
from shannon_lab.tui import flows
from shannon_lab.tui.app import LabApp
from shannon_lab.tui.double_press import DOUBLE_PRESS_S
from shannon_lab.tui.flows import run_home, run_kiosk, run_visit
from shannon_lab.tui.game.keys import Key, KeyStream
from shannon_lab.tui.game.line_breaks import reflowed, wrapped
from tests.support.studies import BLOCK, hit, study, to_game

TEXT = lab.Passage("[b]tale[/", "Hello, all you people. We shall tell a tale, and tell it well.")
NAMED = {
    " ": "space",
    "\n": "enter",
    "\t": "tab",
    "\b": "backspace",
    "\x1b": "escape",
    "↑": "up",
    "↓": "down",
}


class Driver:
    def __init__(self, app):
        self.app = app

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"Timed out. The screen:\n{self.text}"
            await asyncio.sleep(0.01)

    async def do(self, keys, then):
        if keys and keys[0] in ("\n", "\x1b"):
            await asyncio.sleep(DOUBLE_PRESS_S)
        for key in keys:
            self.app.post_message(
                events.Key(NAMED.get(key, key), key if len(key) == 1 and key not in "↑↓" else None)
            )
        await self.until(lambda: then in self.text)

    async def move_focus(self, key):
        before = self.app.focused
        await self.do([key], "")
        await self.until(lambda: self.app.focused is not before)


@asynccontextmanager
async def running(flow):
    app = LabApp(flow)
    async with app.run_test(size=(80, 24)):
        yield Driver(app)


@asynccontextmanager
async def playing(db, game, passage=TEXT, start=0, **options):
    visit = lab.join(db, lab.free_play(db, game=game, passage=passage, start=start, **options), "ada")
    async with running(partial(run_visit, visit=visit)) as screen:
        await screen.do("", "Press Enter to start")
        await screen.do("\n", "?")
        await screen.until(lambda: screen.text.count("?") == 2)
        yield screen


def log(db):
    return db.run("SELECT kind, symbol, amount, shares FROM responses")


async def test_gambling(db):
    async with playing(db, "gamble", symbols=3) as screen:
        await screen.do("5", "Choose a symbol first")
        await screen.do("x", "How sure are you of “x”?")
        assert "50%  If right: +14 points, capital ×14" in screen.text
        await screen.do("\ba3", "You have 70% of your capital left")
        await screen.do("zz\b\bh0", "✓ It was “h”. 99% of what was left is 69%: capital ×19, +18 points.")
        await screen.do("e=150\n", "Give a percentage")
        await screen.do("\b\b2.5", "×3.4")
        await screen.do("\n\t", "Cover and King")
        assert "Capital: 63 coins" in screen.text
    assert log(db) == [
        ("wager", "a", 0.3, None),
        ("wager", "h", 0.99, None),
        ("wager", "e", 0.125, None),
        ("pass", None, None, None),
    ]


async def test_a_run_of_wagers_stops_at_a_miss_and_a_late_hit_is_a_hit(db):
    async with playing(db, "gamble") as screen:
        await screen.do("help me", "each symbol of “help␣me”")
        await screen.do("9", "Not “p”")
        await screen.do("a9l1", "✓ It was “l”")
        assert "−10 points: behind  ▼ −76" in screen.text
    assert [symbol for _, symbol, *_ in log(db)] == list("helpal")


async def test_spreading(db):
    async with playing(db, "spread") as screen:
        await screen.do("h7a9", "Only 30% was left")
        await screen.do("\b 1↑↑↓", "Not yet given: 19%")
        assert "70% █" in screen.text
        await screen.do("\n", "Your 70% is 69% with the reserve")
    assert log(db) == [("spread", None, None, '{" ": 0.11, "h": 0.7}')]


async def test_one_guess_in_reverse_ends_with_the_reduced_text(db):
    async with playing(db, "once", start=2, symbols=4, reverse=True) as screen:
        assert "?all you people. We shall" in screen.text
        await screen.do(" xl", "?lo all you")
        await screen.do("a", "reduced text")
        assert "l-o-" in screen.text


async def test_giving_up_is_offered_after_five_misses(db):
    async with playing(db, "guess") as screen:
        await screen.do("abcd\tf", "Tab give up")
        await screen.do("\t", "It was “h”")
    assert [kind for kind, *_ in log(db)] == ["guess"] * 5 + ["pass"]


async def test_the_model_is_shown_after_each_symbol_when_asked(db):
    async with playing(db, "once", feedback="words") as screen:
        assert "The model" not in screen.text
        await screen.do("h", "The model gave it")


async def test_a_long_lead_in_scrolls_back_to_its_start(db):
    book = lab.Passage(
        "book", "The very beginning.\n\n" + "And so it went on and on. " * 200 + "The end is near."
    )
    async with playing(db, "guess", book, start=5020) as screen:
        assert "earlier text" in screen.text
        await screen.do(["pageup"] * 12, "The very beginning.")
        await screen.do("z", "Missed")
        assert "The very beginning." not in screen.text


async def test_the_home_screen_plays_resumes_and_shows_past_results(db):
    done = lab.join(db, lab.free_play(db, game="once", passage=TEXT, start=0, symbols=1), "guest")
    done.respond(0, lab.Move.guess("h"))
    async with running(partial(run_home, db=db, subject="guest")) as screen:
        await screen.do("", "One guess · [b]tale[/")
        await screen.do("↓\n", "You have one guess")
        await screen.do("\nq", "1 of 100")
        await screen.do("\x1b", "One guess · ferry")
        await screen.move_focus("shift+tab")
        await screen.move_focus("shift+tab")
        await screen.do("\n", "Press Enter to carry on")
        await screen.do("\x1b", "One guess · ferry")
        await screen.move_focus("shift+tab")
        await screen.do("\n", "Guessing blindly")
        await screen.do(["f2"], "")
        await screen.until(lambda: screen.app.theme == "textual-light")


STUDY = """
name = "kiosk"
show_results = true
[consent]
text = "May we record [b]your[/ keys?"
[instructions]
keyboard_check = false
lessons = false
[[blocks]]
game = "once"
passages = ["ferry"]
symbols = 2
[[questions]]
key = "hand"
prompt = "Which hand?"
choices = ["Left", "Right"]
[online]
completion_code = "DONE-42"
"""


async def test_a_kiosk_takes_one_subject_after_another_and_forgets_each(db, tmp_path, monkeypatch):
    monkeypatch.setattr(flows, "KIOSK_PATIENCE_S", 1.0)
    (tmp_path / "study.toml").write_text(STUDY)
    design = lab.load_study(db, tmp_path / "study.toml")
    async with running(partial(run_kiosk, db=db, design=design, pilot=False)) as screen:

        async def press_first_button(then):
            await screen.until(lambda: screen.app.screen.query("Button"))
            if screen.app.focused is None:
                await screen.move_focus("tab")
            await screen.do("\n", then)

        await screen.do("", "Your name or code")
        await screen.do("eve\n", "May we record [b]your[/ keys?")
        await screen.do("\n", "I agree")  # A stray Enter is no consent.
        await screen.move_focus("tab")
        await screen.move_focus("tab")
        await screen.do("\n", "Close")
        await screen.do("", "Your name or code")
        assert db.value("SELECT count(*) FROM subjects") == 0

        await screen.do("ada\n", "May we record")
        await press_first_button("Nobody gets them all right")
        await press_first_button("Press Enter to start")
        await screen.do("\nq\x1b", "Stop here?")
        await press_first_button("1 of 2")
        await screen.do("z", "Had you read")  # The result before it goes by itself.
        await press_first_button("( ) Left")
        await screen.do("↓\n", "(●) Right")
        await screen.until(lambda: screen.app.focused.name)
        await screen.do("\n", "Your completion code: DONE-42")
        await screen.do("", "Your name or code")
        await screen.do("ada\n", "May we record")
    assert db.run("SELECT name FROM subjects") == [("ada",)]
    assert db.value("SELECT count(*) FROM answers WHERE answers ->> 'hand' = 'Right'") == 1


async def test_a_held_key_is_dropped_and_a_slow_double_is_kept():
    stream = KeyStream(lab.alphabet_for("en"), lambda _: None)
    held = [0, 0.5, 0.533, 0.566, 0.6]
    for text, at in [*(("l", t) for t in held), ("o", 1), ("o", 1.15), ("o", 1.4), ("k", 1.5)]:
        stream.put(Key(text, text, at))
    meant = aiter(stream)
    assert [(await anext(meant)).text for _ in range(5)] == list("loook")


@given(st.text("ab 天,", max_size=80), st.integers(4, 20))
def test_wrapping_loses_nothing_and_fits(text, width):
    lines = wrapped(text, width)
    assert "".join(lines) == text
    assert all(cell_len(line.rstrip()) <= width for line in lines)


def test_typeset_lines_are_joined_and_verse_is_not():
    prose = "word " * 13 + "end"
    assert reflowed(f"{prose}\nmore\n\n\n\nA short\nverse") == f"{prose} more\n\nA short\nverse"


async def test_a_time_limit_shows_its_clock_and_says_when_it_has_run_out(db):
    visit = lab.join(db, study(db, BLOCK, "limits.minutes = 1"))
    to_game(visit)
    hit(visit, rt_ms=59_800)
    async with running(partial(run_visit, visit=visit)) as screen:
        await screen.do("", "0:01 left")
        await screen.do("\n", "Time is up")
