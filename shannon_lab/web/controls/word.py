"""The controls of the cloze game: a typed word."""

from shannon_lab.games.cloze import LONGEST_ANSWER
from shannon_lab.games.moves import Move
from shannon_lab.games.task import Rules
from shannon_lab.games.view import GameView
from shannon_lab.web.bodies import Body, Text, checked
from shannon_lab.web.replies import Json


class _Typed(Body):
    word: Text


class Word:
    def move(self, fields: Json, rules: Rules) -> Move:
        return Move.word(checked(fields, _Typed).word)

    def rules_json(self, rules: Rules) -> Json:
        return {"longest_answer": LONGEST_ANSWER}

    def game_json(self, view: GameView) -> Json:
        return {}
