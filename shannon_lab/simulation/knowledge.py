"""What a simulated subject has to go on at each place of a task: some candidates, and a model's chance for each."""

import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from shannon_lab.analysis.predictions import Predictor
from shannon_lab.games.engine import GameState
from shannon_lab.games.game import Belief
from shannon_lab.games.lineups import Lineup
from shannon_lab.games.task import Rules, Task
from shannon_lab.models.protocol import Ability
from shannon_lab.models.registry import GivenModel
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.simulation.players import Player
from shannon_lab.text.units import SPACE, Unit

_DRAWS = 200
_WORDS_IN_MIND = 3
_SURE_BITS = 40


class Hunch(NamedTuple):
    belief: Belief
    candidates: Sequence[str]


class Knowledge:
    """One model, which all the subjects of a simulation share. It never sees the unit that is asked, but in checks."""

    def __init__(self, model: GivenModel, conditions: Sequence[Rules], seed: int) -> None:
        self._seed = seed
        self._letters = cache(lambda: Predictor(model))
        self._words = cache(lambda alphabet: WordPredictor(model, alphabet))
        self._drawn: dict[tuple[Rules, str], Counter[str]] = {}
        self._ratio: dict[tuple[str, Lineup], Belief] = {}
        for rules in conditions:
            if rules.game.unit is Unit.SYMBOL:
                self._letters().model_for(rules)
            else:
                self._words(rules.alphabet).require(Ability.ANY_WORDS if rules.house else Ability.DRAWS)

    def hunches(self, tasks: Sequence[Task], player: Player, rng: np.random.Generator) -> list[Hunch]:
        """One for each unit of tasks that share their rules, in play order."""
        rules = tasks[0].rules
        if rules.house:
            return [_judged(*entry, player, rng) for entry in self._ratios(tasks)]
        if rules.game.unit is Unit.WORD:
            contexts = [context for task in tasks for context in task.contexts()]
            return [_recalled(drawn, player, rng) for drawn in self._draws(rules, contexts)]
        rows = [self._letters().predictions(task, np.array(task.places)) for task in tasks]
        return [Hunch(belief, rules.alphabet.symbols) for belief in player.beliefs(np.concatenate(rows), rng)]

    def _ratios(self, tasks: Sequence[Task]) -> list[tuple[Lineup, Belief]]:
        """For each lineup that is shown: how much likelier than the house this model finds each candidate."""
        shown = [
            (context, lineup)
            for task in tasks
            if task.lineups
            for context, lineup in zip(task.contexts(), task.lineups.questions, strict=True)
            if lineup.has_choice
        ]
        new = [(context, lineup) for context, lineup in shown if (context, lineup) not in self._ratio]
        phrases = [[tuple(text.split(SPACE, lineup.words - 1)) for text in lineup.texts] for _, lineup in new]
        found = self._words(tasks[0].rules.alphabet).bits([context for context, _ in new], phrases)
        for (context, lineup), bits in zip(new, found, strict=True):
            lead = np.array(lineup.bits, float) - bits
            self._ratio[context, lineup] = np.exp2(np.nan_to_num(lead).clip(-_SURE_BITS, _SURE_BITS))
        return [(lineup, self._ratio[context, lineup]) for context, lineup in shown]

    def _draws(self, rules: Rules, contexts: Sequence[str]) -> list[Counter[str]]:
        new = [context for context in dict.fromkeys(contexts) if (rules, context) not in self._drawn]
        seeds = [self._seed << 32 | zlib.crc32(context.encode()) for context in new]
        for context, draws in zip(
            new, self._words(rules.alphabet).draws(new, _DRAWS, seed=seeds), strict=True
        ):
            self._drawn[rules, context] = Counter(word for (word,) in draws)
        return [self._drawn[rules, context] for context in contexts]


def known_answer(state: GameState) -> Hunch:
    """What an attentive subject makes of an attention check, which enters no estimate."""
    task, lineup = state.task, state.lineup
    truth = lineup.texts[lineup.truth] if lineup else task.folded.units[state.position]
    others = task.rules.alphabet.symbols if task.folded.unit is Unit.SYMBOL else [truth]
    candidates = np.repeat(lineup.texts, lineup.draws).tolist() if lineup else others
    right = np.array([candidate == truth for candidate in candidates])
    return Hunch(right / right.sum(), candidates)


def _recalled(drawn: Counter[str], player: Player, rng: np.random.Generator) -> Hunch:
    """A few words come to mind, each as often as the model draws it."""
    words, shares = list(drawn), np.array(list(drawn.values())) / drawn.total()
    in_mind = np.unique(rng.choice(len(words), _WORDS_IN_MIND, p=shares))
    return Hunch(player.beliefs(shares[in_mind], rng), [words[number] for number in in_mind])


def _judged(lineup: Lineup, ratios: Belief, player: Player, rng: np.random.Generator) -> Hunch:
    """Each draw is the truth with a chance in proportion to its ratio."""
    slots = np.repeat(np.arange(len(lineup.texts)), lineup.draws)
    weights = player.beliefs(ratios, rng)[slots]
    return Hunch(weights / weights.sum(), [lineup.texts[slot] for slot in slots])
