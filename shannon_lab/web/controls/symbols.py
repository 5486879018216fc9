"""The controls that name symbols of an alphabet: guesses, spreads and wagers."""

from pydantic import Field

from shannon_lab.games.commentary import prospect
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE, STAKE_KEYS, factor
from shannon_lab.games.task import Rules
from shannon_lab.games.view import GameView
from shannon_lab.text.keyboard import symbols_by_key, unfinished_spellings
from shannon_lab.web.bodies import Body, Number, OptionalNumber, Text, checked
from shannon_lab.web.limits import RefusedError
from shannon_lab.web.replies import Json


class _Symbol(Body):
    symbol: Text
    stake: OptionalNumber = None


class _Shares(Body):
    shares: dict[Text, Number] = Field(description="a number from 0 to 1 for each symbol that it names")


class Symbols:
    def move(self, fields: Json, rules: Rules) -> Move:
        symbol_for = rules.alphabet.symbol_for_key
        if fields.get("pass") is True:
            return PASS
        if "shares" not in fields:
            named = checked(fields, _Symbol)
            return rules.game.move_on(symbol_for(named.symbol) or named.symbol[:20], named.stake)
        given = checked(fields, _Shares).shares
        shares = {symbol_for(key) or key: share for key, share in given.items()}
        if len(shares) < len(given):
            raise RefusedError(400, "malformed", "'shares' names one symbol twice.")
        return Move.spread(shares)

    def rules_json(self, rules: Rules) -> Json:
        return {
            "symbols": rules.alphabet.symbols,
            "keys": symbols_by_key(rules.alphabet),
            "unfinished": sorted(unfinished_spellings(rules.alphabet)),
            "stakes": list(STAKE_KEYS.items()),
            "stake_range": (LOWEST_STAKE, HIGHEST_STAKE),
        }

    def game_json(self, view: GameView) -> Json:
        return {}


class Wager(Symbols):
    def game_json(self, view: GameView) -> Json:
        return {
            "payoffs": {key: [*map(factor, view.payoffs(stake))] for key, stake in STAKE_KEYS.items()},
            "prospects": {key: prospect(view, stake) for key, stake in STAKE_KEYS.items()},
        }
