"""Trying to beat a house on text that it wrote itself. If any trick gains, something gives the truth away."""

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from shannon_lab.games.moves import Move
from shannon_lab.games.view import GameView
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.runtime.enrolment import tasks_ahead
from shannon_lab.runtime.entry import Entrant, join
from shannon_lab.runtime.free_play import free_play
from shannon_lab.runtime.house import draw_decoys
from shannon_lab.store.database import Database
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.passages import Passage

_OPENING = "it was late in the day when "
_STAKE = 0.6


class Clue(NamedTuple):
    """All that a subject can tell of one candidate."""

    place: int
    text: str
    odds: float
    context: str
    wait_ns: int
    """How long the lineup took to come."""


TRICKS: dict[str, Callable[[Clue], float]] = {
    "first": lambda clue: -clue.place,
    "last": lambda clue: clue.place,
    "longest": lambda clue: len(clue.text),
    "shortest": lambda clue: -len(clue.text),
    "odd case or marks": lambda clue: not (clue.text.islower() and clue.text.replace(" ", "").isalpha()),
    "first in the alphabet": lambda clue: -ord(clue.text[0]),
    "longest odds": lambda clue: clue.odds,
    "shortest odds": lambda clue: -clue.odds,
    "seen before": lambda clue: f" {clue.text} " in f" {clue.context} ",
    "by the wait": lambda clue: clue.place == clue.wait_ns.bit_length() % 4,
}
"""Each backs the candidate that it scores highest."""


def play_tricks(
    db: Database, house: str, *, passages: int, words: int, phrase: int = 1, seed: int = 0
) -> None:
    """Each trick plays as a simulated subject, with the real house's decoys, into the log."""
    lead_in = len(_OPENING.split())
    for number, text in enumerate(_written_by(house, passages, words, phrase, seed)):
        passage = Passage(f"{house} {number}", text)
        design = free_play(
            db,
            game="spot",
            passage=passage,
            start=lead_in,
            words=words,
            house=house,
            choices=4,
            phrase=phrase,
        )
        draw_decoys(db, tasks_ahead(db, design), simulation_seed=seed + 1)
        for name, trick in TRICKS.items():
            visit = join(db, design, Entrant(name, simulated=True))
            with db.transaction():
                began = time.perf_counter_ns()
                while not (view := visit.view()).done and view.game:
                    choice = _chosen(view.game, trick, time.perf_counter_ns() - began)
                    began = time.perf_counter_ns()
                    visit.respond(visit.seq, Move.choice(choice, _STAKE))


def _chosen(view: GameView, trick: Callable[[Clue], float], wait_ns: int) -> int:
    context = view.lead_in + view.recent
    return int(np.argmax([trick(Clue(n, *each, context, wait_ns)) for n, each in enumerate(view.candidates)]))


def _written_by(house: str, passages: int, words: int, phrase: int, seed: int) -> Iterator[str]:
    """Question by question, since the house draws each after the text as it is shown."""
    model, texts = WordPredictor(house, alphabet_for("en")), [_OPENING] * passages
    for step in range(0, words, phrase):
        drawn = model.draws(texts, 1, seed=seed << 20 | step, words=min(phrase, words - step))
        texts = [f"{text}{' '.join(own)} " for text, [own] in zip(texts, drawn, strict=True)]
    return map(str.strip, texts)
