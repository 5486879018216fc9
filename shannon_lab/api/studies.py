"""Study files, and taking subjects through them."""

from shannon_lab.runtime.designs import StudyClosedError, StudyDesign, version_notice
from shannon_lab.runtime.entrants import Entrant
from shannon_lab.runtime.entry import open_visit
from shannon_lab.runtime.study_file import StudyFileError, load_study
from shannon_lab.store.studies import stored_study
from shannon_lab.studies.definition import Study
from shannon_lab.studies.pages import Page
from shannon_lab.studies.workspace import init_workspace, new_study

__all__ = [
    "Entrant",
    "Page",
    "Study",
    "StudyClosedError",
    "StudyDesign",
    "StudyFileError",
    "init_workspace",
    "load_study",
    "new_study",
    "open_visit",
    "stored_study",
    "version_notice",
]
