"""The kinds of value that a study file holds."""

from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from shannon_lab.errors import LabError
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import ContextRule
from shannon_lab.text.alphabet import language_code


class Section(BaseModel):
    """A [table] of a study file."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _normalised_by(parse: Callable[[str], object]) -> AfterValidator:
    def normalised(written: str) -> str:
        try:
            return str(parse(written))
        except LabError as error:
            raise ValueError(str(error)) from None

    return AfterValidator(normalised)


def _name(written: str) -> str:
    plain = all(character.isalnum() or character in " _-." for character in written)
    if not (plain and written[:1].isalnum() and len(written) <= 60):
        raise ValueError(
            "A name has up to 60 letters, digits, spaces, dots, - and _, and starts with a letter or digit."
        )
    return written


Name = Annotated[str, AfterValidator(_name)]
Text = Annotated[str, Field(max_length=100_000), AfterValidator(str.strip)]
Texts = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]
"""A list, or one text that stands for a list of one."""
Count = Annotated[int, Field(strict=True, ge=1, le=1_000_000)]
Whole = Annotated[int, Field(strict=True, ge=0)]
Positive = Annotated[float, Field(strict=True, gt=0, le=1_000_000)]
GameName = Annotated[str, _normalised_by(game_named)]
LanguageCode = Annotated[str, _normalised_by(language_code)]
Context = Annotated[str, _normalised_by(ContextRule.parse)]
