"""Dealing in free play: the next text that a subject, or a whole round, has not seen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from shannon_lab.errors import LabError
from shannon_lab.games.game import Game
from shannon_lab.games.task import Span, Task
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.history import History
from shannon_lab.store.database import Database
from shannon_lab.store.responses import positions_answered
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.store.visits import free_play_visits
from shannon_lab.studies.materials import Materials
from shannon_lab.studies.spans import clean_span, exact_span
from shannon_lab.text.passages import Passage
from shannon_lab.text.repeats import Seen, SharedText
from shannon_lab.text.units import Folded

# A whole class joins with the same texts behind it, and comparing a novel with them takes a moment.
_shared_text = lru_cache(maxsize=2)(SharedText)


def next_tasks(
    db: Database, design: StudyDesign, seen: Sequence[SessionRecord] = (), *, simulated: bool = False
) -> list[Task]:
    """What someone who has been dealt these sessions has not seen. When nothing is left, they practise."""
    [materials] = design.dealer.materials
    if not materials.block.items:
        return [_next_span(db, materials, seen, materials.block.start)]
    arrival = free_play_visits(db, design.free_play, simulated=simulated)
    tasks = design.dealer.deal(arrival % design.dealer.lists + 1, arrival)
    sheet = {passage.hash for passage in materials.passages}
    met = {session.task.item for session in seen if session.task.passage.hash in sheet}
    history = History(seen, design.dealer.materials)
    return [task for task in tasks if task.item not in met and not history.spoils(task)] or [
        replace(task, practice=True) for task in tasks
    ]


def round_tasks(
    db: Database, design: StudyDesign, seen: Sequence[SessionRecord], earlier_rounds: Sequence[SessionRecord]
) -> list[Task]:
    """The text that a whole round plays: new while the passage lasts. Whoever has seen it gets text of their own."""
    [materials] = design.dealer.materials
    if materials.block.items:
        return next_tasks(db, design, seen)
    start = materials.block.start
    shared = _next_span(db, materials, earlier_rounds if start is None else (), start)
    if shared.practice:
        shared = _next_span(db, materials, (), start)
    if not _shown_so_far(db, seen, materials, None).at(shared.folded, np.arange(*shared.spans[0])).any():
        return [shared]
    try:
        return [_next_span(db, materials, seen, None)]
    except LabError:  # Only the teacher's own start can be played.
        return [replace(shared, practice=True)]


def _next_span(db: Database, materials: Materials, seen: Sequence[SessionRecord], start: int | None) -> Task:
    block, [rules] = materials.block, materials.conditions
    # With a start of their own choosing, people may compare the games on one span.
    shown = _shown_so_far(db, seen, materials, None if start is None else rules.game)
    # Where no length was asked for, a short text with a foreign name in it is played as far as it can be.
    usual = rules.game.usual_length
    lengths = [usual >> halved for halved in range(1 if block.length else usual.bit_length())]
    for length, practice in product(lengths, (False, True)):
        for passage in materials.passages:
            folded = rules.folded(passage)
            for unseen in (
                _unseen_stretches(shown, folded) if seen and not practice else [Span(0, len(folded))]
            ):
                span = _span(materials, passage, unseen, start, length)
                if span and unseen.start <= span.start and span.stop <= unseen.stop:
                    return Task(rules, passage, (span,), materials.offers_aids(rules), practice)
    unit = rules.game.unit
    raise LabError(
        f"{materials.passages[0].name} has no stretch of {block.length or 'enough'} {unit}s without digits or "
        f"foreign letters, which folding loses. Ask for fewer with --{unit}s, or name a place with --start."
    )


def _span(materials: Materials, passage: Passage, unseen: Span, start: int | None, usual: int) -> Span | None:
    block, [rules] = materials.block, materials.conditions
    folded = rules.folded(passage)
    symbols = block.length or max(1, min(usual, len(folded) - (block.start or 0)))
    if start is not None:
        return exact_span(folded, start, symbols, passage.name)
    if len(materials.items) == 1:
        exact_span(folded, 0, symbols, passage.name)  # It refuses a passage that is too short.
    return clean_span(folded, symbols, unseen, reverse=rules.reverse)


def _shown_so_far(
    db: Database, sessions: Sequence[SessionRecord], materials: Materials, game: Game | None
) -> Seen:
    """All up to the furthest that these sessions have got in each text, in one game or in any."""
    sessions = [session for session in sessions if game in (None, session.task.rules.game)]
    passages = [*(session.task.passage for session in sessions), *(materials.passages if sessions else ())]
    seen = Seen(_shared_text(frozenset(passage.text for passage in passages)))
    for session in sessions:
        task = session.task
        # An unfinished session keeps its whole span, or resuming it would be spoiled.
        whole = (min(task.spans).start, max(task.spans).stop - 1)
        if answered := whole if game is None else positions_answered(db, session.id):
            lowest, highest = answered
            seen.add(task.folded, *((lowest, len(task.folded)) if task.rules.reverse else (0, highest + 1)))
    return seen


def _unseen_stretches(seen: Seen, folded: Folded) -> list[Span]:
    """The longest first."""
    edges = np.flatnonzero(np.diff(~seen.at(folded, np.arange(len(folded))), prepend=False, append=False))
    return sorted(map(Span._make, edges.reshape(-1, 2).tolist()), key=lambda span: span.start - span.stop)
