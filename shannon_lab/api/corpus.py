"""Letter and word statistics, rank laws, unseen words and small-sample entropy."""

from shannon_lab.corpus.authorship import AuthorFit, ascribe
from shannon_lab.corpus.count_tables import read_counts, read_spectrum
from shannon_lab.corpus.letters import LetterStatistics, letter_statistics
from shannon_lab.corpus.samples import Units, entropy_rate, letter_units, spelling_of
from shannon_lab.corpus.vocabulary import Vocabulary, check_vocabulary, predict_vocabulary
from shannon_lab.corpus.word_statistics import WordStatistics, word_statistics
from shannon_lab.corpus.words import Words, words_of
from shannon_lab.entropy.coincidences import expected_run, power_law_size, repeat_distance, size_from_distance
from shannon_lab.entropy.convergence import Convergence, convergence
from shannon_lab.entropy.estimators import ESTIMATORS, ZmlOptions, estimate_entropy, perplexity
from shannon_lab.entropy.laws import (
    LawFit,
    broken_stick,
    divergence,
    fit_laws,
    fit_mandelbrot,
    lognormal_share_seen,
    zipf_bits_approximation,
    zipf_constant,
)
from shannon_lab.entropy.markov import self_entropy, state_occupancy
from shannon_lab.entropy.monkeys import miller_constants, miller_plateaus, monkey_words
from shannon_lab.entropy.ranks import entropy_bits
from shannon_lab.entropy.sample import Sample
from shannon_lab.entropy.spectrum import Spectrum
from shannon_lab.entropy.unseen import (
    NewTypes,
    euler_transform,
    expected_types,
    good_toulmin,
    negative_binomial,
)
from shannon_lab.entropy.zml import MandelbrotLaw, sample_size, zml_law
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
    "entropy_bits",
    "entropy_rate",
    "estimate_entropy",
    "euler_transform",
    "expected_run",
    "expected_types",
    "fit_laws",
    "fit_mandelbrot",
    "good_toulmin",
    "letter_statistics",
    "letter_units",
    "lognormal_share_seen",
    "miller_constants",
    "miller_plateaus",
    "monkey_words",
    "negative_binomial",
    "perplexity",
    "power_law_size",
    "predict_vocabulary",
    "read_corpus",
    "read_counts",
    "read_spectrum",
    "repeat_distance",
    "sample_size",
    "self_entropy",
    "size_from_distance",
    "spelling_of",
    "state_occupancy",
    "word_statistics",
    "words_of",
    "zipf_bits_approximation",
    "zipf_constant",
    "zml_law",
]
