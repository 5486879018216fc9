"""The count models beside their peers, on the Brown split: python -m benchmarks.models [others|large]

`others` times every model on the Russian and Chinese novels and on a 200-symbol passage. `large` does so on
60 MB, made from Brown by putting each copy into a cipher of its own, so that no model can just repeat itself.
Times are of whole commands. The peers `xz` and `zpaq` must be installed.
"""

import json
import os
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shannon_lab.text.corpus_file import Corpus, read_corpus

TEXTS = Path(os.environ.get("SHANNON_LAB_DATA", "")).resolve() / "texts"
PYTHON = sys.executable
MODEL = (PYTHON, "-m", "shannon_lab", "model")
KINDS = ("ngram", "word-ngram", "ppm", "dmc", "mix")
FIRST_USE = """
import sys, time
from pathlib import Path
from shannon_lab.games.engine import GameState
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import Rules
from shannon_lab.games.task import Span
from shannon_lab.games.task import Task
from shannon_lab.runtime.feedback import feedback_for
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.passages import read_passage

passage = read_passage(Path(sys.argv[1]), sys.argv[2])[0]
alphabet = alphabet_for(sys.argv[2], text=passage.text)
end = len(passage.folded(alphabet))
task = Task(Rules(game_named("guess"), alphabet, feedback="mix"), passage, (Span(end - 200, end),))
view, pause = GameState(task).view(), 0
started = last = time.perf_counter()
while not feedback_for(task, view).ready:
    time.sleep(0.001)
    pause, last = max(pause, time.perf_counter() - last), time.perf_counter()
print(last - started, pause)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def run(*command):
    with tempfile.TemporaryDirectory() as cache:
        started, paths = (
            time.perf_counter(),
            {"PYTHONPATH": str(Path(__file__).parents[1]), "SHANNON_LAB_CACHE": cache},
        )
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | paths
        ) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"Failed: {command}")
        return Run(
            time.perf_counter() - started,
            usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
            output,
        )


def report(label, figure, target="", met=None):
    verdict = "" if met is None else f"target {target}: {'met' if met else 'MISSED'}"
    print(f"{label:34} {figure:54} {verdict}".rstrip(), flush=True)


def trained_and_scored(kind, training, test, language="en"):
    trained = run(*MODEL, "train", training, "--kind", kind, "--language", language, "-o", "model")
    scored = run(*MODEL, "score", "model", test, "--json")
    return json.loads(scored.output)["bits"], trained, scored


def described(bits, trained, scored):
    memory = max(trained.megabytes, scored.megabytes)
    return f"{bits:.3f} bits, train {trained.seconds:.2f} s, score {scored.seconds:.2f} s, {memory:,.0f} MB"


def brown():
    lines = (TEXTS / "brown.txt").read_text().splitlines()
    training, test = (
        Corpus("\n".join(line for n, line in enumerate(lines, 1) if n % 10)),
        Corpus("\n".join(lines[9::10])),
    )
    files = {
        "train": training.printed,
        "test": test.printed,
        "a": training.folded,
        "b": training.folded + test.folded,
    }
    for name, text in files.items():
        Path(name).write_text(text)
    found = {kind: trained_and_scored(kind, "train", "test") for kind in KINDS}
    for kind, result in found.items():
        report(kind, described(*result))
    ppmd = run(*MODEL, "score", "ppmd", "test", "--context", "train", "--json")
    ppmd_bits = json.loads(ppmd.output)["bits"]
    report("peer PPMd, order 8", f"{ppmd_bits:.3f} bits")
    # One run of either can be a quarter off, so they take turns.
    commands = (("xz", "-6", "-T1", "-c", "a"), (*MODEL, "train", "train", "--kind", "ngram", "-o", "model"))
    xz_s, training_s = np.median([[run(*command).seconds for command in commands] for _ in range(5)], axis=0)
    report("Median of 5: xz -6, ngram", f"{xz_s:.2f} s on the folded training text, {training_s:.2f} s")
    _, zpaq = (run("zpaq", "add", f"{name}.zpaq", name, "-m5", "-t1") for name in "ab")
    zpaq_bits = 8 * (Path("b.zpaq").stat().st_size - Path("a.zpaq").stat().st_size) / len(test.folded)
    report("peer zpaq -m5", f"{zpaq_bits:.3f} bits, {zpaq.seconds:.2f} s for both texts")

    bits, trained, _ = found["ngram"]
    report("Order 7: loss", f"{bits:.4f} bits", "1.826", bits <= 1.826)
    report("Order 7: training time", f"{training_s / xz_s:.2f} of xz's", "0.4", training_s <= 0.4 * xz_s)
    report("Order 7: training memory", f"{trained.megabytes:.0f} MB", "300", trained.megabytes < 300)
    bits, trained, scored = found["mix"]
    report("Primed mix: loss", f"{bits:.3f} bits", "PPMd's and zpaq's", bits < min(ppmd_bits, zpaq_bits))
    speed = zpaq.seconds / (trained.seconds + scored.seconds)
    report("Primed mix: speed", f"{speed:.1f} times zpaq's", "2", speed >= 2)
    for name, language in (("hardy-book1", "en"), ("turgenev", "ru"), ("sanguo", "zh")):
        seconds, pause = map(
            float, run(PYTHON, "-c", FIRST_USE, TEXTS / f"{name}.txt", language).output.split()
        )
        report(
            f"First use of mix after {name}",
            f"{seconds:.2f} s; longest pause for a key {pause * 1000:.0f} ms",
            "1 s",
            seconds < 1,
        )


def others():
    for name, language in (("turgenev", "ru"), ("sanguo", "zh")):
        text = read_corpus(TEXTS / f"{name}.txt", language).printed
        Path("train").write_text(text[: len(text) * 9 // 10], "utf-8")
        Path("test").write_text(text[len(text) * 9 // 10 :], "utf-8")
        for kind in KINDS:
            report(
                f"{name}, last tenth: {kind}", described(*trained_and_scored(kind, "train", "test", language))
            )
        for model in ("words", "ppmd"):
            scored(f"{name}, last tenth", model, "test", "--context", "train", "--language", language)
    for model in ("words", "ppm", "dmc", "mix", "ppmd"):
        scored("Contact", model, TEXTS / "contact-target.txt", "--context", TEXTS / "contact-context.txt")


def scored(label, model, *arguments):
    found = run(*MODEL, "score", model, *arguments, "--json")
    report(
        f"{label}: {model}",
        f"{json.loads(found.output)['bits']:.3f} bits, {found.seconds:.2f} s, {found.megabytes:,.0f} MB",
    )


def large(*kinds):
    text, rng = (TEXTS / "brown.txt").read_text().lower(), np.random.default_rng(0)
    ciphers = ["".join(rng.permutation(list(string.ascii_lowercase))) for _ in range(9)]
    with Path("train").open("w") as file:
        file.writelines(
            [text, *(text.translate(str.maketrans(string.ascii_lowercase, cipher)) for cipher in ciphers)]
        )
    for kind in (kind for kind in KINDS if kind in (kinds or KINDS)):
        report(f"60 MB: {kind}", described(*trained_and_scored(kind, "train", TEXTS / "hardy-book1.txt")))
    for model in kinds or ("ppmd", *KINDS):
        if model in ("ppmd", "ppm", "dmc", "mix"):
            scored("60 MB scored", model, "train")


if __name__ == "__main__":
    part, *arguments = sys.argv[1:] or ["brown"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        {"brown": brown, "others": others, "large": large}[part](*arguments)
