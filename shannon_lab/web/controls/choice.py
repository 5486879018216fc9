"""The controls of the spot game: a candidate and a stake."""

from shannon_lab.games.commentary import odds_payoffs
from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.spot import choice_keys
from shannon_lab.games.stakes import STAKE_KEYS, factor
from shannon_lab.games.task import Rules
from shannon_lab.games.view import GameView
from shannon_lab.web.bodies import Body, Count, Number, checked
from shannon_lab.web.replies import Json


class _Bet(Body):
    choice: Count
    stake: Number


class Choice:
    def move(self, fields: Json, rules: Rules) -> Move:
        if fields.get("pass") is True:
            return PASS
        bet = checked(fields, _Bet)
        return Move.choice(bet.choice, bet.stake)

    def rules_json(self, rules: Rules) -> Json:
        return {"choice_keys": choice_keys(rules.alphabet), "stakes": list(STAKE_KEYS.items())}

    def game_json(self, view: GameView) -> Json:
        return {
            "candidates": [candidate._asdict() for candidate in view.candidates],
            "odds_shown": [factor(candidate.odds) for candidate in view.candidates],
            "pays": {
                factor(odds): [odds_payoffs(odds, stake) for stake in STAKE_KEYS.values()]
                for odds in sorted({candidate.odds for candidate in view.candidates})
            },
        }
