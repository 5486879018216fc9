"""Every command from start to exit, at a usual size and at ten times that: python -m benchmarks.commands

The usual size is one novel and 60 simulated subjects on 100 symbols. Ten times is Brown and that novel twice, and 600
subjects. Each size starts with an empty workspace and an empty score cache.
"""

import os
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support.commands import COMMAND, ENVIRONMENT

SIZES = {60: ("hardy-book1.txt",), 600: ("brown.txt", "hardy-book1.txt", "hardy-book1.txt")}
DATASET = "dataset/data/table-{}_data.csv"
LINES = (
    "--help",
    "init",
    "study new cover-king-1978",
    "study check sessions/cover-king-1978.toml",
    "passages add book.txt",
    "passages list",
    "passages show book",
    "simulate --passage book --subjects {subjects} --seed 1",
    "simulate sessions/cover-king-1978.toml --subjects {subjects} --seed 1",
    "analyze",
    "report -o report.html",
    "study plan",
    "study pay --dry-run",
    "exclusions list",
    "monitor --once",
    "export dataset",
    f"import {DATASET.format('responses')} --passages {DATASET.format('passages')} --db copy.db",
    "backup backup.db",
    "merge backup.db --db merged.db",
    "withdraw sim-mix-1-1 --yes",
    "simulate --game cloze --passage book.txt --words 50 --subjects {subjects} --db cloze.db",
    "norms -o norms.csv --db cloze.db",
    "analyze --db cloze.db",
    "report -o cloze.html --db cloze.db",
    "simulate --game spot --passage book.txt --words 50 --subjects {subjects} --db spot.db",
    "analyze --db spot.db",
    "report -o spot.html --db spot.db",
    "model words mix book.txt -o words.csv",
    "model train book.txt --kind ngram -o book.model",
    "model score mix book.txt",
    "model generate book.model",
    "corpus letters book.txt",
    "corpus words book.txt",
    "corpus laws book.txt",
    "corpus vocabulary book.txt",
    "corpus authorship book.txt",
    "entropy book.txt",
)


def seconds_for_each(subjects, files):
    texts = Path(os.environ["SHANNON_LAB_DATA"]) / "texts"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "book.txt").write_bytes(b"".join((texts / name).read_bytes() for name in files))
        environment = ENVIRONMENT | {"SHANNON_LAB_CACHE": str(Path(folder, "cache"))}
        for line in LINES:
            started = time.perf_counter()
            arguments = shlex.split(line.format(subjects=subjects))
            subprocess.run(
                [*COMMAND, *arguments], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL
            )
            yield time.perf_counter() - started


def main():
    columns = [list(seconds_for_each(subjects, files)) for subjects, files in SIZES.items()]
    print(f"{'':50}{'usual':>8}{'ten times':>11}   (--help: target 0.25 s)")
    for line, usual, large in zip(LINES, *columns, strict=True):
        print(f"{line[:48]:50}{usual:6.2f} s{large:9.2f} s")


if __name__ == "__main__":
    main()
