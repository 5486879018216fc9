"""Reading a study file, with the passages that it names."""

import re
from collections.abc import Iterable, Sequence
from glob import glob
from pathlib import Path

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.runtime.designs import StudyDesign
from shannon_lab.runtime.free_play import STUDY_NAME
from shannon_lab.runtime.library import find_passage
from shannon_lab.store.database import Database
from shannon_lab.studies.checks import stock_problems, study_problems
from shannon_lab.studies.definition import Study, freeze
from shannon_lab.studies.excerpts import excerpts_of
from shannon_lab.studies.lists import Dealer, Stock
from shannon_lab.studies.parser import Problem, key_at, parse_study
from shannon_lab.studies.procedure import Way
from shannon_lab.studies.workspace import STUDIES
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.files import read_text
from shannon_lab.text.folding import check_fit
from shannon_lab.text.passages import Passage, starter_passages

STUDY_LIMIT_MB = 2


class StudyFileError(LabError):
    """A study file is unsound. `problems` lists them all, each with a `key` and a `message`."""

    def __init__(self, path: Path, problems: Iterable[Problem]) -> None:
        self.problems = sorted(dict.fromkeys(problems), key=_place_in_file)
        count = "a problem" if len(self.problems) == 1 else f"{len(self.problems)} problems"
        super().__init__("\n  ".join([f"{path} has {count}:", *map(str, self.problems)]))


def _place_in_file(problem: Problem) -> tuple[bool, str, int]:
    """Roughly: the keys at the top, then table by table."""
    found = re.match(r"([^.\[]*)(?:\[(\d+)\])?", problem.key)
    assert found is not None
    return found[1] != problem.key, found[1], int(found[2] or 0)


def load_study(db: Database, path: Path | str) -> StudyDesign:
    """Check a study file. Nothing is stored. Raises `StudyFileError` with every problem that it has."""
    path = Path(path)
    if not path.exists():
        nearby = (str(file) for folder in (Path(), STUDIES) for file in folder.glob("*.toml"))
        raise LabError(
            f"There is no study file {path}.{did_you_mean(str(path), nearby, 0.4)} `shannon-lab study new` writes one."
        )
    study, problems = parse_study(read_text(path, limit_mb=STUDY_LIMIT_MB))
    if study is None:
        raise StudyFileError(path, problems)
    shelf = _Shelf(db, path.parent)
    stocks = [shelf.stock(study, number) for number in range(len(study.blocks))]
    found = [
        *study_problems(study),
        *shelf.problems,
        *stock_problems(study, stocks),
        *_model_problems(stocks),
    ]
    if study.name == STUDY_NAME:
        found.append(Problem("name", "This name is kept for play without a study file. Choose another."))
    faulty = {problem.key for problem in problems}
    if problems := problems + [problem for problem in found if problem.key not in faulty]:
        raise StudyFileError(path, problems)
    return _design(study, [stock for stock in stocks if stock])


def _design(study: Study, stocks: Sequence[Stock]) -> StudyDesign:
    dealer = Dealer(study, stocks)
    # The frozen study must stand without the files, so it says how many passages each block deals.
    blocks = tuple(stock.block.model_copy(update={"per_subject": stock.per_subject}) for stock in stocks)
    study = study.model_copy(update={"blocks": blocks, "lists": dealer.lists})
    hashes = [
        {"passages": [p.hash for p in stock.passages], "practice": [p.hash for p in stock.practice]}
        for stock in stocks
    ]
    return StudyDesign(study, dealer, Way(study), freeze(study, hashes))


def _model_problems(stocks: Sequence[Stock | None]) -> Iterable[Problem]:
    for number, stock in enumerate(stocks):
        for model in {rules.feedback for rules in stock.conditions if rules.feedback} if stock else ():
            from shannon_lab.models.registry import check_model_name

            try:
                check_model_name(model)
            except LabError as error:
                yield Problem(key_at("blocks", number, "feedback"), str(error))


def _other_language(passage: Passage, language: str) -> LabError:
    starters = ", ".join(name for name, starter in starter_passages().items() if starter.language == language)
    return LabError(
        f"{passage.name} is in {passage.language!r}, not {language!r}. Set `language`, or name another passage."
        + (f" The starters in {language!r} are {starters}." if starters else "")
    )


class _Shelf:
    """Finds each block's passages, reading a file once, and notes what it cannot find."""

    def __init__(self, db: Database, folder: Path) -> None:
        self._db = db
        self._folder = folder
        self._read: dict[tuple[str, str], Passage] = {}
        self.problems: list[Problem] = []

    def stock(self, study: Study, number: int) -> Stock | None:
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
        complete = len(self.problems) == before
        practice = self._passages(block.practice, language, key_at("blocks", number, "practice"))
        try:
            alphabet = alphabet_for(language, choice, text="\n".join(p.text for p in (*passages, *practice)))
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
                check_fit(passage.text, alphabet, passage.name)
            except LabError as error:
                message = (
                    str(error)
                    .replace("--language", "`language`")
                    .replace("--alphabet derived", 'alphabet = "derived"')
                )
                self.problems.append(Problem(key_at("blocks", number, "language"), message))
                complete = False
        return (
            Stock(block, study.variants(block), alphabet, passages, practice, books)
            if passages and complete
            else None
        )

    def _passages(self, names: Sequence[str], language: str, key: str) -> tuple[Passage, ...]:
        passages = []
        for name in names:
            try:
                for found in self._matches(name):
                    if (found, language) not in self._read:
                        self._read[found, language] = find_passage(self._db, found, language)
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
