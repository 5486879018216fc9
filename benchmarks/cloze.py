"""`import` and `norms` on the UCL answers, and on ten times as many: python -m benchmarks.cloze

Ten times is the same lists again under other names, with other first words so that no context is scored twice.
"""

import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.commands import COMMAND, ENVIRONMENT

OPENINGS = ("", "Now ", "Then ", "So ", "Yet ", "And ", "But ", "Still ", "Next ", "Later ")
LINES = ("import responses.csv --items items.csv", "norms -o words.csv --answers answers.csv")


def copy_ucl(folder, times):
    for name in ("items", "responses"):
        source = Path(os.environ["SHANNON_LAB_DATA"], "words", f"ucl-{name}.csv")
        with source.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        with Path(folder, f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            for opening in OPENINGS[:times]:
                renamed = {"item", "subject", "context"} & rows[0].keys()
                writer.writerows(row | {key: opening + row[key] for key in renamed} for row in rows)


def cpu_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main():
    print("Target: import and norms in 10 s, and linear at ten times the size.")
    for times in map(int, sys.argv[1:] or (1, 10)):
        with tempfile.TemporaryDirectory() as folder:
            copy_ucl(folder, times)
            for line in LINES:
                started, cpu = time.perf_counter(), cpu_seconds()
                subprocess.run(
                    [*COMMAND, *line.split()],
                    cwd=folder,
                    env=ENVIRONMENT,
                    check=True,
                    stdout=subprocess.DEVNULL,
                )
                peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
                took = f"{time.perf_counter() - started:6.1f} s, {cpu_seconds() - cpu:6.1f} s of CPU"
                print(
                    f"{times:2} × UCL  {line.split()[0]:8}{took}, at most {peak_mb:,.0f} MB so far",
                    flush=True,
                )


if __name__ == "__main__":
    main()
