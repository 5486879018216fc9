"""The words of the interface, apart from the language of the passage.

`strings/LANGUAGE/GROUP.toml` gives the strings `GROUP.key`. A `{name}` in one is filled in when it is used.
"""

import re
import tomllib
from collections import ChainMap
from collections.abc import Mapping
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent / "strings"
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Strings:
    """One interface language, with a study's own replacements. Call it with a key and the values to fill in."""

    def __init__(self, language: str = "en", replaced: Mapping[str, str] | None = None) -> None:
        self.language = language
        self.texts: Mapping[str, str] = ChainMap(dict(replaced or {}), catalogue(language), catalogue("en"))

    def __call__(self, key: str, /, **values: object) -> str:
        # Not str.format: a study's own text may hold braces.
        return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), self.texts[key])


def interface_languages() -> list[str]:
    return sorted(folder.name for folder in _FOLDER.iterdir() if folder.is_dir())


@cache
def catalogue(language: str) -> dict[str, str]:
    return {
        f"{file.stem}.{key}": text
        for file in sorted((_FOLDER / language).glob("*.toml"))
        for key, text in tomllib.loads(file.read_text("utf-8")).items()
    }
