"""The account of each kind of `Bets`."""

from shannon_lab.analysis.results import ConditionResult
from shannon_lab.games.game import Bets
from shannon_lab.games.registry import game_named
from shannon_lab.report.accounts.base import Account

ACCOUNTS: dict[Bets, type[Account]] = {}


def account_of(c: ConditionResult) -> Account:
    return ACCOUNTS.get(game_named(c.game).bets, Account)(c)
