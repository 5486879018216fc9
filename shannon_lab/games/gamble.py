"""Cover and King's game: name a symbol, stake a share of what is left, and go on until right."""

from collections.abc import Iterator, Sequence

import numpy as np

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.game import Belief, Turn
from shannon_lab.games.moves import PASS, Move, MoveKind, Outcome
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE, STAKE_KEYS, StakedGame

_STAKES = np.array(list(STAKE_KEYS.values()))
_WORTH_A_BET = 0.04  # Below this even the smallest stake is too much, and the rest is better spread evenly.


class Gamble(StakedGame):
    name = "gamble"
    title = "gambling"
    method = "staked shares of a capital on what each symbol would be (Cover and King, 1978)"
    moves = frozenset({MoveKind.WAGER, MoveKind.PASS})
    controls = "wager"
    several_moves = True
    usual_length = 75
    seconds_a_unit = 12

    def judge(self, turn: Turn, move: Move) -> Outcome:
        untried = len(turn.alphabet) - len(turn.misses)
        if move.kind is MoveKind.PROBABILITY:
            return self.paid_as_logged(turn, move)
        if move.kind is MoveKind.PASS:
            return self.paid(turn, move, turn.unstaked / untried)
        hit = turn.untried(move.symbol) == turn.truth
        lowest, highest = (0, 1) if turn.imported else (LOWEST_STAKE, HIGHEST_STAKE)
        if move.amount is None or not lowest <= move.amount <= highest:
            raise IllegalMoveError(
                f"A stake is a share of what is left, from {lowest} to {highest}, not {move.amount}."
            )
        share = wager_share(move.amount, turn.unstaked, untried, hit=hit)
        return self.paid(turn, move, share, hit=hit, settled=hit or untried == 2)

    def simulated_moves(self, belief: Belief, candidates: Sequence[str]) -> Iterator[Move]:
        order = np.argsort(-belief, kind="stable")
        for number, left in zip(order, np.cumsum(belief[order][::-1])[::-1], strict=True):
            chance = belief[number] / left if left else 0.0
            growth = chance * np.log(_STAKES) + (1 - chance) * np.log1p(-_STAKES)
            stake = float(_STAKES[growth.argmax()])
            yield PASS if chance < _WORTH_A_BET else Move.wager(candidates[number], stake)

    def offers_pass(self, misses: int) -> bool:
        return True


def wager_share(stake: float, unstaked: float, untried: int, *, hit: bool) -> float:
    """The share of the capital on the true symbol after a wager, with the rest spread evenly."""
    return unstaked * (stake if hit else (1 - stake) / (untried - 1))
