"""Free play: a study of one block, set by a few options, that gives each subject text they have not seen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shannon_lab.errors import LabError
from shannon_lab.games.game import Game
from shannon_lab.games.registry import DEFAULT_GAME, game_named
from shannon_lab.games.spot import LONGEST_PHRASE, MOST_CHOICES
from shannon_lab.games.task import Direction, Span, Task
from shannon_lab.models.own_names import name_to_store
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.history import History
from shannon_lab.runtime.house import check_house, lacking_decoys
from shannon_lab.runtime.library import find_passage
from shannon_lab.store.database import Database
from shannon_lab.store.paths import takes_path
from shannon_lab.store.responses import positions_answered
from shannon_lab.store.sessions import SessionRecord, rules_hash
from shannon_lab.store.studies import content_hash
from shannon_lab.store.texts import variant_hash
from shannon_lab.store.visits import free_play_visits
from shannon_lab.studies.checks import key_problems
from shannon_lab.studies.definition import FREE_PLAY, Block
from shannon_lab.studies.lists import Dealer
from shannon_lab.studies.material_checks import sheet_problems
from shannon_lab.studies.materials import Materials
from shannon_lab.studies.spans import clean_span, exact_span
from shannon_lab.text.alphabet import language_code
from shannon_lab.text.frames import TableSource, name_of
from shannon_lab.text.item_sheets import read_items, sheet_as_passage
from shannon_lab.text.items import Item
from shannon_lab.text.losses import check_losses
from shannon_lab.text.passages import Passage, alphabet_of, starter_passages
from shannon_lab.text.repeats import Seen, SharedText
from shannon_lab.text.units import Folded

if TYPE_CHECKING:
    from shannon_lab.models.protocol import Model

# A whole class joins with the same texts behind it, and comparing a novel with them takes a moment.
_shared_text = lru_cache(maxsize=2)(SharedText)


@takes_path(Database.or_empty)
def free_play(
    db: Database,
    *,
    game: str = DEFAULT_GAME,
    passage: Passage | Path | str | None = None,
    items: "TableSource | None" = None,
    start: int | None = None,
    symbols: int | None = None,
    words: int | None = None,
    language: str | None = None,
    alphabet: str | None = None,
    reverse: bool = False,
    context: str = "all",
    aids: bool = True,
    feedback: "str | Model" = "",
    house: "str | Model | None" = None,
    choices: int | None = None,
    phrase: int | None = None,
) -> StudyDesign:
    """Check the options of one game, as `shannon-lab play` takes them. Nothing is stored.

    Without `passage`, the language's starters are played in turn. Without `start`, the span is the first clean
    one that the subject has not seen. `context` is `all`, `window:N` or `snippet:N`, then perhaps `folded`.
    With `items`, a sheet is played, and each subject gets the next list of its Latin square. In `spot`, the model
    `house` draws the decoys, `choices` counts them with the truth, and each is `phrase` words long.

    Returns
    -------
    StudyDesign
        For `join` or `simulate`.

    Examples
    --------
    >>> lab.free_play("lab.db", game="gamble", passage="bees", symbols=40).study.name
    'free-play'
    """
    unit = game_named(game).unit
    if any(count is not None and count < 1 for count in (symbols, words)):
        raise LabError(f"Ask for at least one {unit}.")
    if choices is not None and not 2 <= choices <= MOST_CHOICES:
        raise LabError(f"--choices counts the truth and its decoys, from 2 to {MOST_CHOICES}.")
    if phrase is not None and not 1 <= phrase <= LONGEST_PHRASE:
        raise LabError(f"--phrase is a number of words, from 1 to {LONGEST_PHRASE}.")
    sheet_name = None if items is None else name_of(items, "items")
    if sheet_name and passage:
        raise LabError("Give --items or --passage, not both.")
    block = Block.model_construct(
        game=game,
        direction=Direction.REVERSE if reverse else Direction.FORWARD,
        context=context,
        aids=aids,
        feedback=name_to_store(feedback),
        items=sheet_name,
        symbols=symbols,
        words=words,
        start=start,
        house=None if house is None else name_to_store(house),
        choices=choices,
        phrase=phrase,
    )
    for key, problem in key_problems([block]):
        option = "reverse" if key == "direction" else key
        raise LabError(
            f"--{option} cannot be used here. {problem.replace(' `', ' with --').replace('`', '')}"
        )
    language = language and language_code(language)
    sheet = read_items(items, language or "en") if items is not None and sheet_name else []
    if sheet:
        passages: tuple[Passage, ...] = (sheet_as_passage(sheet, str(sheet_name)),)
    elif passage is None:
        passages = tuple(p for p in starter_passages().values() if p.language == (language or "en"))
        if not passages:
            raise LabError(
                f"No starter passage is in {language!r}. Give a text of your own with --passage FILE."
            )
        passages = passages if start is None else passages[:1]
    else:
        passages = (passage if isinstance(passage, Passage) else find_passage(db, passage, language),)
    text = "\n".join(p.text for p in passages)
    chosen = alphabet_of(passages, language or passages[0].language, alphabet)
    where = str(passage if isinstance(passage, str | Path) else passages[0].name)
    check_losses(text, chosen, where, chosen=bool(alphabet or passages[0].alphabet))
    materials = Materials(block, {"": block}, chosen, tuple(sheet or map(Item.of_passage, passages)))
    for _, problem in sheet_problems(materials):
        raise LabError(f"{sheet_name}: {problem}")
    texts = [variant_hash(v) if sheet else v.passage.hash for v in materials.variants]
    options = content_hash(rules_hash(*materials.conditions), *texts, start, block.length, aids)
    design = StudyDesign(FREE_PLAY, Dealer(FREE_PLAY, [materials]), free_play=options)
    if sheet:
        design.dealer.every_task()  # It refuses an item that cannot be played.
    for task in lacking_decoys(db, next_tasks(db, design))[:1]:
        check_house(task.rules)
    return design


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
