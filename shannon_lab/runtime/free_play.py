"""Free play: a study of one block, set by a few options in place of a study file."""

from pathlib import Path
from typing import TYPE_CHECKING

from shannon_lab.errors import LabError
from shannon_lab.games.registry import DEFAULT_GAME, game_named
from shannon_lab.games.spot import LONGEST_PHRASE, MOST_CHOICES
from shannon_lab.games.task import Direction
from shannon_lab.models.own_names import name_to_store
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.house import check_house, lacking_decoys
from shannon_lab.runtime.library import find_passage
from shannon_lab.runtime.unseen_text import next_tasks
from shannon_lab.store.database import Database
from shannon_lab.store.paths import takes_path
from shannon_lab.store.sessions import rules_hash
from shannon_lab.store.studies import content_hash
from shannon_lab.store.texts import variant_hash
from shannon_lab.studies.checks import key_problems
from shannon_lab.studies.definition import FREE_PLAY, Block
from shannon_lab.studies.lists import Dealer
from shannon_lab.studies.material_checks import sheet_problems
from shannon_lab.studies.materials import Materials
from shannon_lab.text.alphabet import language_code
from shannon_lab.text.frames import TableSource, name_of
from shannon_lab.text.item_sheets import read_items, sheet_as_passage
from shannon_lab.text.items import Item
from shannon_lab.text.losses import check_losses
from shannon_lab.text.passages import Passage, alphabet_of, starter_passages

if TYPE_CHECKING:
    from shannon_lab.models.protocol import Model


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
    sheet = read_items(items, language) if items is not None and sheet_name else []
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
