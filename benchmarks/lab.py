"""Merge, backup, withdraw and the monitor: python -m benchmarks.lab [RESPONSES]

The merge's peer is sqlite-utils copying the same rows with `insert_all`, on a twentieth of them; it checks nothing.
The monitor's is a dashboard that reads the whole log again at each refresh. All subjects are simulated.
"""

import asyncio
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sqlite_utils

from shannon_lab import Database, Move, Watcher, analyze, free_play, join
from shannon_lab.runtime.entry import Entrant
from shannon_lab.tui.monitor.app import MonitorApp

SESSIONS = 1000
USUAL_RESPONSES = 200
KEY_INTERVAL_S = 0.02


def seat(db, name, symbols, passage="ferry"):
    design = free_play(db, passage=passage, start=0, symbols=symbols)
    return join(db, design, Entrant(name, simulated=True))


def fill(path, responses_each):
    """Sessions made by the engine, with made-up logs written in bulk: two guesses a symbol on average."""
    with Database(path) as db, db.transaction():
        design = free_play(db, passage="ferry", start=0, symbols=responses_each // 2)
        for number in range(SESSIONS):
            join(db, design, Entrant(f"sim-{number}", simulated=True))
        db.run(
            "WITH RECURSIVE n(seq) AS (SELECT 0 UNION ALL SELECT seq + 1 FROM n WHERE seq + 1 < ?),"
            " made AS (SELECT id, seq, 1 + (id * 7 + seq / 4 * 5) % 3 AS first FROM sessions CROSS JOIN n)"
            " INSERT INTO responses SELECT id, seq, seq / 4 * 2 + (seq % 4 >= first), 'guess', char(97 + seq % 26),"
            " NULL, NULL, 1 + iif(seq % 4 < first, seq % 4, seq % 4 - first), seq % 4 IN (first - 1, 3),"
            " seq % 4 IN (first - 1, 3), NULL, 200 + abs(random() % 30000) / 10.0, 1700000000000 + seq, NULL"
            " FROM made",
            responses_each,
        )
    return path


def report(label, figure, target=""):
    print(f"{label:58} {figure:>22}  {target}", flush=True)


def command(*arguments):
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "shannon_lab", *map(str, arguments)], check=True, capture_output=True
    )
    return time.perf_counter() - started


def merging(folder, big, responses):
    merged = folder / "merged.db"
    for label in (f"merge, {responses:,} new responses", "merge, the same file again"):
        seconds = command("merge", big, "--db", merged)
        report(label, f"{seconds:.1f} s {responses / seconds:9,.0f}/s", "target 10 s for 2,000,000")
    peer = sqlite_utils.Database(folder / "peer.db")
    started = time.perf_counter()
    rows = sqlite_utils.Database(big)["responses"].rows_where(limit=responses // 20)
    peer["responses"].insert_all(rows, pk=("session", "seq"), ignore=True, batch_size=1000)
    seconds = time.perf_counter() - started
    report("peer: sqlite-utils, a twentieth of them", f"{seconds:.1f} s {responses / 20 / seconds:9,.0f}/s")
    report("backup", f"{command('backup', folder / 'backup.db', '--db', merged):.1f} s")
    report("withdraw", f"{command('withdraw', 'sim-7', '--yes', '--db', merged):.1f} s")


def press_keys(path, ready, stop, results):
    """A subject in a process of their own, who times each key from press to commit."""
    waits = []
    with Database(path) as db:
        visit = seat(db, f"sim-live-{time.time_ns()}", 1400)
        game = visit.step.state
        ready.set()
        while not stop.wait(KEY_INTERVAL_S) and not game.done:
            started = time.perf_counter()
            visit.respond(visit.seq, Move.guess(game.task.folded.text[game.position]), rt_ms=500)
            waits.append(1000 * (time.perf_counter() - started))
    results.put(waits)


def while_playing(path, work):
    """What `work` returns, and how long a subject's keys took meanwhile."""
    context = multiprocessing.get_context("spawn")
    ready, stop, results = context.Event(), context.Event(), context.Queue()
    subject = context.Process(target=press_keys, args=(path, ready, stop, results))
    subject.start()
    ready.wait()
    try:
        done = work(path)
    finally:
        stop.set()
        waits = results.get()
        subject.join()
    return done, f"{statistics.median(waits):.1f}, {max(waits):.0f} ms"


def watch(path, seconds=7):
    """Milliseconds from the start of each read to the end of its repaint, with no pause between them."""

    async def run():
        with Database(path) as db:
            app, times = MonitorApp(Watcher(db), every_s=3600), []
            started = time.perf_counter()
            async with app.run_test() as pilot:
                while app.overview is None:
                    await pilot.pause(0.02)
                times.append(1000 * (time.perf_counter() - started))
                while sum(times[1:]) < 1000 * seconds:
                    started, painted = time.perf_counter(), asyncio.Event()
                    await app.catch_up()
                    app.call_after_refresh(painted.set)
                    await painted.wait()
                    times.append(1000 * (time.perf_counter() - started))
            return times

    return asyncio.run(run())


def read_everything(path):
    with Database(path) as db:
        started = time.perf_counter()
        analyze(db, models=[], quick=True)
        return 1000 * (time.perf_counter() - started)


def monitoring(path, responses):
    print(f"\nThe monitor at {SESSIONS:,} sessions and {responses:,} responses, while a subject plays")
    report("key with no monitor: median, longest", while_playing(path, lambda _: time.sleep(1.5))[1])
    (first, *later), keys = while_playing(path, watch)
    report("first screen", f"{first:.0f} ms")
    report(
        "refresh: median, longest", f"{statistics.median(later):.0f}, {max(later):.0f} ms", "target 200 ms"
    )
    report("key with the monitor: median, longest", keys, "target 50 ms more")
    refresh, keys = while_playing(path, read_everything)
    report("peer: refresh by reading everything", f"{refresh:.0f} ms")
    report("peer: key meanwhile: median, longest", keys)


def main(responses=2_000_000):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        big = fill(folder / "big.db", responses // SESSIONS)
        merging(folder, big, responses)
        monitoring(fill(folder / "usual.db", USUAL_RESPONSES), SESSIONS * USUAL_RESPONSES)
        monitoring(big, responses)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
