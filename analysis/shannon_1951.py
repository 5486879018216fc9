"""Shannon's bounds from his own guess counts: the motorcycle passage, and three columns of his Table I.

    python analysis/shannon_1951.py [DATA]

DATA, or else SHANNON_LAB_DATA, names the folder of outside data. It must hold these files and columns:

    people/shannon-1951-ranks.csv           subject,passage,position,rank
    people/shannon-1951-passages.csv        passage,text
    tables/shannon-1951-guess-counts.csv    guess,N1_percent,N2_percent,N100_count
    tables/shannon-1951-bounds.csv          N,lower,upper
"""

import csv
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import shannon_lab

# Each column's N, and the number of symbols that one of its units stands for.
COLUMNS = {"N1_percent": (1, 10), "N2_percent": (2, 10), "N100_count": (100, 1)}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def estimates_of(log, passages):
    with TemporaryDirectory() as scratch, shannon_lab.Database(Path(scratch, "lab.db")) as db:
        shannon_lab.import_log(db, log, passages)
        [condition] = shannon_lab.analyze(db, models=[], quick=True).conditions
    return condition.symbols, {name: estimate.bits for name, estimate in condition.estimates.items()}


def estimates_of_ranks(ranks):
    """The classic bounds depend on the ranks alone, so any text of the right length can carry them."""
    with TemporaryDirectory() as scratch:
        log, passages = Path(scratch, "log.csv"), Path(scratch, "passages.csv")
        passages.write_text(f"passage,text\nblank,{'x' * len(ranks)}\n")
        rows = "".join(f"table,blank,{position},{rank}\n" for position, rank in enumerate(ranks))
        log.write_text(f"subject,passage,position,rank\n{rows}")
        return estimates_of(log, passages)[1]


def main(data):
    people, tables = data / "people", data / "tables"
    symbols, bits = estimates_of(people / "shannon-1951-ranks.csv", people / "shannon-1951-passages.csv")
    print(f"The motorcycle passage: one subject, {symbols} symbols, in bits a symbol")
    print(f"  Shannon's formulas: {bits['classic_lower']:.4f} to {bits['classic_upper']:.4f}")
    print(f"  The upper bound without its small-sample bias: {bits['upper']:.4f}")

    table = read(tables / "shannon-1951-guess-counts.csv")
    printed = {int(row["N"]): row for row in read(tables / "shannon-1951-bounds.csv")}
    print(f"\nTable I\n  {'N':>3}  {'From the column':18}  As Shannon printed")
    for column, (n, scale) in COLUMNS.items():
        ranks = [int(row["guess"]) for row in table for _ in range(round(float(row[column]) * scale))]
        bits = estimates_of_ranks(ranks)
        found = f"{bits['classic_lower']:.4f} to {bits['classic_upper']:.4f}"
        print(f"  {n:3}  {found:18}  {printed[n]['lower']} to {printed[n]['upper']}")
    print("\nHis printed bounds rest on a smoothing that he did not give in full, so they differ a little.")


if __name__ == "__main__":
    folder = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("SHANNON_LAB_DATA")
    if not folder:
        sys.exit(__doc__)
    try:
        main(Path(folder))
    except (shannon_lab.LabError, OSError) as error:
        sys.exit(f"Error: {error}")
