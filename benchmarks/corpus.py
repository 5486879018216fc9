"""Counting, fitting and estimating, beside collections.Counter and the powerlaw package.

pip install powerlaw
SHANNON_LAB_DATA=FOLDER python -m benchmarks.corpus [letters] [laws] [estimators] [scale]
"""

import contextlib
import io
import math
import os
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path

TEXTS = Path(os.environ.get("SHANNON_LAB_DATA", ".")) / "texts"
BROWN = TEXTS / "brown.txt"
ORDERS = range(13)


def best_s(work, repeats=3):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def command(*arguments):
    """Seconds and peak megabytes of a whole command. A small process starts it, since a child inherits the peak."""
    launcher = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024e-6)"
    )
    line = [
        sys.executable,
        "-c",
        launcher,
        sys.executable,
        "-m",
        "shannon_lab",
        *map(str, arguments),
        "--json",
    ]
    return tuple(map(float, subprocess.check_output(line).split()))


def counter_entropies(text):
    blocks = [0.0]
    for order in ORDERS:
        total = len(text) - order
        counts = Counter(text[start : start + order + 1] for start in range(total))
        weight = sum(types * count * math.log2(count) for count, types in Counter(counts.values()).items())
        blocks.append(math.log2(total) - weight / total)
    return [blocks[order + 1] - blocks[order] for order in ORDERS]


def letters():
    import shannon_lab as lab

    whole_s, peak_mb = min(command("corpus", "letters", BROWN) for _ in range(3))
    brown, chinese = lab.read_corpus(BROWN), lab.read_corpus(TEXTS / "sanguo.txt", "zh")
    found = lab.letter_statistics(brown)
    plain_s = best_s(lambda: lab.letter_statistics(brown, held_out=False))
    held_s = best_s(lambda: lab.letter_statistics(brown))
    started = time.perf_counter()
    theirs = counter_entropies(brown.folded)
    peer_s = time.perf_counter() - started
    apart = max(abs(order.bits - bits) for order, bits in zip(found.orders[1:], theirs, strict=True))
    print(f"Orders 0-12 on folded Brown: Counter {peer_s:.1f} s; the two agree to {apart:.0e} bits")
    print(f"  the same job              {plain_s:.2f} s  {peer_s / plain_s:.0f}x (target 25x)")
    print(f"  with the held-out column  {held_s:.2f} s  {peer_s / held_s:.0f}x")
    print(
        f"  the whole command         {whole_s:.2f} s  {peer_s / whole_s:.0f}x, {peak_mb:.0f} MB (target 250 MB)"
    )
    for name, corpus, raw in (("raw Brown", brown, True), ("Chinese", chinese, False)):
        seconds = best_s(
            lambda corpus=corpus, raw=raw: lab.letter_statistics(corpus, raw=raw, held_out=False)
        )
        ratio = seconds / len(corpus.raw if raw else corpus.folded) / (plain_s / found.symbols)
        print(f"  {name:<25} {seconds:.2f} s  {ratio:.1f} times the time a symbol (target 4)")


def laws():
    import shannon_lab as lab

    try:
        import powerlaw
    except ImportError:
        sys.exit("The peer is missing: pip install powerlaw")
    counts = lab.words_of(lab.read_corpus(BROWN)).counts
    ours_s = best_s(lambda: lab.fit_mandelbrot(counts))
    print(f"A power law on Brown's {len(counts):,} word counts: Zipf-Mandelbrot in {1000 * ours_s:.1f} ms")
    for name, options, repeats in (("as it comes", {}, 1), ("with xmin fixed", {"xmin": 1}, 3)):
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
            peer_s = best_s(
                lambda o=options: powerlaw.Fit(counts, discrete=True, verbose=0, **o).power_law.alpha, repeats
            )
        print(f"  powerlaw {name:<16} {1000 * peer_s:,.1f} ms  {peer_s / ours_s:,.1f}x (target 3x)")


def estimators():
    import shannon_lab as lab

    brown = lab.read_corpus(BROWN)
    sources = {"letters": (brown.folded[:100_000], 27), "words": (brown.printed.split()[:100_000], None)}
    print("Milliseconds an estimate on 100,000 symbols, after counting (target 10)")
    for unit, source in sources.items():
        sample = lab.Sample.of(*source)
        times = {
            name: 1000 * best_s(lambda name=name, sample=sample: lab.estimate_entropy(sample, name), 5)
            for name in (*lab.ESTIMATORS, "zml-known")
        }
        print(f"  {unit}: " + ", ".join(f"{name} {ms:.2f}" for name, ms in times.items()))


def scale():
    """On Brown's words shuffled anew for each 6 MB, so that the longer text does not repeat the shorter."""
    words, shuffler = BROWN.read_text("utf-8").split(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        small, large, huge = (Path(folder, name) for name in ("small.txt", "large.txt", "huge.txt"))
        with large.open("w", encoding="utf-8") as file:
            for _ in range(10):
                shuffler.shuffle(words)
                print(*words, file=file)
        small.write_text(" ".join(words), "utf-8")
        allowed = 10 * math.log(large.stat().st_size) / math.log(small.stat().st_size)
        print(
            f"From 6 MB to 60 MB, whole commands (target: time and memory grow {allowed:.1f} times at most)"
        )
        for name in ("corpus letters", "corpus words", "corpus laws", "corpus vocabulary", "entropy"):
            (small_s, small_mb), (large_s, large_mb) = (
                command(*name.split(), text) for text in (small, large)
            )
            print(
                f"  {name:<18} {small_s:.1f} to {large_s:.1f} s ({large_s / small_s:.1f}x), "
                f"{small_mb:.0f} to {large_mb:.0f} MB ({large_mb / small_mb:.1f}x)"
            )
        with huge.open("wb") as file:
            file.truncate(201_000_000)
        line = [sys.executable, "-m", "shannon_lab", "corpus", "letters", huge]
        print(f"  201 MB is refused in {best_s(lambda: subprocess.run(line, capture_output=True), 1):.2f} s")


if __name__ == "__main__":
    if not BROWN.exists():
        sys.exit("Set SHANNON_LAB_DATA to the folder that holds texts/brown.txt.")
    parts = {part.__name__: part for part in (letters, laws, estimators, scale)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
