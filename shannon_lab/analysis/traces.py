"""Capital and difficulty, symbol by symbol."""

import math

import numpy as np

from shannon_lab.analysis.findings import CapitalCurve, PassageDifficulty, Traces
from shannon_lab.analysis.sample import Sample
from shannon_lab.analysis.summary import Summary
from shannon_lab.stats.intervals import Floats, Labels


def traces_of(sample: Sample, summary: Summary) -> Traces:
    condition, symbols = sample.condition, sample.symbols
    fair_bits = math.log2(condition.rules.odds)
    subjects = []
    if summary.losses is not None:
        for rows in _grouped(symbols["subject"], sample.place):
            name = condition.subjects[symbols["subject"][rows[0]]].name
            subjects.append(
                CapitalCurve(name, sample.place[rows], np.cumsum(fair_bits - summary.losses[rows]))
            )
    steps = np.arange(len(sample.places))
    committees = [
        CapitalCurve(name, steps, np.cumsum(fair_bits - bits)) for name, bits in summary.committees.items()
    ]
    return Traces(
        subjects, committees, _difficulty(sample, sample.losses if summary.losses is None else summary.losses)
    )


def _difficulty(sample: Sample, losses: Floats) -> list[PassageDifficulty]:
    places, passages, texts = sample.places, sample.condition.passages, sample.condition.texts
    bits, subjects = sample.at_each_place(losses), np.bincount(sample.place)
    found = []
    for rows in _grouped(places["passage"], places["position"]):
        passage = passages[places["passage"][rows[0]]]
        text = texts[places["passage"][rows[0]]].text
        found.append(
            PassageDifficulty(passage.name, text, places["position"][rows], bits[rows], subjects[rows])
        )
    return found


def _grouped(group: Labels, within: Labels) -> list[Labels]:
    order = np.argsort(group.astype(np.int64) << 32 | within, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group[order])) + 1)
