"""The estimators for each kind of `Bets`."""

from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.estimators.base import Estimators
from shannon_lab.analysis.estimators.guesses import RankedGuesses, SingleGuess
from shannon_lab.analysis.estimators.lineups import AgainstTheHouse
from shannon_lab.analysis.estimators.stakes import Stakes
from shannon_lab.analysis.estimators.words import TypedWords
from shannon_lab.games.game import Bets

ESTIMATORS: dict[Bets, type[Estimators]] = {
    Bets.RANKED_GUESSES: RankedGuesses,
    Bets.SINGLE_GUESS: SingleGuess,
    Bets.STAKES: Stakes,
    Bets.WORDS: TypedWords,
    Bets.LINEUPS: AgainstTheHouse,
}


def estimators_for(condition: Condition) -> Estimators:
    return ESTIMATORS[condition.rules.game.bets](condition)
