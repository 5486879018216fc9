"""Shortcuts for setting up and playing a game."""

from shannon_lab.games.engine import GameState
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import ContextRule, Direction, Rules, Span, Task
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.passages import Passage


def new_game(text, game="guess", *spans, reverse=False, context="all", alphabet=None, language="en"):
    chosen = alphabet_for(language, alphabet, text=text)
    direction = Direction.REVERSE if reverse else Direction.FORWARD
    rules = Rules(game_named(game), chosen, direction, ContextRule.parse(context))
    passage = Passage("test", text)
    spans = spans or [(0, len(passage.folded(chosen)))]
    return GameState(Task(rules, passage, tuple(Span(*span) for span in spans)))


def play(game, *moves):
    outcome = None
    for move in moves:
        outcome = game.judge(move)
        game.advance(outcome)
    return outcome
