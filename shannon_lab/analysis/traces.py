"""Capital and difficulty, symbol by symbol."""

import math

import numpy as np

from shannon_lab.analysis.estimators.base import Summary
from shannon_lab.analysis.findings import CapitalCurve, PassageDifficulty, Traces
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.intervals import Floats, Labels


def traces_of(plays: Plays, summary: Summary, model_bits: Floats | None = None) -> Traces:
    """`model_bits` has the first model's loss on each of the condition's symbols."""
    condition, symbols = plays.condition, plays.symbols
    fair_bits = math.log2(condition.rules.odds)
    subjects = []
    if summary.losses is not None:
        for rows in grouped(symbols["subject"], plays.place):
            name = condition.subjects[symbols["subject"][rows[0]]].name
            subjects.append(
                CapitalCurve(name, plays.place[rows], np.cumsum(fair_bits - summary.losses[rows]))
            )
    steps = np.arange(len(plays.places))
    committees = [
        CapitalCurve(name, steps, np.cumsum(fair_bits - bits)) for name, bits in summary.committees.items()
    ]
    return Traces(
        subjects, committees, difficulty_of(plays, people_bits(plays, summary), model_bits), model_bits
    )


def people_bits(plays: Plays, summary: Summary) -> Floats:
    """The people's loss on each place, by the estimator of the headline."""
    if summary.headline in summary.committees:
        return summary.committees[summary.headline]
    return plays.at_each_place(plays.losses if summary.losses is None else summary.losses)


def difficulty_of(plays: Plays, bits: Floats, model_bits: Floats | None) -> list[PassageDifficulty]:
    """`bits` has the people's loss on each place."""
    places, passages, texts = plays.places, plays.condition.passages, plays.condition.texts
    subjects = np.bincount(plays.place)
    model = None if model_bits is None else plays.at_each_place(model_bits[plays.rows])
    found = []
    for rows in grouped(places["passage"], places["position"]):
        number = places["passage"][rows[0]]
        figures = (
            places["position"][rows],
            bits[rows],
            subjects[rows],
            None if model is None else model[rows],
        )
        found.append(PassageDifficulty(passages[number].name, texts[number], *figures))
    return found


def grouped(group: Labels, within: Labels) -> list[Labels]:
    """The indices of each group, in the order of `within`."""
    order = np.argsort(group.astype(np.int64) << 32 | within, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group[order])) + 1)
