"""Passages, play, import, simulation and analysis."""

from shannon_lab.analysis.pipeline import analyze
from shannon_lab.analysis.results import Analysis, ConditionResult, SubjectResult
from shannon_lab.errors import IllegalMoveError, LabError, OutOfStepError, StorageError
from shannon_lab.exchange.imports.log import import_log
from shannon_lab.games.moves import PASS, Move, Outcome
from shannon_lab.models.registry import load_model
from shannon_lab.runtime.entry import join
from shannon_lab.runtime.free_play import free_play
from shannon_lab.runtime.library import add_passage, find_passage, list_passages
from shannon_lab.runtime.visit import Visit
from shannon_lab.simulation.subjects import simulate
from shannon_lab.stats.estimate import Estimate
from shannon_lab.store.database import Database
from shannon_lab.text.alphabet import Alphabet, alphabet_for
from shannon_lab.text.folding import fold, fold_text
from shannon_lab.text.passages import Passage, read_passage

__all__ = [
    "PASS",
    "Alphabet",
    "Analysis",
    "ConditionResult",
    "Database",
    "Estimate",
    "IllegalMoveError",
    "LabError",
    "Move",
    "OutOfStepError",
    "Outcome",
    "Passage",
    "StorageError",
    "SubjectResult",
    "Visit",
    "add_passage",
    "alphabet_for",
    "analyze",
    "find_passage",
    "fold",
    "fold_text",
    "free_play",
    "import_log",
    "join",
    "list_passages",
    "load_model",
    "read_passage",
    "simulate",
]
