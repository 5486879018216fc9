"""Witten and Bell's "Source models for natural language": each printed value beside ours, and Figures 3 to 11.

    python analysis/witten_bell.py [DATA [FIGURES]]

DATA, or else SHANNON_LAB_DATA, names the folder of outside data: docs/papers.md lists the files read.
The figures go to FIGURES, or else to figures/witten-bell.
"""

import math

import numpy as np
from reproduction import reproduce

import shannon_lab as lab
from shannon_lab.corpus import figures
from shannon_lab.corpus.rank_laws.fits import zipf_constant
from shannon_lab.corpus.rank_laws.monkeys import miller_plateaus
from shannon_lab.corpus.rank_laws.ranks import entropy_bits
from shannon_lab.plots import GREY, new_figure, styled

PAPER_TYPES = 100_237
SHAKESPEARE = {"tokens": 884_647, "types": 31_534}


def zipf_bits_approximation(size: int) -> float:
    """Witten and Bell's μ (log N)²/(2 log e) − log μ. `MandelbrotLaw(1, 0, N).bits()` is the sum itself."""
    return zipf_constant(size) * math.log2(size) * math.log(size) / 2 - math.log2(zipf_constant(size))


def lognormal_share_seen(mu: float, sigma: float, tokens: float) -> float:
    """Carroll's share of all types that a sample holds, where a token's log10 probability is normal (μ, σ)."""
    normal = np.linspace(-10, 10, 2001)
    # Counting each type once, and not by its tokens, moves the mean down by σ² ln 10.
    shares = 10 ** (mu - sigma**2 * math.log(10) + sigma * normal)
    return float(np.average(-np.expm1(-tokens * shares), weights=np.exp(-(normal**2) / 2)))


def counted_rows(brown, drawn):
    letters = lab.letter_statistics(brown, raw=True)
    bits = {order.order: order.bits for order in letters.orders}
    for order, paper in {0: "4.47", 1: "3.59", 2: "2.92", 3: "2.33", 5: "1.61", 11: "0.36"}.items():
        yield f"Letters, raw, order {order}", paper, bits[order]
    yield "Characters in the corpus", "1.6 million", letters.symbols
    words = lab.word_statistics(brown)
    for number, types, entropy in ((1, "100,236", "11.47"), (6, "41,506", "10.46")):
        yield f"Words, definition {number}: types", types, words.definitions[number - 1].types
        yield f"Words, definition {number}: bits", entropy, words.definitions[number - 1].bits
    for order, paper in zip(words.orders[2:], ("6.06", "2.01"), strict=True):
        yield f"Words, order {order.order}", paper, order.bits
    drawn["figure-3"] = figures.plot_ranks(words.ranked)
    drawn["figure-11"] = figures.plot_orders(letters.orders)


def law_rows(brown, words, drawn):
    yield "Zipf: mu", "0.08270", zipf_constant(PAPER_TYPES)
    yield "Zipf: entropy, by the paper's formula", "11.51", zipf_bits_approximation(PAPER_TYPES)
    yield "Zipf: entropy, summed", "", lab.MandelbrotLaw(1, 0, PAPER_TYPES).bits()
    for name, paper, ours in zip(
        "bcB", ("0.11", "0.54", "1.06"), lab.miller_constants(0.18, 26), strict=True
    ):
        yield f"Miller's monkeys: {name}", paper, ours
    plateaus = miller_plateaus(100_000, 1 / 4.5)
    yield "Miller's first plateau, % (p = 1/4.5)", "0.855", 100 * plateaus[0]
    yield "Miller's second plateau, %", "0.026", 100 * plateaus[26]
    drawn["figure-4"] = plot_plateaus(plateaus)
    fits = lab.fit_laws(words.counts, spelling=lab.spelling_of(words))
    drawn["figures-5-6-10"] = figures.plot_laws(words.sample.ranked, fits)

    # The paper's sizes: the letters without the space, then the digrams and trigrams that it saw.
    printed = [
        ("Letters", "4.11", 26, "4.15", 26, "3.94"),
        ("Digrams", "6.76", 645, "7.48", 645, "7.10"),
        ("Trigrams", "8.43", 7895, "10.29", 27**3, "10.13"),
    ]
    samples = lab.letter_units(brown).grams_by_length([1, 2, 3])
    for number, (sample, row) in enumerate(zip(samples, printed, strict=True), 7):
        name, observed, pieces, stick, ranks, zipf = row
        yield f"{name}: observed, with the space", observed, sample.spectrum.bits()
        yield f"{name}: broken stick, N = {pieces:,}", stick, entropy_bits(lab.broken_stick(pieces))
        yield f"{name}: Zipf, N = {ranks:,}", zipf, lab.MandelbrotLaw(1, 0, ranks).bits()
        fits = [fit for fit in lab.fit_laws(sample.counts) if fit.law in ("zipf", "broken-stick")]
        drawn[f"figure-{number}"] = figures.plot_laws(sample.ranked, fits)
    for power, paper in ((6, "15"), (8, "61")):
        yield (
            f"Carroll: % of types seen in 10^{power}",
            paper,
            100 * lognormal_share_seen(-3.237, 1.4116, 10**power),
        )


def unseen_rows(data, words, drawn):
    yield "Good-Toulmin, Brown", "12,246", lab.predict_vocabulary(words).predicted.types
    spectrum = lab.read_spectrum(data / "tables/shakespeare-spectrum.tsv")
    again, euler, binomial = lab.predict_vocabulary(spectrum, **SHAKESPEARE).methods()
    yield "Good-Toulmin, Shakespeare", "11,430", again.types
    yield "Good-Toulmin, Shakespeare: s.d.", "178", again.sd

    hardy = lab.words_of(lab.read_corpus(data / "texts/hardy-book1.txt"))
    halves = lab.check_vocabulary(hardy, 0.5)
    yield "Hardy: tokens", "140,767", len(hardy)
    yield "Hardy: types", "11,746", len(hardy.types)
    yield "Hardy's second half: predicted", "3,483", halves.predicted.types
    yield "Hardy's second half: s.d.", "91", halves.predicted.sd
    yield "Hardy's second half: seen", "3,379", halves.observed
    drawn["hardy-vocabulary"] = figures.plot_vocabulary(halves)

    poem = lab.predict_vocabulary(spectrum, more=430, **SHAKESPEARE).expected_by_count()
    for name, paper, ours in zip(
        ("new", "seen once", "seen twice"), ("6.97", "4.22", "3.33"), poem, strict=True
    ):
        yield f"The poem: {name}", paper, ours
    tenfold = lab.predict_vocabulary(spectrum, theta=10, **SHAKESPEARE).predicted
    for theta, paper, found in ((1, "", euler), (10, "at least 35,000", tenfold)):
        yield f"Euler transform, theta = {theta}", paper, found.types
        yield f"Euler transform, theta = {theta}: s.d.", "", found.sd
    for name, ours in (*binomial.parameters.items(), ("theta = 1", binomial.types)):
        yield f"Negative binomial: {name}", "", ours


@styled()
def plot_plateaus(plateaus):
    figure, ranks = new_figure(), np.arange(1, len(plateaus) + 1)
    scale, shift, exponent = lab.miller_constants(1 / 4.5)
    axes = figure.subplots()
    axes.loglog(ranks, plateaus, label="Equally likely letters")
    axes.loglog(ranks, scale / (shift + ranks) ** exponent, "--", color=GREY, label="Miller's formula")
    axes.set(xlabel="Rank", ylabel="Probability")
    axes.legend()
    return figure


def sections(data, drawn):
    brown = lab.read_corpus(data / "texts/brown.txt")
    words = lab.words_of(brown)
    return counted_rows(brown, drawn), law_rows(brown, words, drawn), unseen_rows(data, words, drawn)


if __name__ == "__main__":
    reproduce(sections, usage=__doc__, figures="figures/witten-bell", item_width=42, number_format=".5g")
