"""SIMULATED. How often do the 95% intervals of a comparison, the context limit and the whole text hold the truth?

Each run writes a log of gamblers' probabilities, imports it and analyses it. For the first two, a loss is the true
mean times a factor, of mean 1, for each of the subject, the passage, the symbol and the response. For the whole
text the gambler is the `ppm` model after reading half of BOOK, the text is its next 50,000 symbols, and the
yardstick is `words`.
"""

import argparse
import csv
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from shannon_lab import Database, alphabet_for, analyze, fold_text, import_log, load_model, read_passage

COLUMNS = ("condition", "subject", "passage", "position", "probability")
DIFFERENCE, LIMIT = 0.2, 1.3


def analysed(rows, texts, **options):
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "lab.db")) as db:
        log, passages = Path(folder, "log.csv"), Path(folder, "passages.csv")
        for path, table in ((log, [COLUMNS, *rows]), (passages, [("passage", "text"), *enumerate(texts)])):
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(table)
        import_log(db, log, passages)
        return analyze(db, **{"models": ()} | options)


def played(rng, parts, **options):
    """`parts` has, for each condition, its subjects, its passages and the true mean loss at each position."""
    subjects, passages = (rng.gamma(40, 1 / 40, 100) for _ in range(2))
    symbols = rng.gamma(1.2, 1 / 1.2, (100, 100))
    rows = []
    for condition, (who, what, means) in enumerate(parts):
        for subject in who:
            for passage in what:
                shared = subjects[subject] * passages[passage] * symbols[passage, : len(means)]
                losses = means * shared * rng.gamma(4, 1 / 4, len(means))
                rows += [(condition, subject, passage, *bet) for bet in enumerate((2**-losses).tolist())]
    texts = ["".join(text) for text in rng.choice(list("abcdefghij"), (max(row[2] for row in rows) + 1, 100))]
    return analysed(rows, texts, **options)


def comparison(first, second, symbols, rng):
    parts = [(*first, np.full(symbols, 1.8)), (*second, np.full(symbols, 1.8 + DIFFERENCE))]
    return played(rng, parts, quick=True, compared=[(0, 1)]).comparisons[0].difference, DIFFERENCE


def context_limit(subjects, passages, exponent, rng):
    means = 2.8 * np.arange(1, 101) ** (exponent - 1) + LIMIT
    return played(rng, [(range(subjects), range(passages), means)]).conditions[0].by_context.limit, LIMIT


def whole_text(text, shares, spans, symbols, rng):
    starts = rng.choice(np.arange(1000, len(text) - symbols, symbols), spans, replace=False).tolist()
    rows = [(0, start, 0, at, shares[at]) for start in starts for at in range(start, start + symbols)]
    found = analysed(rows, [text], models=["words"]).conditions[0].whole_text
    return found.estimate, -np.log2(shares).mean()


def whole_text_designs(book):
    english = alphabet_for("en")
    folded = fold_text(read_passage(book)[0].text, english)
    cut = folded.index(" ", len(folded) // 2) + 1
    text = folded[cut : cut + 50_000].strip()
    run = partial(whole_text, text, load_model("ppm", english).probabilities(folded[:cut], text).tolist())
    return {"whole text, ten spans of 50": partial(run, 10, 50)}


SIX, OTHERS = range(6), range(6, 12)
DESIGNS = {
    "comparison, same subjects and text": partial(comparison, (SIX, SIX), (SIX, SIX), 25),
    "comparison, same text": partial(comparison, (SIX, SIX), (OTHERS, SIX), 25),
    "comparison, same subjects": partial(comparison, (SIX, SIX), (SIX, OTHERS), 25),
    "comparison, nothing shared": partial(comparison, (SIX, SIX), (OTHERS, OTHERS), 25),
    "comparison, one passage": partial(comparison, (SIX, [0]), (OTHERS, [0]), 75),
    "limit, 6 x 6, exponent 0.5": partial(context_limit, 6, 6, 0.5),
    "limit, 6 x 6, exponent 0.8": partial(context_limit, 6, 6, 0.8),
    "limit, 2 x 25, exponent 0.5": partial(context_limit, 2, 25, 0.5),
}


def coverage(design, runs, rng):
    """The share of intervals that hold the truth, and their median width."""
    found = [pair for pair in (design(rng) for _ in range(runs)) if pair[0].low is not None]
    held = [estimate.low <= truth <= estimate.high for estimate, truth in found]
    return np.mean(held), np.median([estimate.high - estimate.low for estimate, _ in found]), len(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--book", type=Path, metavar="BOOK", help="an English novel, for the whole text")
    parser.add_argument("--only", default="", help="the designs whose names begin so")
    parser.add_argument("--runs", type=int, default=200)
    options = parser.parse_args()
    designs = DESIGNS | (whole_text_designs(options.book) if options.book else {})
    print("| SIMULATED design | Covered | Median width | Runs |\n|---|---|---|---|")
    for name, design in designs.items():
        if name.startswith(options.only):
            share, width, runs = coverage(design, options.runs, np.random.default_rng(1))
            print(f"| {name} | {share:.1%} | {width:.2f} | {runs} |", flush=True)


if __name__ == "__main__":
    main()
