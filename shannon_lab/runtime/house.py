"""The house's decoys. They are drawn once, before play, and everyone who gets the same text gets the same ones."""

import math
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random
from typing import NamedTuple

from shannon_lab.errors import LabError
from shannon_lab.games.lineups import Lineup
from shannon_lab.games.task import Rules, Task
from shannon_lab.progress import Track, untracked
from shannon_lab.runtime.worker import Worker
from shannon_lab.store.database import Database
from shannon_lab.store.lineups import drawn_for, lineups_of, save_draw
from shannon_lab.store.studies import content_hash
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE, Unit

_AT_ONCE, _AT_ONCE_IF_SLOW = 200, 10


class Question(NamedTuple):
    position: int
    context: str
    truth: tuple[str, ...]
    seed: int


class UndrawnError(LabError):
    """Some tasks have no decoys yet. Pass them to `draw_decoys` outside any transaction, and try again."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        super().__init__("The decoys for this text are not drawn yet. Try again in a moment.")
        self.tasks = tasks


def with_lineups(db: Database, tasks: Sequence[Task], *, simulated: bool) -> list[Task]:
    """The tasks, each with its stored lineups if its game has a house."""
    dealt = [
        replace(task, lineups=drawn_for(db, _request(task, simulated))) if task.rules.house else task
        for task in tasks
    ]
    if undrawn := [task for task in dealt if task.rules.house and task.lineups is None]:
        raise UndrawnError(undrawn)
    return dealt


def lacking_decoys(db: Database, tasks: Sequence[Task]) -> list[Task]:
    return list(_undrawn(db, tasks, simulated=False).values())


def check_house(rules: Rules) -> None:
    """Refuse a model that cannot draw words, without loading it."""
    from shannon_lab.models.protocol import Ability
    from shannon_lab.models.word_predictor import WordPredictor

    WordPredictor(str(rules.house), rules.alphabet).require(Ability.DRAWS)


def lineups_for(house: str, alphabet: Alphabet, choices: int, questions: Sequence[Question]) -> list[Lineup]:
    """Plain draws, never filtered: the bound rests on that. The questions are all of one length."""
    from shannon_lab.models.word_predictor import WordPredictor

    model, contexts = WordPredictor(house, alphabet), [question.context for question in questions]
    randoms = [Random(question.seed) for question in questions]
    seeds = [random.getrandbits(128) for random in randoms]
    drawn = model.draws(contexts, choices - 1, seed=seeds, words=len(questions[0].truth))
    # The truth comes last, so that it keeps its own loss if a decoy reads the same.
    phrases = [[*decoys, question.truth] for question, decoys in zip(questions, drawn, strict=True)]
    lineups = []
    for question, random, some, bits in zip(
        questions, randoms, phrases, model.bits(contexts, phrases), strict=True
    ):
        *decoys, truth = texts = [SPACE.join(phrase) for phrase in some]
        if not math.isfinite(bits[-1]):
            raise LabError(
                f"{house} gives {truth!r} no chance at all, so it cannot be the house on this text."
            )
        losses = {
            text: round(loss, 6) for text, loss in zip(texts, bits.tolist(), strict=True) if loss < math.inf
        }
        lineups.append(Lineup.shuffled(question.position, len(question.truth), truth, decoys, losses, random))
    return lineups


def draw_decoys(
    db: Database,
    tasks: Sequence[Task],
    track: Track = untracked,
    *,
    simulation_seed: int | None = None,
    draw: Callable[[str, Alphabet, int, Sequence[Question]], list[Lineup]] = lineups_for,
) -> None:
    """Draw and store what the tasks lack. A model is loaded only if something is lacking.

    People's decoys and their order come from the system's randomness, so that nothing on a screen predicts them.
    Simulated subjects have decoys of their own, from their seed.
    """
    undrawn = _undrawn(db, tasks, simulation_seed is not None)
    asked = [
        ((str(task.rules.house), task.rules.alphabet, task.rules.choices, len(q.truth)), request, q)
        for request, task in undrawn.items()
        for q in _questions(task, request, simulation_seed)
    ]
    if not asked:
        return
    from shannon_lab.models.registry import resolve_model

    batches = []
    for (house, alphabet, choices, _), alike in groupby(asked, key=lambda entry: entry[0]):
        entries, size = list(alike), _AT_ONCE_IF_SLOW if resolve_model(house).slow else _AT_ONCE
        batches += [
            (house, alphabet, choices, entries[at : at + size]) for at in range(0, len(entries), size)
        ]
    found: dict[str, list[Lineup]] = {request: [] for request in undrawn}
    for house, alphabet, choices, entries in track(batches, "Drawing decoys"):
        lineups = draw(house, alphabet, choices, [question for _, _, question in entries])
        with db.transaction():  # Batch by batch, so that an interruption loses little.
            for (_, request, _), lineup in zip(entries, lineups, strict=True):
                found[request].append(lineup)
                if len(found[request]) == len(undrawn[request].places):
                    save_draw(db, request, lineups_of(found[request]))


def draw_decoys_apart(db: Database, tasks: Sequence[Task], track: Track) -> None:
    """`draw_decoys` in another process, so that a server does not keep the model's memory."""
    worker = Worker(linger_s=1)
    draw_decoys(db, tasks, track, draw=lambda *asked: worker.submit(lineups_for, *asked).result())


def _undrawn(db: Database, tasks: Sequence[Task], simulated: bool) -> dict[str, Task]:
    requests = {_request(task, simulated): task for task in tasks if task.rules.house}
    return {request: task for request, task in requests.items() if drawn_for(db, request) is None}


def _request(task: Task, simulated: bool) -> str:
    rules = task.rules
    return content_hash(
        rules.alphabet.to_json(), str(rules.context), rules.options, task.folded.hash, task.spans, simulated
    )


def _questions(task: Task, request: str, simulation_seed: int | None) -> list[Question]:
    words, variant = task.folded.units, task.variant
    truths = [
        tuple(words[position : min(span.stop, position + task.rules.stride)])
        for span in task.spans
        for position in task.positions(span)
    ]
    if variant and variant.target:
        # A target is one unit even if it has several words, but its decoys must have as many.
        printed = task.passage.folded(task.rules.alphabet, Unit.WORD)
        truths = [tuple(printed.units[slice(*printed.positions_in_print(*variant.target))]) or truths[0]]
    random = secrets.SystemRandom() if simulation_seed is None else Random(f"{simulation_seed} {request}")
    return [
        Question(position, context, truth, random.getrandbits(128))
        for position, context, truth in zip(task.places, task.contexts(), truths, strict=True)
    ]
