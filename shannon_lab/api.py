"""The public Python API. Every name imported here is offered as `shannon_lab.NAME`."""
# ruff: noqa: F401
# mypy: implicit-reexport

from shannon_lab.admin.backup import backup
from shannon_lab.admin.exclusions import exclude, lift_exclusion, list_exclusions
from shannon_lab.admin.merge import merge
from shannon_lab.admin.monitor.watcher import Watcher
from shannon_lab.admin.payments import Batch, past_batches, pay
from shannon_lab.admin.withdrawal import withdraw
from shannon_lab.analysis.cloze.norm_tables import Norms
from shannon_lab.analysis.cloze.norms import norms
from shannon_lab.analysis.model_comparison import Disagreement, ModelComparison
from shannon_lab.analysis.persons import AdjustedScore, Reliability
from shannon_lab.analysis.pipeline import analyze
from shannon_lab.analysis.results import Analysis, ConditionResult, Group, SubjectResult
from shannon_lab.corpus.authorship import AuthorFit, ascribe
from shannon_lab.corpus.count_tables import read_counts, read_spectrum
from shannon_lab.corpus.letters import LetterStatistics, letter_statistics
from shannon_lab.corpus.markov import self_entropy, state_occupancy
from shannon_lab.corpus.rank_laws.fits import LawFit, broken_stick, divergence, fit_laws, fit_mandelbrot
from shannon_lab.corpus.rank_laws.monkeys import miller_constants, monkey_words
from shannon_lab.corpus.rank_laws.zml import MandelbrotLaw, sample_size, zml_law
from shannon_lab.corpus.samples import Units, entropy_rate, letter_units, spelling_of
from shannon_lab.corpus.small_samples.convergence import Convergence, convergence
from shannon_lab.corpus.small_samples.estimators import ESTIMATORS, ZmlOptions, estimate_entropy, perplexity
from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.corpus.unseen import NewTypes
from shannon_lab.corpus.vocabulary import Vocabulary, check_vocabulary, predict_vocabulary
from shannon_lab.corpus.word_statistics import WordStatistics, word_statistics
from shannon_lab.corpus.words import Words, words_of
from shannon_lab.errors import IllegalMoveError, LabError, OutOfStepError, StorageError
from shannon_lab.exchange.exports.findings import data_frames
from shannon_lab.exchange.exports.folder import ExportSummary, export
from shannon_lab.exchange.imports.log import ImportSummary, import_log
from shannon_lab.exchange.imports.words.log import import_words
from shannon_lab.games.moves import PASS, Move, Outcome
from shannon_lab.models.files import read_model, save_model
from shannon_lab.models.protocol import Model
from shannon_lab.models.random_text import Approximation, approximations, generate_text
from shannon_lab.models.registry import load_model
from shannon_lab.models.text_score import Score, score_text
from shannon_lab.models.trained import TrainedModel, train_model
from shannon_lab.models.word_surprisal import WordBitsSummary, write_word_bits
from shannon_lab.report import notebook as _notebook  # It gives results their display.
from shannon_lab.report.files import draw_figures, write_report
from shannon_lab.report.methods import methods_paragraph
from shannon_lab.runtime.designs import StudyClosedError, StudyDesign, version_notice
from shannon_lab.runtime.entrants import Entrant
from shannon_lab.runtime.entry import join, open_visit
from shannon_lab.runtime.free_play import free_play
from shannon_lab.runtime.library import add_passage, find_passage, list_passages
from shannon_lab.runtime.study_file import StudyFileError, load_study
from shannon_lab.runtime.visit import Visit
from shannon_lab.simulation.known_source import KnownSource
from shannon_lab.simulation.plans import Plan, StudySize, plan_study
from shannon_lab.simulation.subjects import simulate
from shannon_lab.simulation.trials import Trial, TrialResult, run_trial
from shannon_lab.stats.estimate import Estimate
from shannon_lab.store.database import Database
from shannon_lab.store.merge import MergeConflictError, MergeSummary
from shannon_lab.store.studies import stored_study
from shannon_lab.studies.definition import Study
from shannon_lab.studies.pages import Page
from shannon_lab.studies.workspace import init_workspace, new_study
from shannon_lab.text.alphabet import Alphabet, alphabet_for
from shannon_lab.text.corpus_file import Corpus, read_corpus
from shannon_lab.text.folding import fold, fold_text
from shannon_lab.text.passages import Passage, read_passage
