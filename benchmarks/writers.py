"""Many terminals on one new file: python -m benchmarks.writers [WRITERS]

All start at once, so they also race to make the file. The peer is sqlite-utils as it comes, inserting one row a key.
"""

import multiprocessing
import statistics
import sys
import tempfile
import time
from pathlib import Path

import sqlite_utils

from shannon_lab import Database, Move, free_play, join
from shannon_lab.runtime.entry import Entrant

KEYS = 60
KEY_INTERVAL_S = 0.1


def timed_keys(press):
    waits = []
    for seq in range(KEYS):
        time.sleep(KEY_INTERVAL_S)
        started = time.perf_counter()
        press(seq)
        waits.append(1000 * (time.perf_counter() - started))
    return waits


def product(path, number):
    with Database(path) as db:
        design = free_play(db, passage="ferry", start=0, symbols=KEYS)
        visit = join(db, design, Entrant(f"sim-{number}", simulated=True))
        text = visit.step.state.task.folded.text
        return timed_keys(lambda seq: visit.respond(seq, Move.guess(text[seq]), rt_ms=500))


def peer(path, number):
    table = sqlite_utils.Database(path)["responses"]
    return timed_keys(lambda seq: table.insert({"session": number, "seq": seq}, pk=("session", "seq")))


def writer(write, path, number, start, results):
    start.wait()
    try:
        results.put(write(path, number))
    except Exception as error:
        results.put(repr(error))


def race(label, write, path, writers):
    """Print how it went, and return whether every key was stored without an error."""
    context = multiprocessing.get_context("fork")
    start, results = context.Barrier(writers), context.Queue()
    processes = [
        context.Process(target=writer, args=(write, path, n, start, results)) for n in range(writers)
    ]
    for process in processes:
        process.start()
    outcomes = [results.get() for _ in processes]
    for process in processes:
        process.join()
    errors = [outcome for outcome in outcomes if isinstance(outcome, str)]
    waits = [wait for outcome in outcomes if isinstance(outcome, list) for wait in outcome]
    stored = sqlite_utils.Database(path)["responses"].count
    print(
        f"{label:13} {len(errors)} errors, {stored:,} of {writers * KEYS:,} keys stored; a key takes "
        f"{statistics.median(waits):.1f} ms (median), {statistics.quantiles(waits, n=100)[-1]:.0f} ms (p99), "
        f"{max(waits):.0f} ms (longest)",
        *sorted(set(errors)),
        sep="\n  ",
    )
    return not errors and stored == writers * KEYS


def main(writers=32):
    print(f"{writers} writers, each at {1 / KEY_INTERVAL_S:.0f} keys a second. Target: no error.")
    with tempfile.TemporaryDirectory() as folder:
        sound = race("shannon-lab", product, Path(folder, "lab.db"), writers)
        race("sqlite-utils", peer, Path(folder, "peer.db"), writers)
    sys.exit(not sound)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
