"""Passages as they were segmented for play, and the items that they belong to."""

import json
import zlib

import numpy as np

from shannon_lab.store.database import Database
from shannon_lab.store.passages import load_passage
from shannon_lab.store.studies import content_hash
from shannon_lab.text.items import Variant
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import Folded, Offsets, Unit


def save_segmentation(db: Database, passage: Passage, folded: Folded) -> str:
    if not db.value("SELECT 1 FROM segmentations WHERE hash = ?", folded.hash):
        offsets = (_packed(part) for part in (folded.origin, folded.lossy, folded.starts))
        db.run(
            "INSERT INTO segmentations VALUES (?,?,?,?,?,?,?)",
            *(folded.hash, passage.hash, folded.unit, folded.text, *offsets),
        )
    db.segmentations.setdefault(folded.hash, folded)
    return folded.hash


def load_segmentation(db: Database, key: str) -> Folded:
    if key not in db.segmentations:
        [(passage, unit, text, origin, lossy, starts)] = db.run(
            "SELECT passage, unit, text, origin, lossy, starts FROM segmentations WHERE hash = ?", key
        )
        printed, offsets = load_passage(db, passage).text, (_unpacked(origin), _unpacked(lossy))
        db.segmentations[key] = Folded(text, printed, *offsets, starts and _unpacked(starts), Unit(unit))
    return db.segmentations[key]


def variant_hash(variant: Variant) -> str:
    return _variant_row(variant)[0]


def save_variant(db: Database, variant: Variant) -> str:
    db.run(
        "INSERT INTO variants VALUES (?,?,?,?,?,?,?) ON CONFLICT DO NOTHING", *(row := _variant_row(variant))
    )
    return row[0]


def load_variant(db: Database, key: str) -> Variant:
    if key not in db.variants:
        [(item, condition, passage, start, stop, metadata)] = db.run(
            "SELECT item, condition, passage, target_start, target_stop, metadata FROM variants WHERE hash = ?",
            key,
        )
        target, columns = None if start is None else (start, stop), tuple(json.loads(metadata).items())
        db.variants[key] = Variant(item, condition, load_passage(db, passage), target, columns)
    return db.variants[key]


def _variant_row(variant: Variant) -> tuple[str, *tuple[object, ...]]:
    metadata = json.dumps(dict(variant.metadata), ensure_ascii=False)
    row = (variant.item, variant.condition, variant.passage.hash, *(variant.target or (None, None)), metadata)
    return content_hash(*row), *row


def _packed(offsets: Offsets | None) -> bytes | None:
    return None if offsets is None else zlib.compress(np.diff(offsets, prepend=0).astype("<u4").tobytes(), 1)


def _unpacked(stored: bytes) -> Offsets:
    return np.frombuffer(zlib.decompress(stored), "<u4").cumsum(dtype=np.int64)
