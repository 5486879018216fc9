"""First frame and key-to-repaint times of `play`, through a real pseudo-terminal, commits included.

python -m benchmarks.terminal
"""

import os
import select
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

import shannon_lab as lab
from tests.support.terminal import ENTER, Terminal

SYMBOLS = 110
PAUSE_S = 0.02
FIRST_FRAME_TARGET_S, REPAINT_TARGET_MS = 0.7, 16


def first_frame_s(arguments, expected):
    """In a new workspace, so making the database is included."""
    with tempfile.TemporaryDirectory() as folder:
        started, received = time.perf_counter(), b""
        with Terminal(*arguments, cwd=folder) as terminal:
            while expected.encode() not in received:
                received += os.read(terminal.fd, 1 << 16)
            return time.perf_counter() - started


def repaint_ms(terminal, key):
    """From writing the key to the last byte that it causes."""
    started = time.perf_counter()
    terminal.send(key)
    select.select([terminal.fd], [], [], 5)
    finished = time.perf_counter()
    while select.select([terminal.fd], [], [], PAUSE_S)[0]:
        os.read(terminal.fd, 1 << 16)
        finished = time.perf_counter()
    return (finished - started) * 1000


def keys_for(game, text):
    # A miss before each symbol also keeps double letters apart, which are held back to tell them from a held key.
    for symbol in text:
        miss = "z" if symbol != "z" else "q"
        yield from {"guess": miss + symbol, "gamble": f"{miss}1{symbol}7", "spread": f"{symbol}6{ENTER}"}[
            game
        ]


def repaint_times_ms(game, passage, start):
    with lab.Database.or_empty("no such file") as db:
        text = lab.find_passage(db, passage).folded(lab.alphabet_for("en")).text[start : start + SYMBOLS]
    options = ("--game", game, "--passage", passage, "--start", start, "--symbols", SYMBOLS + 1)
    with tempfile.TemporaryDirectory() as folder, Terminal("play", *options, cwd=folder) as terminal:
        terminal.wait_for("Press Enter")
        terminal.send(ENTER)
        terminal.wait_for("What comes")
        time.sleep(0.2)
        terminal.read()
        times = [repaint_ms(terminal, key) for key in keys_for(game, text)]
        with lab.Database(Path(folder) / "sessions/lab.db") as db:
            assert db.value("SELECT count(*) FROM responses WHERE settled") == SYMBOLS
    return times


def word_repaint_times_ms(game, passage, start):
    options = ("--game", game, "--passage", passage, "--start", start, "--words", 60)
    with tempfile.TemporaryDirectory() as folder, Terminal("play", *options, cwd=folder) as terminal:
        terminal.wait_for("Press Enter")
        terminal.send(ENTER)
        terminal.wait_for({"cloze": "next word", "spot": "Which is real"}[game])
        time.sleep(0.3)
        terminal.read()
        return [repaint_ms(terminal, key) for key in {"cloze": f"then{ENTER}", "spot": "a3"}[game] * 50]


def main():
    novel = Path(os.environ["SHANNON_LAB_DATA"]).resolve() / "texts/austen-gutenberg.txt"
    print(f"First frame, median of 5 (target {FIRST_FRAME_TARGET_S} s)")
    for name, arguments, expected in (
        ("home screen", (), "Past results"),
        ("play", ("play",), "Press Enter"),
        ("play on a novel", ("play", "--passage", novel, "--start", 650_000), "Press Enter"),
    ):
        print(f"  {name:28}{statistics.median(first_frame_s(arguments, expected) for _ in range(5)):6.2f} s")
    print(f"Key to repaint (target: p99 {REPAINT_TARGET_MS} ms)")
    for game, lead_in, passage, start in (
        ("guess", "a paragraph", "ferry", 400),
        ("guess", "a novel", novel, 650_000),
        ("gamble", "a novel", novel, 650_000),
        ("spread", "a novel", novel, 650_000),
        ("cloze", "a novel", novel, 110_000),
        ("spot", "a novel", novel, 110_000),
    ):
        times = (word_repaint_times_ms if game in ("cloze", "spot") else repaint_times_ms)(
            game, passage, start
        )
        median, p99 = np.percentile(times, (50, 99))
        print(
            f"  {f'{game}, after {lead_in}':28}median {median:5.1f} ms   p99 {p99:5.1f} ms   ({len(times)} keys)"
        )


if __name__ == "__main__":
    main()
