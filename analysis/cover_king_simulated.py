"""Cover and King's design with SIMULATED subjects: 12 gamblers, 75 symbols, after a lead-in of about 250 words.

    python analysis/cover_king_simulated.py [REPORT.html]

The gamblers are noisy copies of the `words` model, and the passage is model-written. The figures show how the
estimators relate to each other, and say nothing about people.
"""

import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import shannon_lab

SUBJECTS, SYMBOLS, LEAD_IN = 12, 75, 1350
# For people on another text. The committee is Cover and King's own, whose weights may not be ours.
PUBLISHED = {"average_subject": 1.59, "average_capital": 1.34, "best_subject": 1.29, "committee": 1.25}


def main(report=None):
    with TemporaryDirectory() as scratch, shannon_lab.Database(Path(scratch, "lab.db")) as db:
        design = shannon_lab.free_play(db, game="gamble", passage="salt", start=LEAD_IN, symbols=SYMBOLS)
        shannon_lab.simulate(db, design, subjects=SUBJECTS, seed=1978, model="words")
        analysis = shannon_lab.analyze(db, models=["words"])
    [condition] = analysis.conditions
    estimates = condition.estimates

    print(
        f"SIMULATED: {condition.subjects} gamblers on {condition.distinct_symbols} symbols, in bits a symbol"
    )
    print(f"\n{'':16} {'Simulated':>9}  {'95% interval':>12}  Cover and King's people")
    for name, published in PUBLISHED.items():
        found = estimates[name]
        print(f"{name:16} {found.bits:9.3f}  {found.low:.2f} to {found.high:.2f}  {published:.2f}")
    print(f"{'model words':16} {condition.models['words'].bits:9.3f}")

    best, mean = estimates["best_subject"].bits, estimates["average_capital"].bits
    ceiling = best + math.log2(SUBJECTS) / SYMBOLS
    print(f"\nbest <= average capital <= best + log2(m)/n: {best:.4f} <= {mean:.4f} <= {ceiling:.4f}")
    print(f"Weighting by capital gives the average capital: {estimates['committee_lambda_1'].bits:.4f}")
    if report:
        print(f"\nWrote {shannon_lab.write_report(analysis, report)[0]}.")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except shannon_lab.LabError as error:
        sys.exit(f"Error: {error}")
