"""The study file, as checked data. docs/studies.md describes each key."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from shannon_lab.games.registry import DEFAULT_GAME
from shannon_lab.games.spot import LONGEST_PHRASE, MOST_CHOICES
from shannon_lab.games.task import Direction
from shannon_lab.studies.fields import (
    Context,
    Count,
    GameName,
    LanguageCode,
    Name,
    Positive,
    Section,
    Text,
    Texts,
    Whole,
)
from shannon_lab.studies.policies import Bonus, Exclusions, Online, Recruitment

MOST_LISTS = 10_000
MOST_SNIPPETS = 1000
Choices = Annotated[int, Field(strict=True, ge=2, le=MOST_CHOICES)]
Phrase = Annotated[int, Field(strict=True, ge=1, le=LONGEST_PHRASE)]


class Condition(Section):
    """What a condition changes in the blocks that name it."""

    game: GameName | None = None
    direction: Direction | None = None
    context: Context | None = None
    aids: bool | None = None
    feedback: str | None = None
    tell: bool | None = None
    house: str | None = None
    choices: Choices | None = None
    phrase: Phrase | None = None


class Limits(Section):
    """The first two end a passage early, once the symbol in play is settled."""

    minutes: Positive | None = None
    guesses: Count | None = None
    guesses_per_symbol: Count | None = None


class Block(Section):
    game: GameName = DEFAULT_GAME
    direction: Direction = Direction.FORWARD
    context: Context = "all printed"
    aids: bool = True
    feedback: str = ""
    language: LanguageCode | None = None
    alphabet: str | None = None

    passages: Texts = ()
    items: str | None = None
    """An item sheet, in place of `passages`."""
    tell: bool | None = None
    house: str | None = None
    choices: Choices | None = None
    phrase: Phrase | None = None
    excerpts: Count | None = None
    per_subject: Count | None = None
    shuffle: bool = True
    symbols: Count | None = None
    words: Count | None = None
    start: Whole | None = None
    spans: dict[str, tuple[tuple[Whole, Whole], ...]] = Field(default_factory=dict)
    snippets: Annotated[Count, Field(le=MOST_SNIPPETS)] | None = None
    own_places: bool = False

    conditions: Texts = ()
    between_subjects: bool = False
    instructions: Text = ""
    practice: Texts = ()
    practice_symbols: Count = 12
    limits: Limits = Limits()

    @property
    def length(self) -> int | None:
        """How many units to play of a passage or a snippet, if the block says."""
        return self.symbols or self.words


class Wording(Section):
    text: Annotated[Text, Field(min_length=1)]
    """Blank lines part its paragraphs."""
    title: Text = ""


class Instructions(Section):
    text: Text = ""
    keyboard_check: bool = True
    lessons: bool = True


class StudyQuestion(Section):
    key: Name
    prompt: Annotated[Text, Field(min_length=1)]
    choices: tuple[Annotated[Text, Field(min_length=1, max_length=200)], ...] = ()
    required: bool = True
    before: bool = False
    """Asked before play rather than after."""


class Study(Section):
    """A study file's values, checked and with their defaults. The fields are the file's keys."""

    name: Name
    title: Text = ""
    seed: Whole = 0
    language: LanguageCode = "en"
    alphabet: str | None = None
    interface: LanguageCode = "en"
    lists: Annotated[Count, Field(le=MOST_LISTS)] | None = None
    break_every: Whole = 0
    ask_if_known: bool = True
    show_results: bool = False

    consent: Wording | None = None
    instructions: Instructions = Instructions()
    blocks: Annotated[tuple[Block, ...], Field(min_length=1)]
    conditions: dict[Name, Condition] = Field(default_factory=dict)
    questions: tuple[StudyQuestion, ...] = ()
    debrief: Wording | None = None

    recruitment: Recruitment = Recruitment()
    online: Online = Online()
    exclusions: Exclusions = Exclusions()
    bonus: Bonus | None = None
    strings: dict[str, dict[str, Text]] = Field(default_factory=dict)
    """By group, then by key."""

    @property
    def replaced_strings(self) -> dict[str, str]:
        return {
            f"{group}.{key}": text for group, texts in self.strings.items() for key, text in texts.items()
        }

    def by_condition(self, block: Block) -> dict[str, Block]:
        """The block as each of its conditions has it, by the condition's name."""
        changed = {
            name: block.model_copy(update=self.conditions[name].model_dump(exclude_none=True))
            for name in block.conditions
            if name in self.conditions
        }
        return changed or {"": block}


FREE_PLAY = Study.model_construct(name="free-play", blocks=(), show_results=True)
"""The study that is played without a study file. Its one block comes from the command's options."""


def freeze(study: Study, passages: Sequence[Mapping[str, object]]) -> str:
    """A study as it is stored, with every default written out and each block's passages by hash.

    Unset keys are left out, so that a release which adds one does not give a running study a new version.
    """
    fields = study.model_dump(mode="json", exclude={"recruitment"}, exclude_none=True)
    return json.dumps({"study": fields, "passages": passages}, ensure_ascii=False, sort_keys=True)


@lru_cache(maxsize=64)
def thaw(definition: str) -> Study | None:
    """The study in a stored definition. Free play and imported logs have none."""
    fields = json.loads(definition).get("study")
    return None if fields is None else Study.model_validate(fields)
