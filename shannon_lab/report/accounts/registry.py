"""The account of each kind of `Bets`."""

from shannon_lab.analysis.results import ConditionResult
from shannon_lab.games.game import Bets
from shannon_lab.games.registry import game_named
from shannon_lab.report.accounts.base import Account
from shannon_lab.report.accounts.letters import RankedGuesses, SingleGuess, Stakes
from shannon_lab.report.accounts.lineups import AgainstTheHouse
from shannon_lab.report.accounts.words import TypedWords

ACCOUNTS: dict[Bets, type[Account]] = {
    Bets.RANKED_GUESSES: RankedGuesses,
    Bets.SINGLE_GUESS: SingleGuess,
    Bets.STAKES: Stakes,
    Bets.LINEUPS: AgainstTheHouse,
    Bets.WORDS: TypedWords,
}


def account_of(c: ConditionResult) -> Account:
    return ACCOUNTS.get(game_named(c.game).bets, Account)(c)
