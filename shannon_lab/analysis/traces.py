"""Capital and difficulty, symbol by symbol."""

import math

import numpy as np

from shannon_lab.analysis.estimators.base import Summary
from shannon_lab.analysis.findings import CapitalCurve, PassageDifficulty, Traces
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.intervals import Floats, Labels


def traces_of(plays: Plays, summary: Summary) -> Traces:
    condition, symbols = plays.condition, plays.symbols
    fair_bits = math.log2(condition.rules.odds)
    subjects = []
    if summary.losses is not None:
        for rows in _grouped(symbols["subject"], plays.place):
            name = condition.subjects[symbols["subject"][rows[0]]].name
            subjects.append(
                CapitalCurve(name, plays.place[rows], np.cumsum(fair_bits - summary.losses[rows]))
            )
    steps = np.arange(len(plays.places))
    committees = [
        CapitalCurve(name, steps, np.cumsum(fair_bits - bits)) for name, bits in summary.committees.items()
    ]
    return Traces(
        subjects, committees, _difficulty(plays, plays.losses if summary.losses is None else summary.losses)
    )


def _difficulty(plays: Plays, losses: Floats) -> list[PassageDifficulty]:
    places, passages, texts = plays.places, plays.condition.passages, plays.condition.texts
    bits, subjects = plays.at_each_place(losses), np.bincount(plays.place)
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
