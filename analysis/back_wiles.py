"""Back and Wiles's ZML entropy estimator (Entropy 23:1100, 2021): its values beside ours, and Figures 1 to 8.

    python analysis/back_wiles.py [DATA [FIGURES]]

DATA, or else SHANNON_LAB_DATA, names the folder of outside data: docs/papers.md lists the files read.
The figures go to FIGURES, or else to figures/back-wiles.
"""

import numpy as np
from reproduction import reproduce

import shannon_lab as lab
from shannon_lab.corpus import figures
from shannon_lab.corpus.small_samples.coincidences import (
    expected_run,
    power_law_size,
    repeat_distance,
    size_from_distance,
)
from shannon_lab.plots import INK, new_figure, styled

FORMS = {"ZML": None, "cZML I": 1, "cZML II, eta = 0.2": 0.2}


def formula_rows(drawn):
    sample = lab.Sample.of("abcdabc")
    distance = repeat_distance(sample)
    yield "abcdabc: D", "5", distance
    yield "abcdabc: M", "", size_from_distance(distance)
    yield "abcdabc: M by the power law", "", power_law_size(distance)
    yield "abcdabc: H", "", lab.estimate_entropy(sample, "zml").bits
    yield (
        "A constant string, 27 symbols known",
        "",
        lab.estimate_entropy(lab.Sample.of("a" * 50, 27), "zml-known").bits,
    )
    yield "No data, 27 symbols known", "", lab.zml_law(27).bits()
    yield "Montalvao: expected run at M = 30", "", expected_run(30)
    bound = lab.sample_size(30)
    yield "Sample size N_1 at M = 30", "", bound.samples
    yield "Scaling factor at M = 30", "several orders", bound.scaling_factor
    drawn["figure-1"] = plot_inverse_curves()
    drawn["figure-2"] = figures.plot_scaling_factor(30)
    drawn["figures-3-to-6"] = plot_constraints()


def bigram_rows(data, drawn):
    counts = sorted(lab.read_counts(data / "tables/english-bigrams.tsv").values(), reverse=True)
    laws = {
        name: lab.zml_law(26**2, eta).probabilities()
        for name, eta in (FORMS | {"cZML II, eta = 0.0083": 0.0083}).items()
    }
    for name, probabilities in laws.items():
        yield (
            f"Divergence from bigrams: {name}",
            "better than ZML" if "II" in name else "",
            lab.divergence(counts, probabilities),
        )
    drawn["figure-7"] = plot_bigrams(np.array(counts) / sum(counts), laws)


def rate_rows(brown):
    """Section 4.2 as we reconstruct it: H_4 - H_3 over the n-grams inside lower-case runs of letters."""
    words = lab.words_of(brown)
    spaced = lab.Corpus(" ".join(words.types[number] for number in words.sequence.tolist()))
    three, four = lab.letter_units(spaced, within_words=True).grams_by_length([3, 4])
    for estimator, paper in (("plug-in", "2.04"), ("zml-known", "1.29")):
        longer, shorter = (lab.estimate_entropy(sample, estimator).bits for sample in (four, three))
        yield f"Entropy rate of Brown: {estimator}", paper, longer - shorter
    longer, shorter = (lab.zml_law(sample.spectrum.total_types).bits() for sample in (four, three))
    yield "The same from the numbers of n-grams alone", "", longer - shorter


def accuracy_rows(brown, drawn):
    compared = ("plug-in", "chao-shen", "nsb", "zml")
    passages = lab.convergence(
        lab.letter_units(brown).sample, sizes=(10, 50, 100, 1000), trials=300, estimators=compared
    )
    for result in passages.results:
        claim = "below plug-in" if result.estimator == "zml" else ""
        yield f"RMSE on {result.samples:,} Brown letters: {result.estimator}", claim, result.rmse
    # The paper's own source, with the estimator that is told the alphabet as well.
    source = lab.zml_law(30).probabilities()
    simulated = lab.convergence(
        source, sizes=(10, 30, 100, 1000, 10_000), estimators=(*lab.ESTIMATORS, "zml-known")
    )
    for estimator in ("plug-in", "zml", "zml-known"):
        yield f"RMSE on 1,000 draws from ZML: {estimator}", "", simulated.of(estimator)[3].rmse
    drawn["figure-8"] = figures.plot_convergence(simulated)


@styled()
def plot_inverse_curves():
    figure = new_figure()
    axes = figure.subplots()
    for rank in (1, 2, 5, 10, 20, 40):
        sizes = range(max(rank, 2), 201)
        axes.plot(
            [1 + 1 / lab.zml_law(size).probability(rank) for size in sizes], sizes, label=f"Rank {rank}"
        )
    axes.set(xlabel="Distance between repeats D", ylabel="Alphabet size M", xscale="log")
    figure.legend(loc="outside right upper")
    return figure


@styled()
def plot_constraints():
    figure = new_figure(4.8)
    ratio, *panels = figure.subplots(2, 2).ravel()
    sizes = range(3, 13)
    ratio.plot(
        sizes, [lab.zml_law(size, 1).alpha / lab.zml_law(size).alpha for size in sizes], "o-", color=INK
    )
    ratio.set(title="α of cZML I over that of ZML", xlabel="Alphabet size M")
    for axes, size in zip(panels, (4, 10, 26), strict=True):
        for name, eta in FORMS.items():
            if eta is None or eta * (size - 1) > 1:
                axes.plot(range(1, size + 1), lab.zml_law(size, eta).probabilities(), ".-", label=name)
        axes.set(title=f"M = {size}", xlabel="Rank", ylabel="Probability")
        axes.locator_params("x", integer=True)
    panels[-1].legend()
    return figure


@styled()
def plot_bigrams(shares, laws):
    figure = new_figure()
    axes = figure.subplots()
    axes.loglog(range(1, len(shares) + 1), shares, ".", color=INK, label="English bigrams")
    for (name, probabilities), line in zip(laws.items(), ("-", "--", "-", "-"), strict=True):
        axes.loglog(range(1, len(probabilities) + 1), probabilities, line, label=name)
    axes.set(xlabel="Rank", ylabel="Probability", ylim=(1e-8, 0.2))
    axes.legend()
    return figure


def sections(data, drawn):
    brown = lab.read_corpus(data / "texts/brown.txt")
    return formula_rows(drawn), bigram_rows(data, drawn), rate_rows(brown), accuracy_rows(brown, drawn)


if __name__ == "__main__":
    reproduce(sections, usage=__doc__, figures="figures/back-wiles", item_width=48, number_format=".6f")
