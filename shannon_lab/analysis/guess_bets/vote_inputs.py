"""One case for each round of a vote, with the inputs from which its candidate's chance is predicted."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.guess_bets.inputs import FREE, LONGEST_ODDS, NARROW, ROUNDING, WIDE, Input, on_each
from shannon_lab.stats.intervals import Floats, Labels
from shannon_lab.stats.logistic import logistic
from shannon_lab.stats.voting import Rounds

_RAISE = 4


@dataclass(frozen=True, eq=False)
class Voters:
    """What is known of each guess before its outcome."""

    log_odds: NDArray[np.floating]
    """Of its being right, from its subject alone."""
    tried: Labels
    space: NDArray[np.bool_]
    depth: Labels

    def tally(self, rounds: Rounds) -> Floats:
        """For each candidate, the sum of its voters' chances."""
        return np.bincount(rounds.candidate, logistic(self.log_odds[rounds.vote])).astype(np.float64)


def people_inputs(rounds: Rounds, voters: Voters) -> tuple[Floats, list[Input]]:
    """The mean log-odds of the candidate's own voters, and the inputs that correct it for the others."""
    leader, guess = rounds.leader, rounds.guess[rounds.leader]
    votes, weight = np.bincount(rounds.candidate), voters.tally(rounds)
    backers, backing = votes[leader], weight[leader]
    present, against = np.bincount(rounds.round, votes), np.bincount(rounds.round, weight) - backing
    weight[leader] = 0
    runner_up = np.maximum.reduceat(weight, np.flatnonzero(np.diff(rounds.round, prepend=-1)))

    def mean_of_backers(values: NDArray[np.number]) -> Floats:
        means: Floats = np.bincount(rounds.candidate, values)[leader] / backers
        return means

    offset, first = mean_of_backers(voters.log_odds[rounds.vote]), rounds.number == 0
    tried = mean_of_backers(np.log1p(voters.tried[rounds.vote], dtype=np.float32))
    agreement, dissent = np.log(backers), np.log(present / backers)
    return offset, [
        (FREE, np.ones(len(leader), np.bool_)),
        (WIDE, first),
        *on_each(first, WIDE, agreement, dissent, np.log1p(against / backing), np.log1p(runner_up / backing)),
        *on_each(first, NARROW, offset, offset * agreement, agreement * dissent, agreement**2 / 2),
        *on_each(first, NARROW, (present == backers) & (backers > 1), present == 1),
        *on_each(first, NARROW, voters.space[guess], voters.depth[guess] == 0),
        (NARROW, np.log1p(rounds.number) - tried),
        (NARROW, tried),
        *on_each(first, NARROW, *map(np.log1p, (backing, against, runner_up))),
        (NARROW, (voters.depth[guess] == 0) * agreement),
    ]


def model_inputs(
    rounds: Rounds, share: Floats, left: Floats, favourite: Floats, voters: Voters, people: Floats
) -> tuple[Floats, list[Input]]:
    """The model's log-odds for the candidate, and its inputs.

    `share` is the model's for each candidate. For each round, `left` is its share not ruled out, and `favourite`
    its highest share. `people` has the voters' log-odds.
    """
    own, first = share[rounds.leader], rounds.number == 0
    rivals = np.maximum(np.bincount(rounds.round, share) - own, 0)
    others = np.maximum(left - own, 0) + ROUNDING
    odds = np.clip(np.log(np.maximum(own, ROUNDING) / others), -LONGEST_ODDS, LONGEST_ODDS)
    sureness = np.minimum(np.log(favourite / (1 - favourite + ROUNDING)), LONGEST_ODDS) / 2
    depth = voters.depth[rounds.guess[rounds.leader]]
    log_depth = np.log1p(depth) - 1
    # The model's shares, each raised by the weight of its voters: how the candidate stands against its rivals.
    raised = np.maximum(share, ROUNDING) * (1 + _RAISE * voters.tally(rounds)) ** 2
    rest = np.bincount(rounds.round, raised) - raised[rounds.leader] + np.maximum(others - rivals, ROUNDING)
    together = np.clip(np.log(raised[rounds.leader] / rest), -LONGEST_ODDS, LONGEST_ODDS) / 2
    return odds, [
        *on_each(first, NARROW, odds, np.maximum(odds, 0), own == favourite, sureness, together),
        *on_each(first, WIDE, np.minimum(rivals / others, 1)),
        *on_each(first, NARROW, log_depth, odds * log_depth, odds * people / 3),
        (NARROW, odds * (depth == 0)),
        (NARROW, odds * np.log(np.bincount(rounds.candidate)[rounds.leader]) / 2),
        (NARROW, np.maximum(-3 - odds, 0)),
    ]
