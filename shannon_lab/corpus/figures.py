"""The two papers' figures, for any text. Import it late: matplotlib is slow."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator
from numpy.typing import ArrayLike, NDArray

from shannon_lab.corpus.authorship import AuthorFit
from shannon_lab.corpus.orders import Order
from shannon_lab.corpus.rank_laws.fits import LawFit
from shannon_lab.corpus.rank_laws.zml import sample_size, smallest_size
from shannon_lab.corpus.samples import RateStep
from shannon_lab.corpus.small_samples.convergence import Convergence
from shannon_lab.corpus.vocabulary import Vocabulary
from shannon_lab.errors import LabError
from shannon_lab.plots import BLUE, COLOURS, GREY, INK, PALE, VERMILION, new_figure, plain, styled
from shannon_lab.stats.estimate import Estimate

_POINTS = 600


@styled()
def plot_orders(orders: Sequence[Order]) -> Figure:
    """Entropy by order, counted and held out (Witten and Bell's Figure 11)."""
    figure = new_figure()
    axes = _by_order(figure, "Bits a symbol")
    numbers = [order.order for order in orders]
    axes.plot(numbers, _floats([order.bits for order in orders]), "o-", label="Plug-in")
    held = [order.held_out or Estimate(None) for order in orders]
    if held[-1].bits is not None:
        axes.plot(numbers, _floats([e.bits for e in held]), "s-", label="Held out (Kneser-Ney), with 95%")
        low, high = _floats([e.low for e in held]), _floats([e.high for e in held])
        axes.fill_between(numbers, low, high, color=VERMILION, alpha=0.2, linewidth=0)
    axes.set_ylim(bottom=0)
    axes.legend()
    return figure


@styled()
def plot_rates(rates: Mapping[str, Sequence[RateStep]]) -> Figure:
    """Each estimator's conditional entropy by order."""
    figure = new_figure()
    axes = _by_order(figure, "Conditional entropy (bits)")
    for (name, steps), style in zip(rates.items(), _styles(), strict=False):
        bits = _floats([step.conditional.bits for step in steps])
        axes.plot([step.order for step in steps], bits, marker="o", label=name, **style)
    if doubted := [step.order for steps in rates.values() for step in steps if step.conditional.note]:
        axes.axvspan(min(doubted) - 0.5, max(doubted) + 0.5, color=PALE, alpha=0.4, label="Not to be trusted")
    axes.set_ylim(bottom=0)
    figure.legend(loc="outside right upper")
    return figure


@styled()
def plot_estimates(estimates: Mapping[str, Estimate]) -> Figure:
    """The estimators side by side."""
    figure = new_figure(0.8 + 0.28 * len(estimates))
    axes = figure.subplots()
    bits, low, high = _floats([(e.bits, e.low, e.high) for e in estimates.values()]).T
    rows = np.arange(len(estimates))
    axes.errorbar(bits, rows, xerr=np.nan_to_num([bits - low, high - bits]), fmt="o")
    axes.set_yticks(rows, list(estimates))
    axes.set(xlabel="Bits a symbol, with 95% where there is an interval", ylim=(len(rows) - 0.5, -0.5))
    axes.grid(axis="y")
    return figure


@styled()
def plot_ranks(ranked: ArrayLike) -> Figure:
    """Counts by rank, on plain and logarithmic scales (Witten and Bell's Figure 3)."""
    figure = new_figure(3)
    counts = np.asarray(ranked)
    linear, logarithmic = figure.subplots(1, 2)
    linear.plot(np.arange(len(counts[:100])) + 1, counts[:100], ".-")
    linear.set(title="The first ranks", xlabel="Rank", ylabel="Count", ylim=(0, None))
    logarithmic.loglog(*_thinned(counts))
    logarithmic.set(title="All ranks, on logarithmic scales", xlabel="Rank")
    return figure


@styled()
def plot_laws(ranked: ArrayLike, fits: Sequence[LawFit]) -> Figure:
    """One panel a law, each over the counts (Witten and Bell's Figures 4 to 10, Back and Wiles's Figure 7)."""
    counts = np.asarray(ranked)
    drawn = [(fit, fit.probabilities) for fit in fits if fit.probabilities is not None]
    columns = min(len(drawn), 3)
    rows = -(-len(drawn) // columns)
    figure = new_figure(0.8 + 1.8 * rows)
    panels = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for number, (axes, (fit, probabilities)) in enumerate(zip(panels, drawn, strict=False)):
        axes.loglog(*_thinned(counts / counts.sum()), ".", color=PALE, label="Counted")
        axes.loglog(*_thinned(probabilities), color=BLUE, label="Law")
        axes.minorticks_off()
        axes.set_title(fit.law)
        axes.text(0.04, 0.05, f"{fit.divergence:.3f} bits", transform=axes.transAxes)
        axes.tick_params(labelbottom=number >= len(drawn) - columns)
    for axes in panels[len(drawn) :]:
        axes.remove()
    highest = max(counts[0] / counts.sum(), *(probabilities[0] for _, probabilities in drawn))
    panels[0].set_ylim(counts[-1] / counts.sum() / 5, 2 * highest)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    figure.supxlabel("Rank (each panel gives the law's divergence from the counts)", fontsize=9)
    figure.supylabel("Probability", fontsize=9)
    return figure


@styled()
def plot_vocabulary(vocabulary: Vocabulary) -> Figure:
    """The vocabulary as it grows through the text, and as predicted beyond the known part."""
    figure = new_figure()
    axes = figure.subplots()
    unit = vocabulary.tokens or 1
    if vocabulary.growth is not None:
        axes.plot(*vocabulary.growth, color=INK, label="Counted")
    thetas = np.linspace(0, vocabulary.theta, 41)[1:]
    predictions = [vocabulary.at(float(theta)) for theta in thetas]
    low, high = vocabulary.types + _floats([p.interval or (None, None) for p in predictions]).T
    sizes = (1 + np.append(0, thetas)) * unit
    types = vocabulary.types + _floats([0, *(p.types for p in predictions)])
    axes.plot(sizes, types, "o--", markevery=[0], color=VERMILION, label="Predicted, with 95%")
    axes.fill_between(sizes[1:], low, high, color=VERMILION, alpha=0.2, linewidth=0)
    if np.isnan(high[-1]) and not np.isnan(low[-1]):
        axes.plot(sizes[1:], low, ":", color=VERMILION, label="Lower limit, where the prediction runs low")
    axes.set(ylabel="Different words", xlim=(0, None), ylim=(0, None))
    axes.set_xlabel("Words of text" if vocabulary.tokens else "Length, as a multiple of the known text's")
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    if vocabulary.tokens:
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.legend(loc="lower right")
    return figure


@styled()
def plot_authorship(fits: Sequence[AuthorFit]) -> Figure:
    """The text's rare words beside what each author would give."""
    tested = [fit for fit in fits if fit.bands]
    if not tested:
        raise LabError(f"There is nothing to draw. {fits[0].reason}")
    figure = new_figure(0.6 + 1.8 * len(tested))
    panels = figure.subplots(len(tested), squeeze=False).ravel()
    for axes, fit in zip(panels, tested, strict=True):
        labels, expected = [band.label for band in fit.bands], np.array([band.expected for band in fit.bands])
        axes.bar(labels, [band.observed for band in fit.bands], color=PALE, label="In the text")
        axes.errorbar(
            labels, expected, 2 * np.sqrt(expected), fmt="o", color=BLUE, label="Expected, ± 2 s.d."
        )
        axes.set(title=plain(fit.author), ylabel="Different words", ylim=(0, None))
    panels[-1].set_xlabel("Times that the author used the word")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


@styled()
def plot_convergence(experiment: Convergence) -> Figure:
    """Each estimator's mean and error by sample size (Back and Wiles's Figure 8)."""
    figure = new_figure(3.8)
    means, errors = figure.subplots(1, 2)
    means.axhline(experiment.true_bits, color=INK, linewidth=0.8, label="True entropy")
    for name, style in zip(dict.fromkeys(r.estimator for r in experiment.results), _styles(), strict=False):
        results = experiment.of(name)
        sizes = [result.samples for result in results]
        means.plot(sizes, _floats([result.mean for result in results]), marker=".", label=name, **style)
        errors.plot(sizes, _floats([result.rmse for result in results]), marker=".", **style)
    means.set(title=f"Mean of {experiment.trials} trials", xscale="log", xlabel="Sample size", ylabel="Bits")
    errors.set(title="Root-mean-square error", xscale="log", yscale="log", xlabel="Sample size")
    figure.legend(loc="outside lower center", ncols=5)
    return figure


@styled()
def plot_scaling_factor(size: int, eta: float | None = None) -> Figure:
    """λ_f by alphabet size, up to twice `size` (Back and Wiles's Figure 2)."""
    figure = new_figure()
    axes = figure.subplots()
    sizes = np.unique(np.linspace(smallest_size(eta), 2 * size, 100).astype(int)).tolist()
    axes.semilogy(sizes, [sample_size(each, eta=eta).scaling_factor for each in sizes])
    axes.axvline(size, color=GREY, linestyle=":")
    axes.set(xlabel="Alphabet size M", ylabel="Bound at the last rank over that at the first")
    return figure


def _by_order(figure: Figure, label: str) -> Axes:
    axes = figure.subplots()
    axes.set(xlabel="Order (length of context)", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(15, integer=True))
    axes.grid(axis="y")
    return axes


def _styles() -> list[dict[str, Any]]:
    lines = ["-"] * len(COLOURS) + ["--"] * len(COLOURS)
    return [{"color": colour, "linestyle": line} for colour, line in zip(cycle(COLOURS), lines)]


def _floats(values: Sequence[object]) -> NDArray[np.float64]:
    """`None` becomes a gap in the line."""
    return np.array(values, np.float64)


def _thinned(by_rank: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[Any]]:
    ranks = np.unique(np.geomspace(1, len(by_rank), _POINTS).round().astype(np.int64))
    return ranks, by_rank[ranks - 1]
