"""Cloze bounds on a source of known entropy, with simulated subjects of whom some have the text.

Usage: python analysis/proof_cloze.py [STUDIES]

Honest subjects draw their answers from the source itself, so that with many of them the bound has little slack.
The model is the source too, so there is nothing to add to it.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import shannon_lab as lab
from shannon_lab.simulation.known_words import WORDS, KnownWords

SOURCE = KnownWords()
DESIGNS = {
    "2 subjects, 40 texts of 3 words": (40, 3, [0] * 2),
    "10 subjects, 40 texts of 3": (40, 3, [0] * 10),
    "100 subjects, 40 texts of 3": (40, 3, [0] * 100),
    "30 subjects, 1 text of 60": (1, 60, [0] * 30),
    "30 subjects, 8 texts of 15": (8, 15, [0] * 30),
    "10, of whom 1 copies": (40, 3, [1] + [0] * 9),
    "10, of whom 1 copies 50%": (40, 3, [0.5] + [0] * 9),
    "10, of whom 1 copies 20%": (40, 3, [0.2] + [0] * 9),
    "10, of whom 3 copy 70%": (40, 3, [0.7] * 3 + [0] * 7),
    "4, of whom 1 copies, 40 words": (40, 1, [1] + [0] * 3),
}


def source_as_model(sheet):
    """A table of the source's own bits for each true word."""
    rows = ["item,word,model_bits"]
    for line in sheet.read_text("utf-8-sig").splitlines()[1:]:
        item, context, target = line.split(",")
        chance = SOURCE.chances[WORDS.index(context.split()[-1]), WORDS.index(target)]
        rows.append(f"{item},{target},{-np.log2(chance)}")
    (table := sheet.with_name("source.csv")).write_text("\n".join(rows))
    return f"table:{table}"


def study(texts, length, copied, seed):
    with TemporaryDirectory() as folder, lab.Database.or_empty(Path(folder, "none.db")) as db:
        log, sheet, ideal = SOURCE.write_study(
            Path(folder), texts, length, copied, np.random.default_rng(seed)
        )
        lab.import_words(db, log, sheet)
        [c] = lab.analyze(db, models=source_as_model(sheet)).conditions
    flagged = {own.subject for own in c.by_subject if own.flagged}
    cheats = {f"sim-{n}" for n, share in enumerate(copied) if share}
    committee, assisted, [added] = c.estimates["committee"], c.estimates["assisted"], c.added.values()
    slack = (committee.bits - ideal, assisted.bits - ideal)
    below = min(committee.high, assisted.high) < SOURCE.entropy
    caught = len(flagged & cheats) / len(cheats) if cheats else np.nan
    return *slack, below, added.low > 0, caught, len(flagged - cheats) / (len(copied) - len(cheats))


def main():
    studies = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    print(
        f"Entropy {SOURCE.entropy:.3f} bits a word; {studies} studies of each design; all subjects are simulated."
    )
    print(f"{'':32}  Above the source's loss   Interval   Adds to   Cheats   Honest")
    print(f"{'':32}  committee     assisted   below it  the source flagged  flagged")
    for name, design in DESIGNS.items():
        means = np.mean([study(*design, seed) for seed in range(studies)], axis=0)
        print(
            f"{name:32} {'{:+10.3f} {:+12.3f} {:10.0%} {:10.0%} {:8.0%} {:8.1%}'.format(*means)}".replace(
                "nan%", "    "
            )
        )


if __name__ == "__main__":
    main()
