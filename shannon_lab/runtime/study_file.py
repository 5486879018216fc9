"""From a study file to a design that can be played, or to the list of its problems."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.runtime.designs import StudyDesign, as_frozen
from shannon_lab.runtime.enrolment import tasks_ahead
from shannon_lab.runtime.house import check_house, lacking_decoys
from shannon_lab.runtime.study_materials import MaterialsFinder
from shannon_lab.store.database import Database
from shannon_lab.store.paths import takes_path
from shannon_lab.store.studies import content_hash, study_versions
from shannon_lab.store.texts import variant_hash
from shannon_lab.studies.checks import study_problems
from shannon_lab.studies.definition import FREE_PLAY, Study, freeze
from shannon_lab.studies.lists import Dealer
from shannon_lab.studies.material_checks import material_problems
from shannon_lab.studies.materials import Materials
from shannon_lab.studies.parser import Problem, key_at, parse_study
from shannon_lab.studies.workspace import STUDIES
from shannon_lab.text.files import read_text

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


@takes_path(Database.or_empty)
def load_study(db: Database, path: Path | str) -> StudyDesign:
    """Check a study file. Nothing is stored. Raises `StudyFileError` with every problem that it has.

    Returns
    -------
    StudyDesign
        For `join`, `simulate` or `plan_study`.

    Examples
    --------
    >>> lab.load_study("lab.db", lab.new_study("classroom")).study.name
    'classroom'
    """
    path = Path(path)
    if not path.exists():
        nearby = (str(file) for folder in (Path(), STUDIES) for file in folder.glob("*.toml"))
        raise LabError(
            f"There is no study file {path}.{did_you_mean(str(path), nearby, 0.4)} `shannon-lab study new` writes one."
        )
    study, problems = parse_study(read_text(path, limit_mb=STUDY_LIMIT_MB))
    if study is None:
        raise StudyFileError(path, problems)
    versions = study_versions(db, study.name)
    try:
        design = _load(db, path, study, problems, as_format_1=False)
    except StudyFileError:
        if frozen := _frozen_by_format_1(db, path, study, problems, versions):
            return frozen
        raise
    return (
        design
        if design.hash in versions
        else _frozen_by_format_1(db, path, study, problems, versions) or design
    )


def _frozen_by_format_1(
    db: Database, path: Path, study: Study, problems: list[Problem], versions: list[str]
) -> StudyDesign | None:
    """A study that is under way keeps the texts and alphabets that it began with, and so its hash and spans."""
    with suppress(LabError):
        if versions and (design := _load(db, path, study, problems, as_format_1=True)).hash in versions:
            return design
    return None


def _load(
    db: Database, path: Path, study: Study, problems: list[Problem], *, as_format_1: bool
) -> StudyDesign:
    finder = MaterialsFinder(db, path.parent, as_format_1)
    all_materials = [finder.materials(study, number) for number in range(len(study.blocks))]
    found = [
        *study_problems(study),
        *finder.problems,
        *material_problems(study, all_materials),
        *_model_problems(all_materials),
    ]
    if study.name == FREE_PLAY.name:
        found.append(Problem("name", "This name is kept for play without a study file. Choose another."))
    faulty = {problem.key for problem in problems}
    if problems := problems + [problem for problem in found if problem.key not in faulty]:
        raise StudyFileError(path, problems)
    design = as_frozen(db, _design(study, [each for each in all_materials if each]))
    if problems := list(_house_problems(db, design)):
        raise StudyFileError(path, problems)
    return design


def _design(study: Study, all_materials: Sequence[Materials]) -> StudyDesign:
    dealer = Dealer(study, all_materials)
    # The frozen study must stand without the files, so it says how many passages each block deals.
    blocks = tuple(each.block.model_copy(update={"per_subject": each.per_subject}) for each in all_materials)
    study = study.model_copy(update={"blocks": blocks, "lists": dealer.lists})
    hashes = [
        {"passages": [p.hash for p in each.passages], "practice": [p.hash for p in each.practice]}
        | ({"items": [variant_hash(variant) for variant in each.variants]} if each.block.items else {})
        | ({"alphabet": content_hash(each.alphabet.to_json())} if _may_change(each) else {})
        for each in all_materials
    ]
    return StudyDesign(study, dealer, freeze(study, hashes))


def _may_change(materials: Materials) -> bool:
    """Whether the alphabet comes from somewhere other than the study file and its passages' texts."""
    return materials.alphabet.rule > 1 or any(p.alphabet for p in materials.books or materials.passages)


def _model_problems(all_materials: Sequence[Materials | None]) -> Iterable[Problem]:
    for number, materials in enumerate(all_materials):
        for model in (
            {rules.feedback for rules in materials.conditions if rules.feedback} if materials else ()
        ):
            from shannon_lab.models.registry import check_model_name

            try:
                check_model_name(model)
            except LabError as error:
                yield Problem(key_at("blocks", number, "feedback"), str(error))


def _house_problems(db: Database, design: StudyDesign) -> Iterable[Problem]:
    """A house is needed only while decoys are lacking."""
    for task in {task.rules: task for task in lacking_decoys(db, tasks_ahead(db, design))}.values():
        try:
            check_house(task.rules)
        except LabError as error:
            yield Problem(key_at("blocks", task.block, "house"), str(error))
