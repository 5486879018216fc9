"""The committee of the subjects who saw the same candidates."""

from functools import cache
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.lineups.bets import NO_BET, LineupBets
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.guard import Guarded, guarded
from shannon_lab.stats.intervals import Floats, label_of_each, numbered
from shannon_lab.stats.recalibration import Candidates, committee_gains, folds_of


class CommitteeGains(NamedTuple):
    """The log₂ payoff on each place. One that was met with several lineups has their mean."""

    guarded: Floats
    unguarded: Floats
    guard: Guarded


def committee_of(plays: Plays, bets: LineupBets) -> CommitteeGains:
    rows, every = plays.rows, bets.candidates
    lineup, used = numbered(bets.lineup[rows]), np.isin(every.lineup, bets.lineup[rows])
    candidates = Candidates(numbered(every.lineup[used]), every.share[used], every.true[used])
    betting = bets.backed[rows] != NO_BET
    backed, tilt = (np.cumsum(used) - 1)[bets.backed[rows[betting]]], bets.tilts(rows[betting])
    fold = label_of_each(lineup, folds_of(plays.text, plays.place))

    @cache
    def losses_without(absent: int | None) -> Floats:
        present = ~plays.of_member(absent)
        members, own = np.bincount(lineup[present], minlength=len(fold)), present[betting]
        gains = committee_gains(candidates, backed[own], tilt[own], members, fold)[lineup]
        total, count = (np.bincount(plays.place, terms * present) for terms in (gains, 1.0))
        losses: Floats = -total / np.maximum(count, 1)
        return losses

    own_bits = losses_of(plays.symbols["probability"])
    found = guarded(losses_without, plays.subject, plays.place, own_bits, None, plays.doubted)
    return CommitteeGains(-found.losses, -losses_without(None), found)
