"""Study files, and taking subjects through them."""

from shannon_lab.games.pages import Page
from shannon_lab.games.study.definition import Study
from shannon_lab.lab.designs import StudyClosedError, StudyDesign, version_notice
from shannon_lab.lab.entrants import Entrant
from shannon_lab.lab.joining import open_visit
from shannon_lab.lab.study_file import StudyFileError, load_study
from shannon_lab.lab.workspace import init_workspace, new_study
from shannon_lab.store.studies import stored_study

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
