"""A design: a study that has passed its checks and can be played."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

from shannon_lab.errors import LabError
from shannon_lab.games.task import Rules
from shannon_lab.store.database import Database
from shannon_lab.store.studies import NO_DEFINITION, content_hash, load_studies, study_versions
from shannon_lab.studies.definition import Study
from shannon_lab.studies.lists import Dealer
from shannon_lab.studies.procedure import Procedure, procedure_for
from shannon_lab.text.strings import Strings


class StudyClosedError(LabError):
    """The study cannot take this person. The message is for them, in the interface's language."""

    def __init__(self, reason: str, procedure: Procedure) -> None:
        super().__init__(" ".join(procedure.farewell(reason)))
        self.reason = reason
        """`full`, `closed`, or `seen` for someone who has met its texts."""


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


def as_frozen(db: Database, design: StudyDesign) -> StudyDesign:
    """The frozen version in place of `design`, if the two differ only in codes, redirects or entry links."""
    versions = [record for record in load_studies(db).values() if record.name == design.study.name]
    alike = [v for v in versions if v.study and _experiment(v.definition) == _experiment(design.definition)]
    if not alike or any(version.hash == design.hash for version in alike):
        return design
    return replace(design, definition=max(alike, key=lambda record: record.version).definition)


def _experiment(definition: str) -> object:
    """A definition without its `online` keys, apart from the recruiter, which decides who the subjects are."""
    fields = json.loads(definition)
    fields["study"]["online"] = fields["study"]["online"].get("recruiter")
    return fields


def version_notice(db: Database, design: StudyDesign) -> str | None:
    """What to tell the experimenter if the study is not as it was when last frozen.

    Returns
    -------
    str | None
        `None` for a study that is new or unchanged.

    Examples
    --------
    >>> with lab.Database("lab.db") as db:
    ...     print(lab.version_notice(db, lab.load_study(db, lab.new_study("classroom"))))
    None
    """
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
