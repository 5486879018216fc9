"""Whether bettors know more than the house, by a test that holds whenever the study is stopped.

If they know nothing, every payoff has mean 1, so a capital reaches C with a chance of at most 1/C (Ville's
inequality). Bets on the same true word win and lose together, so they share one capital and are never multiplied.
"""

import math

import numpy as np

from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.intervals import Floats, Labels

CONVINCING_CAPITAL = 20
TEAMS = {1: 0.5, 3: 0.25, 10: 0.25}
"""A team is the first so many to answer each place, and starts with this share of the capital."""
_BOLDNESS = np.array([1, 0.5, 0.25, 0.1])[:, None]


def evidence_bits(place: Labels, payoff: Floats) -> float:
    """The log₂ capital of the richest team. The bets are given in the order in which they were made.

    A team divides its capital evenly among its members, and bets on a place only once it is complete. So no later
    response changes a bet that has been counted. Its capital starts in equal parts that risk all, a half, a quarter
    and a tenth of each stake, since those who know a little and stake too much would otherwise be ruined.
    """
    order = np.argsort(place, kind="stable")
    place, payoff, played = place[order], payoff[order], np.bincount(place)
    turn = np.arange(len(place)) - (np.cumsum(played) - played)[place]
    capitals = []
    for members, share in TEAMS.items():
        mean = np.bincount(place, payoff * (turn < members))[played >= members] / members
        parts = -losses_of(1 + _BOLDNESS * (mean - 1)).sum(axis=1)
        capitals.append(float(np.logaddexp2.reduce(parts)) + math.log2(share / len(parts)))
    return max(capitals)
