"""The server under load, on loopback: python -m benchmarks.web [speed] [crowds] [peer] [kills] [--otree PROGRAM]

The peer is oTree, if `--otree` names its program. It needs an environment of its own:
python -m venv ../otree && ../otree/bin/pip install otree && pip install 'websockets<16'
"""

import argparse
import asyncio
import contextlib
import gc
import random
import resource
import sqlite3
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import uvloop

from benchmarks.web_subjects import Otree, Ours, OurSubject

EAGER, CROWD, HALL, KILLS = 64, 1000, 5000, 20


async def flat_out(subjects, seconds):
    """Guesses a second, with each subject guessing again as soon as it is answered."""

    async def play(subject):
        made = 0
        while time.perf_counter() - started < seconds:
            await subject.guess()
            made += 1
        return made

    started = time.perf_counter()
    made = sum(await asyncio.gather(*map(play, subjects)))
    return made / (time.perf_counter() - started)


async def paced(subjects, seconds):
    """The wait for each reply in ms. A subject guesses a second after its last guess, or on the reply if later."""

    async def play(subject):
        due = started + random.random()
        while due < started + seconds:
            await asyncio.sleep(due - time.perf_counter())
            await subject.guess()
            waits.append(1000 * (time.perf_counter() - due))
            due = max(due + 1, time.perf_counter())

    started, waits = time.perf_counter(), []
    await asyncio.gather(*map(play, subjects))
    return waits


def print_waits(label, waits, server):
    median, p99 = np.percentile(waits, (50, 99))
    print(
        f"{label}: {len(waits):,} guesses, p50 {median:,.1f} ms, p99 {p99:,.1f} ms, {server.megabytes():.0f} MB"
    )


async def watch_projector(server):
    with contextlib.closing(sqlite3.connect(server.database)) as db:
        [(secret,)] = db.execute("SELECT secret FROM rounds")
    teacher = await OurSubject(server.port).connect()
    while True:
        await teacher.post(f"standings?key={secret}", {})
        await asyncio.sleep(2)


async def speed(server):
    started = time.perf_counter()
    subjects = await server.subjects(CROWD)
    print(f"{server.name}: {CROWD:,} subjects joined in {time.perf_counter() - started:.1f} s")
    gc.disable()  # The client's own pauses are not the server's.
    print_waits(f"{server.name}: {CROWD:,} subjects, a guess a second each", await paced(subjects, 8), server)
    print(f"{server.name}: {EAGER} subjects flat out: {await flat_out(subjects[:EAGER], 4):,.0f} guesses/s")
    if isinstance(server, Ours):
        projector = asyncio.create_task(watch_projector(server))
        # The worker holds its model for 20 s, and the memory is read as each stretch ends.
        for stretch in ("its first 15 s", "the next 15 s"):
            print_waits(
                f"{server.name}: with the projector open, {stretch}", await paced(subjects, 15), server
            )
        if projector.done():
            projector.result()
        projector.cancel()
    gc.enable()
    for subject in subjects:
        subject.leave()


async def crowd(count, server):
    subjects = await server.subjects(count)
    gc.disable()
    print_waits(f"{server.name}: {count:,} subjects, one a second each", await paced(subjects, 15), server)
    gc.enable()
    for subject in subjects:
        subject.leave()


async def kills(server):
    subjects = await server.subjects(EAGER)
    lost = set()
    for _ in range(KILLS):
        playing = asyncio.gather(*(flat_out([subject], 60) for subject in subjects), return_exceptions=True)
        await asyncio.sleep(random.uniform(0.1, 0.4))
        server.kill()
        for ending in await playing:
            if not isinstance(ending, ConnectionError | asyncio.IncompleteReadError):
                raise ending
        server.start()
        lost |= acknowledged(subjects) - set(stored(server))
        for subject in subjects:
            subject.leave()
            await subject.connect()
    await flat_out(subjects, 0.1)
    answered, rows = acknowledged(subjects), stored(server)
    print(
        f"{server.name}: {KILLS} kills under load: {len(answered):,} responses acknowledged, {len(lost)} lost, "
        f"{len(rows) - len(answered)} extra"
    )
    for subject in subjects:
        subject.leave()


def acknowledged(subjects):
    return {response for subject in subjects for response in subject.acknowledged}


def stored(server):
    with contextlib.closing(sqlite3.connect(server.database)) as db:
        return db.execute(
            "SELECT token, seq, symbol FROM responses JOIN sessions ON id = session JOIN visits ON visits.uuid = visit"
        ).fetchall()


def measure(part, make_server):
    with tempfile.TemporaryDirectory() as folder:
        server = make_server(folder)
        try:
            server.start()
            uvloop.run(part(server))
        finally:
            server.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "crowds", "peer", "kills"])
    parser.add_argument("--otree", type=Path)
    options = parser.parse_args()
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * HALL), hard))
    print(
        "Targets: 2,000 guesses/s; p99 of 50 ms and 200 MB at 1,000 subjects; no acknowledged response lost."
    )
    if "speed" in options.parts:
        measure(speed, Ours)
    if "crowds" in options.parts:
        for game, count in (("spot", CROWD), ("cloze", CROWD), ("guess", 3 * CROWD), ("guess", HALL)):
            measure(partial(crowd, count), partial(Ours, game=game))
    if "peer" in options.parts and options.otree:
        measure(speed, lambda folder: Otree(folder, options.otree.absolute()))
    elif "peer" in options.parts:
        print("oTree: not measured. Name its program with --otree.")
    if "kills" in options.parts:
        measure(kills, Ours)


if __name__ == "__main__":
    main()
