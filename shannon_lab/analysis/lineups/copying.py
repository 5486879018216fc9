"""Subjects who had the text. Anyone may spot all of a weak house's decoys, so that alone flags nobody."""

import numpy as np

from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.flags import Mask, flawless_sessions
from shannon_lab.analysis.lineups.bets import NO_BET, LineupBets
from shannon_lab.stats.copying import copying_evidence
from shannon_lab.stats.intervals import Floats, numbered
from shannon_lab.stats.logistic import one_thread
from shannon_lab.stats.recalibration import log_odds

_DISCOUNT = 0.5
"""Among a few candidates, one careful reader beside careless ones looks like a cheat, so it takes more evidence."""
_FLAWLESS_SHARE = 0.95
_BEST_READER_BITS = 4.0  # Bits a word. People and models need more on ordinary prose.
_WEAK_HOUSE_BITS = 3.5  # A house is weak if it loses this many bits a question more than that reader.


def evidence_in_lineups(condition: Condition, bets: LineupBets, excluded: Mask, repeated: Mask) -> Floats:
    """In nats, for each session. Only bets count: a pass is no miss, and a question with no choice no hit."""
    flawless, evidence = _flawless(condition, bets), np.full(len(excluded), -np.inf)
    if len(rows := np.flatnonzero((bets.backed != NO_BET) & ~repeated)):
        symbols, hits = condition.symbols[rows], [bets.right[rows]]
        # Of two candidates, a small stake on one is a large one on the other.
        if bets.ceiling_bits.max() == 1:
            hits.append(symbols["payoff"] > 1)
        session, house_bits = symbols["session"], bets.house_bits[rows] / bets.words[rows]
        with one_thread():
            evidence[session] = copying_evidence(
                symbols["subject"],
                session,
                bets.lineup[rows],
                hits,
                [log_odds(bets.true_share[rows]), np.log1p(np.nan_to_num(house_bits))],
                kinds=[numbered(symbols["passage"], symbols["position"])],
                suspect=flawless | excluded,
            )[session]
    return np.where(flawless, np.inf, _DISCOUNT * evidence)


def _flawless(condition: Condition, bets: LineupBets) -> Mask:
    """The sessions that are nearly always right against a strong house, which no honest subject is."""
    strong = (bets.house_bits - _BEST_READER_BITS * bets.words).mean() < _WEAK_HOUSE_BITS
    # It is no feat to back what the house itself mostly drew.
    telling = strong & bets.has_choice & (~bets.right | (bets.true_share <= 0.5))
    return flawless_sessions(condition, telling * (bets.right - _FLAWLESS_SHARE), telling)
