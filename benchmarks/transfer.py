"""Import and export, by the number of responses: python -m benchmarks.transfer [RESPONSES]

The peer is `sqlite-utils insert`, which loads the same CSV file and judges nothing.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.lab import command, while_playing
from shannon_lab import alphabet_for, fold_text
from shannon_lab.text.passages import starter_passages
from shannon_lab.text.spreadsheets import write_table

SYMBOLS_A_SESSION = 500


def guesses(texts, responses):
    """A simulated log in which each guess is right half the time."""
    rng, symbols, names = np.random.default_rng(0), alphabet_for("en").symbols, list(texts)
    for session in range(responses):
        name = names[session % len(names)]
        for position, misses in enumerate(rng.geometric(0.5, SYMBOLS_A_SESSION).tolist()):
            truth = texts[name][position]
            for symbol in symbols.replace(truth, "")[: misses - 1] + truth:
                rt_ms = round(rng.random() * 3000, 1)
                yield f"s{session // len(names)}", name, position, symbol.replace(" ", "_"), rt_ms, "true"
                if not (responses := responses - 1):
                    return


def measure(label, responses, folder, *arguments):
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{label} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"{label:22} {seconds:6.1f} s {responses / seconds:9,.0f} responses/s {megabytes:6,.0f} MB",
        flush=True,
    )


def write_log(folder, responses):
    english = {name: p.text for name, p in starter_passages().items() if p.language == "en"}
    texts = {name: fold_text(text, alphabet_for("en")) for name, text in english.items()}
    write_table(Path(folder, "passages.csv"), ("passage", "text"), english.items())
    columns = ("subject", "passage", "position", "symbol", "rt_ms", "simulated")
    write_table(Path(folder, "log.csv"), columns, guesses(texts, responses))


def main(responses=500_000):
    with tempfile.TemporaryDirectory() as folder:
        write_log(folder, responses)
        exported = ("out/data/table-responses_data.csv", "--passages", "out/data/table-passages_data.csv")
        print(f"{responses:,} simulated responses")
        for label, *arguments in (
            ("import", "shannon_lab", "import", "log.csv", "--passages", "passages.csv"),
            (
                "sqlite-utils insert",
                "sqlite_utils",
                "insert",
                "peer.db",
                "log",
                "log.csv",
                "--csv",
                "--silent",
            ),
            ("export", "shannon_lab", "export", "out"),
            ("import of the export", "shannon_lab", "import", *exported, "--db", "copy.db"),
        ):
            measure(label, responses, folder, *arguments)
        log, passages = Path(folder, "log.csv"), Path(folder, "passages.csv")
        _, keys = while_playing(
            Path(folder, "live.db"), lambda db: command("import", log, "--passages", passages, "--db", db)
        )
        print(f"a subject's keys during an import: median, longest {keys}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
