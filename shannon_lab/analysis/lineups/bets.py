"""A condition's lineups and the bets on them, as arrays. They come from the log alone, with no model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.games.lineups import Lineup
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE
from shannon_lab.stats.intervals import Floats, Labels
from shannon_lab.stats.recalibration import Candidates, log_odds
from shannon_lab.text.units import units_of

NO_BET = -1


@dataclass(frozen=True, eq=False)
class LineupBets:
    """Every array but `candidates` has an entry for each of the condition's symbols, each of which is one question."""

    lineups: list[Lineup]
    candidates: Candidates
    lineup: Labels
    """Equal for those who saw the same candidates."""
    words: Labels
    house_bits: Floats
    """The house's loss on the whole of the truth, or NaN where a log did not give it."""
    ceiling_bits: Floats
    """The log of the number of choices, which no gain can pass."""
    has_choice: NDArray[np.bool_]
    true_share: Floats
    """One over the odds of the truth."""
    backed: Labels
    """The number of the candidate that was backed, among all `candidates`, or `NO_BET`."""
    stake: Floats
    right: NDArray[np.bool_]

    def tilts(self, rows: Labels) -> Floats:
        """For rows that have a bet: the log-odds of the stake, less those of the share that would break even."""
        stake = np.clip(self.stake[rows], LOWEST_STAKE, HIGHEST_STAKE)
        return log_odds(stake) - log_odds(self.candidates.share[self.backed[rows]])


def bets_of(condition: Condition) -> LineupBets:
    lineups, number = _numbered_lineups(condition)
    sizes, truth, words, choices = np.array(
        [(len(each.texts), each.truth, each.words, sum(each.draws)) for each in lineups]
    ).T
    first, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(lineups)), sizes)
    draws = np.array([count for each in lineups for count in each.draws])
    candidates = Candidates(owner, draws / choices[owner], np.arange(len(owner)) == (first + truth)[owner])
    choice, stake = _choices(condition, truth[number], sizes[number])
    return LineupBets(
        lineups=lineups,
        candidates=candidates,
        lineup=number,
        words=words[number],
        house_bits=np.array([each.bits[each.truth] for each in lineups], np.float64)[number],
        ceiling_bits=np.log2(choices)[number],
        has_choice=sizes[number] > 1,
        true_share=candidates.share[candidates.true][number],
        backed=np.where(choice == NO_BET, NO_BET, first[number] + choice),
        stake=stake,
        right=choice == truth[number],
    )


def _numbered_lineups(condition: Condition) -> tuple[list[Lineup], Labels]:
    lineups, keys, known, draw = list[Lineup](), list[int](), dict[tuple[str, str], int](), []
    for session in condition.sessions:
        task = session.task
        assert task.lineups is not None
        if (key := (task.lineups.hash, task.folded.hash)) not in known:
            known[key] = len(known)
            for position, lineup in sorted(task.lineups.at.items()):
                lineups.append(lineup)
                keys.append(known[key] << 32 | position)
        draw.append(known[key])
    symbols = condition.symbols
    return lineups, np.searchsorted(
        keys, np.array(draw, np.int64)[symbols["session"]] << 32 | symbols["position"]
    )


def _choices(condition: Condition, truth: Labels, size: Labels) -> tuple[Labels, Floats]:
    """The candidate that each response backs, and the stake on it."""
    responses = condition.responses[condition.symbols["last_response"]]
    codes, code = np.unique(responses["symbol"], return_inverse=True)
    numbers = [int(unit) if named else NO_BET for named, unit in zip(codes, units_of(codes), strict=True)]
    choice, amount = np.array(numbers)[code], responses["amount"]
    # A logged probability is the share on the truth. Read as a bet on the side that it favours, it no longer tells
    # which that is. Of more than two candidates it does not say what was backed, so it counts only as staked.
    two_way = (choice == NO_BET) & (size == 2) & (abs(amount - 0.5) > 0)
    favoured = np.where(amount > 0.5, truth, 1 - truth)
    return np.where(two_way, favoured, choice), np.where(two_way, np.maximum(amount, 1 - amount), amount)
