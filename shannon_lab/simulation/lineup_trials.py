"""Simulated studies of betting against a house, on a made-up language of words whose entropy is known exactly."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, Log, condition_of
from shannon_lab.games.engine import GameState
from shannon_lab.games.lineups import Lineup
from shannon_lab.games.moves import SKIP, Move
from shannon_lab.games.spot import Spot
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.simulation.known_source import ALPHABET, Floats
from shannon_lab.store.lineups import lineups_of
from shannon_lab.store.responses import RESPONSE_DTYPE
from shannon_lab.store.sessions import Origin, SessionRecord
from shannon_lab.store.studies import StudyRecord
from shannon_lab.store.subjects import Subject
from shannon_lab.text.passages import Passage
from shannon_lab.text.units import SPACE, unit_code

WORDS = ["".join(letters) for letters in itertools.product("bdfgklmnpr", "aeiou", "stvz")]
_SHARPNESS = 2.3


@dataclass(frozen=True)
class KnownHouse:
    """A Markov chain of about 5 bits a word, and a house that knows part of it."""

    house_knows: float = 0.5
    """The share of the variance of the source's log-probabilities. At 1 the text is the house's own."""

    @cached_property
    def source(self) -> Floats:
        """P(word | the word before) at [before, word]."""
        return self._rows(1)

    @cached_property
    def house(self) -> Floats:
        return self._rows(self.house_knows)

    @cached_property
    def usual(self) -> Floats:
        """The stationary distribution."""
        shares: Floats = np.linalg.matrix_power(self.source, 256)[0]
        return shares

    @property
    def entropy(self) -> float:
        return float(self.usual @ (self.source * -np.log2(self.source)).sum(axis=1))

    @property
    def house_bits(self) -> float:
        return float(self.usual @ (self.source * -np.log2(self.house)).sum(axis=1))

    def _rows(self, known: float) -> Floats:
        shared, own = np.random.default_rng(0).standard_normal((2, len(WORDS), len(WORDS)))
        liking = shared * self.house_knows**0.5 + own * max(known - self.house_knows, 0) ** 0.5
        weights = np.exp(_SHARPNESS * liking)
        rows: Floats = weights / weights.sum(axis=1, keepdims=True)
        return rows


class Bettor(NamedTuple):
    """The defaults make an ideal subject, who is held only to one choice and one of the stakes on offer."""

    insight: float = 1.0
    """The power to which they raise the source's odds against the house's. At 0 they know nothing."""
    noise: float = 0.0
    """Standard deviation of the error in their log-odds."""
    copies: float = 0.0
    """The share of the questions on which they look the truth up."""


class PlayedLineups(NamedTuple):
    condition: Condition
    free_gain: float
    """The mean log₂ payoff of an ideal subject who divides the capital freely, which the game does not allow."""


def play_lineups(
    words: KnownHouse, bettors: Sequence[Bettor], *, choices: int, passages: int, length: int, seed: int
) -> PlayedLineups:
    """Everyone plays every passage, with the same candidates, through the engine."""
    rng, logs, free = np.random.default_rng(seed), list[Log](), list[float]()
    rules = Rules(Spot(), ALPHABET, options=(("choices", choices), ("house", "known"), ("phrase", 1)))
    subjects = [Subject(f"{seed}-{number}", f"s{number}", True) for number in range(len(bettors))]
    for _ in range(passages):
        task, ratios = _dealt(words, rules, length, rng)
        assert task.lineups is not None
        for lineup, ratio in zip(task.lineups.questions, ratios, strict=True):
            free.append(np.log2(ratio[lineup.truth] * choices / (ratio @ lineup.draws)))
        for subject, bettor in zip(subjects, bettors, strict=True):
            number = len(logs)
            record = SessionRecord(
                number, str(number), subject, "", None, task, Origin.IMPORT, number, number
            )
            logs.append((record, _responses(task, ratios, bettor, rng)))
    return PlayedLineups(condition_of(StudyRecord("", "known words", 1, "{}"), logs), float(np.mean(free)))


def _dealt(
    words: KnownHouse, rules: Rules, length: int, rng: np.random.Generator
) -> tuple[Task, list[Floats]]:
    """A task, and for each candidate of each lineup how much likelier the source finds it than the house does."""
    text, lineups, ratios = [int(rng.choice(len(WORDS), p=words.usual))], [], []
    random, numbers = Random(int(rng.integers(2**62))), {word: number for number, word in enumerate(WORDS)}
    for position in range(1, length + 1):
        source, house = words.source[text[-1]], words.house[text[-1]]
        text.append(int(rng.choice(len(WORDS), p=source)))
        decoys = rng.choice(len(WORDS), rules.choices - 1, p=house).tolist()
        bits = {WORDS[number]: -float(np.log2(house[number])) for number in (*decoys, text[-1])}
        lineups.append(
            Lineup.shuffled(position, 1, WORDS[text[-1]], [WORDS[n] for n in decoys], bits, random)
        )
        ratios.append((source / house)[[numbers[word] for word in lineups[-1].texts]])
    passage = Passage("known", SPACE.join(WORDS[number] for number in text))
    return Task(rules, passage, (Span(1, length + 1),), lineups=lineups_of(lineups)), ratios


def _responses(
    task: Task, ratios: Sequence[Floats], bettor: Bettor, rng: np.random.Generator
) -> NDArray[Any]:
    game, rows = GameState(task, imported=True), []
    for ratio in ratios:
        lineup = game.lineup
        assert lineup is not None
        move = SKIP
        if lineup.has_choice and rng.random() < bettor.copies:
            move = Move.choice(lineup.truth, 0.9)
        elif lineup.has_choice:
            slots = np.repeat(np.arange(len(ratio)), lineup.draws)
            weights = (ratio**bettor.insight * np.exp(bettor.noise * rng.standard_normal(len(ratio))))[slots]
            move = next(
                task.rules.game.simulated_moves(weights / weights.sum(), [lineup.texts[n] for n in slots])
            )
        game.advance(outcome := game.judge(move))
        named = (unit_code(move.symbol), move.amount) if move.symbol else (0, np.nan)
        rows.append((0, lineup.position, *named, *outcome[2:], np.nan, np.nan))
    return np.array(rows, RESPONSE_DTYPE)
