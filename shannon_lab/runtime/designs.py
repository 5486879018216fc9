"""A design: a study that has passed its checks and can be played."""

from dataclasses import dataclass
from functools import cached_property

from shannon_lab.errors import LabError
from shannon_lab.games.task import Rules
from shannon_lab.store.database import Database
from shannon_lab.store.studies import NO_DEFINITION, content_hash, study_versions
from shannon_lab.studies.definition import Study
from shannon_lab.studies.lists import Dealer
from shannon_lab.studies.procedure import Procedure, procedure_for
from shannon_lab.text.strings import Strings


class StudyClosedError(LabError):
    """The study takes nobody new. The message is for the subject, in the interface's language."""

    def __init__(self, reason: str, strings: Strings) -> None:
        super().__init__(strings(f"way.{reason}"))
        self.reason = reason
        """`full` or `closed`."""


@dataclass(frozen=True, eq=False)
class StudyDesign:
    """A study with its materials. `load_study` makes one from a file, and `free_play` from a few options."""

    study: Study
    dealer: Dealer
    definition: str = NO_DEFINITION
    """What is frozen into the database."""
    free_play: str = ""
    """The hash of the options of free play, by which the same command resumes. A study file has none."""

    @cached_property
    def hash(self) -> str:
        return content_hash(self.study.name, self.definition)

    @cached_property
    def procedure(self) -> Procedure:
        return procedure_for(self.study)

    @property
    def strings(self) -> Strings:
        return self.procedure.strings

    @property
    def conditions(self) -> tuple[Rules, ...]:
        return tuple(dict.fromkeys(r for each in self.dealer.materials for r in each.conditions))


def version_notice(db: Database, design: StudyDesign) -> str | None:
    """What to tell the experimenter if the study is not as it was when last frozen."""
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
