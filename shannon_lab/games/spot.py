"""Cover and King's gamble with a model as the bookmaker: bet on which candidate is the true one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.game import Belief, Bets, Turn
from shannon_lab.games.lineups import payoffs
from shannon_lab.games.moves import PASS, Move, MoveKind, Outcome, Played
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE, STAKE_KEYS, StakedGame
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import Unit

USUAL_OPTIONS = {"house": "mix", "choices": 8, "phrase": 1}
MOST_CHOICES = 64
LONGEST_PHRASE = 16
_STAKES = np.array(list(STAKE_KEYS.values()))


class Spot(StakedGame):
    name = "spot"
    title = "spotting the real word"
    method = "staked shares of a capital on which of several candidates was the text's own"
    unit = Unit.WORD
    moves = frozenset({MoveKind.CHOICE, MoveKind.PASS})
    imported_moves = frozenset({MoveKind.PROBABILITY, MoveKind.SKIP})
    bets = Bets.LINEUPS
    controls = "choice"
    option_keys = tuple(USUAL_OPTIONS)
    usual_length = 30
    seconds_a_unit = 5

    def options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return USUAL_OPTIONS | super().options(given)

    def judge(self, turn: Turn, move: Move) -> Outcome:
        lineup = turn.lineup
        assert lineup is not None
        candidates = lineup.candidates
        odds, amount = candidates[lineup.truth].odds, -1 if move.amount is None else move.amount
        if move.kind is MoveKind.SKIP and lineup.has_choice:
            raise IllegalMoveError("Only a question with a single candidate is skipped.")
        if move.kind in (MoveKind.PASS, MoveKind.SKIP):
            return Outcome(turn.position, move, 0, False, True, 1 / odds, 1.0)
        if move.kind is MoveKind.PROBABILITY:
            if not 0 <= amount <= 1:
                raise IllegalMoveError("A probability lies between 0 and 1.")
            return Outcome(turn.position, move, 1, amount * odds > 1, True, amount, amount * odds)
        if move.symbol not in [*map(str, range(len(candidates)))]:
            raise IllegalMoveError(
                f"The choice is the number of a candidate, from 0 to {len(candidates) - 1}."
            )
        if not LOWEST_STAKE <= amount <= HIGHEST_STAKE:
            raise IllegalMoveError(
                f"A stake is a share of the capital, from {LOWEST_STAKE} to {HIGHEST_STAKE}."
            )
        choice = int(move.symbol or 0)
        hit = choice == lineup.truth
        payoff = payoffs(candidates[choice].odds, amount)[not hit]
        return Outcome(turn.position, move, 1, hit, True, payoff / odds, payoff)

    def simulated_moves(self, belief: Belief, candidates: Sequence[str]) -> Iterator[Move]:
        """The best bet that the keys allow. A candidate is listed once for each time that it was drawn."""
        numbers = {text: number for number, text in enumerate(dict.fromkeys(candidates))}
        slots = [numbers[text] for text in candidates]
        chance, odds = np.bincount(slots, belief)[:, None], len(slots) / np.bincount(slots)[:, None]
        right, wrong = np.log2(payoffs(odds, _STAKES))  # type: ignore[arg-type]
        growth = chance * right + (1 - chance) * wrong
        choice, key = np.unravel_index(growth.argmax(), growth.shape)
        yield Move.choice(int(choice), float(_STAKES[key])) if growth.max() > 0 else PASS

    def par(self, odds: float) -> float:
        return 1.0

    def offers_pass(self, misses: int) -> bool:
        return True

    def verdict(self, played: Played) -> tuple[bool, str]:
        key = "words.spotted" if played.hit else "words.not_spotted" if played.guesses else "words.no_bet"
        return (played.payoff or 0) >= 1, key

    def difficulty(self, played: Played) -> int:
        return sum((played.payoff or 0) < payoff for payoff in (1.5, 1, 0.5))


def choice_keys(alphabet: Alphabet) -> list[str]:
    """The keys of the candidates: the alphabet's first letters, which the subject's keyboard is sure to have."""
    return [key for key in alphabet.symbols if len(key) == 1 and key.isalpha() and not key.isupper()][
        :MOST_CHOICES
    ]
