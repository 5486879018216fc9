"""The rounds of a committee that votes on a symbol.

Each member stands for their first guess that is not yet ruled out. The candidate with the most weight behind it
is put forward; if it is wrong it is ruled out, and its voters move on to their next guesses. So a round depends
only on the candidates ruled out before it, and never on where a member's guesses end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.intervals import Floats, Labels, numbered

_MOST_ROUNDS = 40


class Ballots(NamedTuple):
    """One entry for each guess, with the guesses of a play together and in order."""

    place: Labels
    option: Labels
    """Equal for the guesses that name one symbol at one place, and rising with the place."""
    weight: Floats
    hit: NDArray[np.bool_]
    last: NDArray[np.bool_]
    """Whether the play has no further guess."""


class Rounds(NamedTuple):
    """All the rounds at all the places, with their candidates and their votes."""

    number: Labels
    """For each round, how many came before it at its place."""
    leader: Labels
    """For each round, the candidate put forward."""
    round: Labels
    """For each candidate, the round that it stood in."""
    guess: Labels
    """For each candidate, one of the guesses that named it."""
    vote: Labels
    """For each vote, the guess that cast it."""
    candidate: Labels
    """For each vote, the candidate that it went to."""


def hold_rounds(ballots: Ballots, first_guesses: Labels) -> Rounds:
    """Vote among the plays that begin with these guesses, until the truth is found or no member has a guess left."""
    ruled_out = np.zeros(int(ballots.option.max()) + 1, np.bool_)
    held: list[Rounds] = []
    vote, rounds, candidates = first_guesses, 0, 0
    while len(vote) and len(held) < _MOST_ROUNDS:
        candidate = numbered(ballots.option[vote])
        tally = np.bincount(candidate, ballots.weight[vote])
        guess = np.empty(len(tally), np.intp)
        guess[candidate] = vote
        opens = np.diff(ballots.place[guess], prepend=-1) != 0
        round_ = np.cumsum(opens) - 1
        # A tie goes to the earlier option.
        level = np.flatnonzero(tally == np.maximum.reduceat(tally, np.flatnonzero(opens))[round_])
        leader = level[np.diff(round_[level], prepend=-1) != 0]
        number = np.full(len(leader), len(held))
        held.append(Rounds(number, leader + candidates, round_ + rounds, guess, vote, candidate + candidates))
        rounds, candidates = rounds + len(leader), candidates + len(tally)
        ruled_out[ballots.option[guess[leader]]] = True
        vote = _moved_on(ballots, vote[~ballots.hit[guess[leader]][round_][candidate]], ruled_out)
    return Rounds(*map(np.concatenate, zip(*held, strict=True)))


def _moved_on(ballots: Ballots, vote: Labels, ruled_out: NDArray[np.bool_]) -> Labels:
    """Each member's first guess that is not ruled out. Those who have none leave."""
    moving, staying = np.arange(len(vote)), np.ones(len(vote), np.bool_)
    while len(moving := moving[ruled_out[ballots.option[vote[moving]]]]):
        staying[moving] = ~ballots.last[vote[moving]]
        moving = moving[staying[moving]]
        vote[moving] += 1
    return vote[staying]
