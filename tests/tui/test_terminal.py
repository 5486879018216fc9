"""The real program on a real pseudo-terminal."""

import resource
import sqlite3
import sys
import time
from contextlib import closing

import pytest

from tests.support.terminal import ENTER, ESCAPE, F1, Terminal

TEXT = "Hello, all you people. We shall tell a tale, and tell it well."


@pytest.fixture
def start(tmp_path):
    def opened(*options, text=TEXT, game="guess", at=0, **settings):
        (tmp_path / "text.txt").write_text(text, "utf-8")
        arguments = ("play", "--game", game, "--passage", "text.txt", "--start", at, *options)
        terminal = Terminal(*arguments, cwd=tmp_path, **settings)
        terminal.wait_for("Press Enter")
        return terminal

    return opened


@pytest.fixture
def stored(tmp_path):
    def query(columns="symbol", table="responses"):
        with closing(sqlite3.connect(tmp_path / "sessions/lab.db", timeout=30)) as connection:
            return [
                row if len(row) > 1 else row[0]
                for row in connection.execute(f"SELECT {columns} FROM {table}")
            ]

    return query


def begin(terminal):
    terminal.send(ENTER)
    terminal.wait_for("What comes")


def test_killed_after_the_seventh_guess_it_resumes_with_the_misses_shown(start, stored, cli):
    with start("--symbols", 5) as terminal:
        begin(terminal)
        terminal.send("thaexyz")
        terminal.wait_for("Missed      x y z")
        terminal.kill()
    assert stored() == list("thaexyz")
    with start("--symbols", 5) as terminal:
        begin(terminal)
        terminal.wait_for("Missed      x y z")
        assert "2 of 5" in terminal.text
        terminal.send("llo")
        terminal.wait_for("Shannon 1951")
        assert "You needed at most" in terminal.text
        time.sleep(0.6)
        terminal.send(ENTER)
        terminal.wait_for("Every response is in sessions/lab.db")
        assert terminal.process.wait() == 0
    assert stored("guesses", "responses WHERE hit") == [2, 2, 4, 1, 1]
    assert cli.json("analyze", "--model", "none")["conditions"][0]["symbols"] == 5


def test_only_keys_that_are_meant_count(start, stored):
    with start() as terminal:
        terminal.send("typed too early")
        begin(terminal)
        terminal.send("h" * 30)  # Held down.
        terminal.wait_for("1 of 59")
        terminal.send("\x1b[200~ello all you people\x1b[201~")
        terminal.wait_for("Pasted text does not count")
        terminal.send("7")
        terminal.wait_for("“7” is not one of the symbols")
        terminal.send("\x1b[1;2Cxzx")  # Shift with an arrow (alone it sends nothing), and a repeated miss.
        terminal.wait_for("You have tried “x” already")
        terminal.send("Ell")
        terminal.wait_for("4 of 59")
        terminal.send(F1)
        terminal.wait_for("How often each symbol occurs")
        terminal.send("th")
        terminal.wait_for("through")
        terminal.send(ESCAPE)
        terminal.wait_until(lambda: "Dictionary" not in terminal.text)
        terminal.send(ESCAPE)
        terminal.wait_for("The same command carries on")
    assert stored() == list("hxzell")
    assert all(0 <= rt_ms < 60_000 for rt_ms in stored("rt_ms"))
    events = stored("kind, detail, seq", "events")
    assert (events[0], events[-1]) == (("aid", "letters", 6), ("aid", "dictionary th", 6))


@pytest.mark.parametrize(
    ("language", "text", "typed"),
    [("de", "Äße über", "a\u0308ßEx"), ("ru", "Йод", "и\u0306оДя")],
)
def test_accents_count_in_one_code_point_or_two(start, stored, language, text, typed):
    with start("--language", language, text=text + " " + text) as terminal:
        begin(terminal)
        terminal.send(typed)
        terminal.wait_for("Missed")
    assert stored("symbol, hit") == [*((symbol, 1) for symbol in text[:3].lower()), (typed[-1], 0)]


def test_escape_in_the_kitty_protocol_stops_the_game(start, stored):
    with start(game="gamble") as terminal:
        terminal.send(ENTER + ENTER + "h")
        terminal.wait_for("How sure are you of “h”")
        terminal.send("\x1b[27u")
        terminal.wait_for("The same command carries on")
    assert stored() == []


def test_a_word_from_an_input_method_costs_nothing(start, stored):
    with start("--language", "zh", text="我们明天去学校") as terminal:
        begin(terminal)
        terminal.send("我们明天")
        terminal.wait_for("is not one symbol")
        terminal.send("我")
        terminal.wait_for("1 of 7")
    assert stored() == ["我"]


def test_telex_gives_one_symbol(start, stored):
    with start("--language", "vi", text="Hôm nay tôi", at=1) as terminal:
        begin(terminal)
        for keys in ("o", "\x7fô"):
            terminal.send(keys)
            terminal.wait_for(f"“{keys[-1]}”: type the rest")
        terminal.send(ENTER)
        terminal.wait_for("1 of")
    assert stored("symbol, hit") == [("ô", 1)]


def test_a_double_enter_makes_one_move(start, stored):
    with start(game="spread") as terminal:
        terminal.send(ENTER + ENTER + "h5" + ENTER + ENTER + "e")
        terminal.wait_for("How sure are you of “e”")
    assert stored("shares") == ['{"h": 0.5}']


def test_playing_again_goes_on_to_unseen_text(tmp_path, stored):
    with Terminal("play", "--game", "once", "--symbols", 1, cwd=tmp_path) as terminal:
        for _ in range(2):
            terminal.wait_for("Press Enter")
            begin(terminal)
            terminal.send("e")
            terminal.wait_for("F5 play again")
            terminal.send("\x1b[15~")
        terminal.wait_for("Press Enter")
    first, second = stored("position")
    assert first < second


def test_a_clock_set_back_changes_no_response_time(start, stored):
    backwards = (
        "import itertools, time; ticks = itertools.count(2 * 10**9, -3600);"
        "time.time = lambda: next(ticks); time.time_ns = lambda: next(ticks) * 10**9;"
        "from shannon_lab.cli.main import main; main()"
    )
    with start(command=[sys.executable, "-c", backwards]) as terminal:
        begin(terminal)
        terminal.send("h")
        terminal.wait_for("1 of 59")
        time.sleep(0.3)
        terminal.send("e")
        terminal.wait_for("2 of 59")
    (_, first_at), (rt_ms, second_at) = stored("rt_ms, at_ms")
    assert second_at < first_at
    assert 300 <= rt_ms < 60_000


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_failed_last_write_shows_no_result_and_play_goes_on(start, stored):
    with start("--symbols", 1) as terminal:
        begin(terminal)
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        terminal.send("h")
        terminal.wait_for("NOT saved")
        assert "0 of 1" in terminal.text
        assert stored() == []
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        terminal.send("h")
        terminal.wait_for("How hard each symbol was")
    assert stored() == ["h"]


def test_a_result_is_not_shown_before_its_commit(start, stored, tmp_path):
    with (
        start() as terminal,
        closing(sqlite3.connect(tmp_path / "sessions/lab.db", isolation_level=None)) as other,
    ):
        begin(terminal)
        other.execute("BEGIN EXCLUSIVE")
        terminal.send("h")
        terminal.wait_for("Saving…")
        assert "0 of 59" in terminal.text
        terminal.send("q")  # Impatience, which must not count against the next symbol.
        time.sleep(0.5)
        other.execute("COMMIT")
        terminal.wait_for("1 of 59")
    assert stored() == ["h"]


def test_markup_and_colour_codes_are_shown_as_text(start):
    odd = "So [sic] and [/ and <b> and [red]x[/red] and \x1b[31m then more words follow here"
    with start(text=odd, at=45) as terminal:
        begin(terminal)
        terminal.wait_for("So [sic] and [/ and <b> and [red]x[/red] and ␛[31m")


def test_without_a_terminal_play_says_so(cli, tmp_path):
    assert "needs a terminal" in cli.refusal("play")
    assert not list(tmp_path.iterdir())
