"""`analyze`, by the number of responses: python -m benchmarks.estimates [RESPONSES] [GAME]

The large logs are simulated. No other tool gives these estimates, so the peer is the usual script: read the rows
with sqlite-utils, and count the guesses for Shannon's formula alone.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from shannon_lab import Database, Trial, import_log
from shannon_lab.simulation.trials import play_trial
from shannon_lab.store.sessions import Origin, create_session
from shannon_lab.store.studies import save_study
from shannon_lab.store.subjects import Subject, save_subject

BATCH = Trial(subjects=100, passages=10, passages_each=4, symbols=100, impatient=0.3, copyists=1)
PEER = "import sys; from benchmarks.estimates import peer; peer(sys.argv[1])"


def peer(path):
    import sqlite_utils

    counts = Counter(row["guesses"] for row in sqlite_utils.Database(path)["responses"].rows if row["hit"])
    print(-sum(n / counts.total() * math.log2(n / counts.total()) for n in counts.values()))


def grow(path, responses, game):
    """Add simulated subjects, each batch on passages of its own, until the file has so many responses."""
    with Database(path) as db, db.transaction():
        study, stored = save_study(db, "benchmark"), db.value("SELECT count(*) FROM responses")
        while stored < responses:
            batch = play_trial(replace(BATCH, game=game), np.random.default_rng(stored)).condition
            ids, log = [], batch.responses[: responses - stored]
            for record in batch.sessions:
                subject = Subject(f"{stored}-{record.subject.uuid}", f"{record.subject.name}-{stored}", True)
                save_subject(db, subject)
                key = f"{stored}-{record.uuid}"
                ids.append(create_session(db, key, subject, study, record.task, origin=Origin.PROGRAM).id)
            kind = "probability" if game == "gamble" else "guess"
            db.run_many(
                "INSERT INTO responses (session, seq, position, kind, symbol, amount, guesses, hit, settled,"
                " probability, payoff, rt_ms) VALUES (?,?,?,?,?,?,?,?,?,?,?,?)",
                (
                    (ids[session], seq, position, kind, chr(symbol) if symbol else None, *rest)
                    for seq, (session, position, symbol, *rest, _) in enumerate(log.tolist())
                ),
            )
            stored += len(log)


def measure(label, target, path, *arguments):
    """Time a command from a cold cache of predictions, while a subject writes to the file ten times a second."""
    with tempfile.TemporaryDirectory() as cache, Database(path) as db:
        started, waits = time.perf_counter(), []
        command, environment = (
            [sys.executable, *map(str, arguments)],
            os.environ | {"SHANNON_LAB_CACHE": cache},
        )
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            pressed = time.perf_counter()
            with db.transaction():
                save_study(db, f"written at {pressed}")
            waits.append(time.perf_counter() - pressed)
            time.sleep(0.1)
    seconds = time.perf_counter() - started
    if ended[1]:
        sys.exit(f"{label} failed.")
    megabytes = ended[2].ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"{label:36} {seconds:5.1f} s {megabytes:6,.0f} MB  longest wait {max(waits):.2f} s  {target}",
        flush=True,
    )


def main(responses=2_000_000, game="guess"):
    analyze = ("-m", "shannon_lab", "analyze", "--db")
    with tempfile.TemporaryDirectory() as folder:
        if data := os.environ.get("SHANNON_LAB_DATA"):
            path, people = Path(folder, "ukrainian.db"), Path(data, "people")
            with Database(path) as db:
                import_log(
                    db, people / "ukrainian-guesses.csv", people / "ukrainian-passages.csv", language="uk"
                )
            measure("Ukrainian log, all estimates", "(target 5 s)", path, *analyze, path)
        path = Path(folder, "large.db")
        for size in (int(responses) // 4, int(responses)):
            grow(path, size, game)
            full = size == 2_000_000
            measure(f"{size:,}, all estimates", "(target 20 s, 1,500 MB, 0.5 s)" * full, path, *analyze, path)
            measure(f"{size:,}, --quick", "(target 5 s)" * full, path, *analyze, path, "--quick")
        measure(f"{size:,}, peer: classic_upper alone", "", path, "-c", PEER, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
