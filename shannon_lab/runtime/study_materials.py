"""Finding the passages, item sheets and alphabets that a study file names."""

import os
import re
from collections.abc import Sequence
from glob import glob
from pathlib import Path

from shannon_lab.errors import LabError
from shannon_lab.runtime.library import find_passage
from shannon_lab.store.database import Database
from shannon_lab.studies.definition import Study
from shannon_lab.studies.excerpts import excerpts_of
from shannon_lab.studies.materials import Materials
from shannon_lab.studies.parser import Problem, key_at
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.folding import check_fit
from shannon_lab.text.format_1 import format_1_alphabet
from shannon_lab.text.item_sheets import language_of, read_items, sheet_as_passage
from shannon_lab.text.items import Item
from shannon_lab.text.losses import check_losses
from shannon_lab.text.passages import Passage, alphabet_of, starter_passages


def _other_language(passage: Passage, language: str) -> LabError:
    starters = ", ".join(name for name, starter in starter_passages().items() if starter.language == language)
    return LabError(
        f"{passage.name} is in {passage.language!r}, not {language!r}. Set `language`, or name another passage."
        + (f" The starters in {language!r} are {starters}." if starters else "")
    )


class MaterialsFinder:
    """Reads each file once. What it cannot find or use is added to `problems`."""

    def __init__(self, db: Database, folder: Path, as_format_1: bool) -> None:
        self._db = db
        self._folder = folder
        self._as_format_1 = as_format_1
        self._read: dict[tuple[str, str], Passage] = {}
        self.problems: list[Problem] = []

    def materials(self, study: Study, number: int) -> Materials | None:
        block = study.blocks[number]
        language = block.language or study.language
        # The study's alphabet is for the study's language.
        choice = block.alphabet or (study.alphabet if language == study.language else None)
        before = len(self.problems)
        passages = self._passages(block.passages, language, key_at("blocks", number, "passages"))
        books = passages if block.excerpts else ()
        try:
            passages = tuple(p for book in books for p in excerpts_of(book, block.excerpts or 0)) or passages
        except LabError as error:
            self.problems.append(Problem(key_at("blocks", number, "excerpts"), str(error)))
        items = (
            self._sheet(block.items, language, number)
            if block.items
            else tuple(map(Item.of_passage, passages))
        )
        if block.items and items:
            passages = (sheet_as_passage(items, block.items),)
        complete = len(self.problems) == before
        practice = self._passages(block.practice, language, key_at("blocks", number, "practice"))
        try:
            alphabet = self._alphabet(language, choice, books or passages, (*passages, *practice))
        except LabError as error:
            if passages or choice:
                self.problems.append(
                    Problem(
                        key_at("blocks", number, "alphabet") if block.alphabet else "alphabet", str(error)
                    )
                )
            return None
        for passage in (*passages, *practice):
            try:
                if passage.language != language:
                    raise _other_language(passage, language)
                if self._as_format_1:
                    check_fit(passage.text, alphabet, passage.name)
                else:
                    is_chosen = bool(choice) or any(p.alphabet for p in books or passages)
                    check_losses(passage.text, alphabet, passage.name, chosen=is_chosen)
            except LabError as error:
                message = re.sub(r"--alphabet (\w+)", r'alphabet = "\1"', str(error))
                message = message.replace("--language", "`language`")
                self.problems.append(Problem(key_at("blocks", number, "language"), message))
                complete = False
        if not (passages and complete):
            return None
        return Materials(block, study.by_condition(block), alphabet, items, practice, books)

    def _alphabet(
        self, language: str, choice: str | None, sources: Sequence[Passage], played: Sequence[Passage]
    ) -> Alphabet:
        if self._as_format_1:
            return format_1_alphabet(language, choice, "\n".join(p.text for p in played))
        if choice and os.path.isfile(self._folder / choice):  # noqa: PTH113
            choice = str(self._folder / choice)
        return alphabet_of(sources if any(p.alphabet for p in sources) else played, language, choice)

    def _sheet(self, name: str, language: str, block_number: int) -> tuple[Item, ...]:
        try:
            items = tuple(read_items(self._matches(name)[0], None if language == "en" else language))
            if language_of(items) == language:
                return items
            problem = f'{name} is not in English. Set its language, as in language = "{language_of(items)}".'
        except LabError as error:
            problem = str(error)
        except OSError:
            problem = f"{name[:80]!r} cannot be the name of a file."
        self.problems.append(Problem(key_at("blocks", block_number, "items"), problem))
        return ()

    def _passages(self, names: Sequence[str], language: str, key: str) -> tuple[Passage, ...]:
        passages = []
        for name in names:
            try:
                for found in self._matches(name):
                    if (found, language) not in self._read:
                        self._read[found, language] = find_passage(
                            self._db, found, language, mend_lines=not self._as_format_1
                        )
                    passages.append(self._read[found, language])
            except LabError as error:
                self.problems.append(Problem(key, str(error)))
            except (OSError, ValueError, RuntimeError):
                self.problems.append(
                    Problem(key, f"{name[:80]!r} cannot be the name of a file or a passage.")
                )
        return tuple(passages)

    def _matches(self, name: str) -> list[str]:
        """Files are looked for beside the study file first, and then in the workspace."""
        if (self._folder / name).is_file():
            return [str(self._folder / name)]
        if "*" not in name:
            return [name]
        for folder in (self._folder, Path()):
            if matches := sorted(glob(name, root_dir=folder)):  # noqa: PTH207 (a pattern may be absolute)
                return [str(folder / match) for match in matches]
        raise LabError(f"No file matches {name!r}, beside the study file or in the current folder.")
