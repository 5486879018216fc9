"""What can be played: free play or a study file. Nothing here loads pydantic, so free play starts quickly."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from shannon_lab.errors import LabError
from shannon_lab.games.task import Rules
from shannon_lab.runtime.free_play import STUDY_NAME, FreePlay
from shannon_lab.store.database import Database
from shannon_lab.store.studies import NO_DEFINITION, content_hash, study_versions
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.strings import Strings

if TYPE_CHECKING:
    from shannon_lab.studies.definition import Study
    from shannon_lab.studies.lists import Dealer
    from shannon_lab.studies.procedure import Way


class StudyClosedError(LabError):
    """The study takes nobody new. The message is for the subject, in the interface's language."""

    def __init__(self, reason: str, strings: Strings) -> None:
        super().__init__(strings(f"way.{reason}"))
        self.reason = reason
        """`full` or `closed`."""


@dataclass(frozen=True, eq=False)
class StudyDesign:
    """A study file that has passed its checks. Made by `load_study`."""

    study: "Study"
    dealer: "Dealer"
    way: "Way"
    definition: str
    """What is frozen into the database."""

    @cached_property
    def hash(self) -> str:
        return content_hash(self.study.name, self.definition)


Design = FreePlay | StudyDesign


@dataclass(frozen=True)
class About:
    """What a face may want to know of a design before anyone joins."""

    name: str
    study_hash: str
    strings: Strings
    rules: tuple[Rules, ...]
    is_study: bool = False
    title: str = ""
    recruiter: str | None = None
    id_parameter: str | None = None
    """The parameter of the entry link that holds the recruiter's id."""
    max_subjects: int | None = None

    @property
    def alphabets(self) -> tuple[Alphabet, ...]:
        return tuple(dict.fromkeys(rules.alphabet for rules in self.rules))


def about(design: Design) -> About:
    if isinstance(design, FreePlay):
        return About(STUDY_NAME, content_hash(STUDY_NAME, NO_DEFINITION), Strings(), (design.rules,))
    study, online = design.study, design.study.online
    usual_parameter = online.recruiter and ("PROLIFIC_PID" if online.recruiter == "prolific" else "id")
    return About(
        study.name,
        design.hash,
        design.way.strings,
        tuple(dict.fromkeys(rules for stock in design.dealer.stocks for rules in stock.conditions)),
        is_study=True,
        title=study.title,
        recruiter=online.recruiter,
        id_parameter=online.id_parameter or usual_parameter,
        max_subjects=study.recruitment.max_subjects,
    )


def version_notice(db: Database, design: Design) -> str | None:
    """What to tell the experimenter if the study is not as it was when last frozen."""
    if isinstance(design, FreePlay):
        return None
    name = design.study.name
    versions = study_versions(db, name)
    if not versions or versions[-1] == design.hash:
        return None
    if design.hash in versions:
        return f"This is version {versions.index(design.hash) + 1} of {name} again; the newest is {len(versions)}."
    return (
        f"{name} has been edited since it was frozen in {db.path}. New subjects start version "
        f"{len(versions) + 1}, which is analysed apart. Those who have begun stay on their own version."
    )
