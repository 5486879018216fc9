"""Letter and word statistics, rank laws, unseen words and small-sample entropy."""

from shannon_lab.corpus.authorship import AuthorFit, ascribe
from shannon_lab.corpus.count_tables import read_counts, read_spectrum
from shannon_lab.corpus.letters import LetterStatistics, letter_statistics
from shannon_lab.corpus.markov import self_entropy, state_occupancy
from shannon_lab.corpus.rank_laws.fits import (
    LawFit,
    broken_stick,
    divergence,
    fit_laws,
    fit_mandelbrot,
)
from shannon_lab.corpus.rank_laws.monkeys import miller_constants, monkey_words
from shannon_lab.corpus.rank_laws.zml import MandelbrotLaw, sample_size, zml_law
from shannon_lab.corpus.samples import Units, entropy_rate, letter_units, spelling_of
from shannon_lab.corpus.small_samples.convergence import Convergence, convergence
from shannon_lab.corpus.small_samples.estimators import ESTIMATORS, ZmlOptions, estimate_entropy, perplexity
from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.corpus.unseen import (
    NewTypes,
)
from shannon_lab.corpus.vocabulary import Vocabulary, check_vocabulary, predict_vocabulary
from shannon_lab.corpus.word_statistics import WordStatistics, word_statistics
from shannon_lab.corpus.words import Words, words_of
from shannon_lab.text.corpus_file import Corpus, read_corpus

__all__ = [
    "ESTIMATORS",
    "AuthorFit",
    "Convergence",
    "Corpus",
    "LawFit",
    "LetterStatistics",
    "MandelbrotLaw",
    "NewTypes",
    "Sample",
    "Spectrum",
    "Units",
    "Vocabulary",
    "WordStatistics",
    "Words",
    "ZmlOptions",
    "ascribe",
    "broken_stick",
    "check_vocabulary",
    "convergence",
    "divergence",
    "entropy_rate",
    "estimate_entropy",
    "fit_laws",
    "fit_mandelbrot",
    "letter_statistics",
    "letter_units",
    "miller_constants",
    "monkey_words",
    "perplexity",
    "predict_vocabulary",
    "read_corpus",
    "read_counts",
    "read_spectrum",
    "sample_size",
    "self_entropy",
    "spelling_of",
    "state_occupancy",
    "word_statistics",
    "words_of",
    "zml_law",
]
