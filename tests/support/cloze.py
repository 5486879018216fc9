"""Small cloze studies as files."""

import csv
from pathlib import Path

import shannon_lab as lab


def write(path, header, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def read(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def import_counts(db, items, **options):
    """`items` has each item's context, target and counts."""
    sheet = [(n, context, target) for n, (context, target, _) in enumerate(items, 1)]
    counts = [(n, *pair) for n, (_, _, own) in enumerate(items, 1) for pair in own.items()]
    folder = db.path.parent
    files = (
        write(folder / "counts.csv", "item,response,count", counts),
        write(folder / "items.csv", "item,context,target", sheet),
    )
    return lab.import_words(db, *files, **options)
