"""Shannon's bounds from the `guess` and `once` games."""

from dataclasses import replace

import numpy as np

from shannon_lab.analysis.conditions import Symbols, clusters_of
from shannon_lab.analysis.findings import GuessHistogram
from shannon_lab.analysis.sample import own_losses
from shannon_lab.games.task import Rules
from shannon_lab.stats.bounds import fano_bound, lower_terms, upper_terms
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import (
    Floats,
    Labels,
    clustered_mean,
    grouped_means,
    numbered,
    text_clusters,
)

Estimates = dict[str, Estimate]
_IDEAL_ONLY = "Proved only for an ideal predictor."
_NOT_IDEAL = Estimate.missing("It would exceed the upper bound: these guesses are not an ideal predictor's.")
_NONE_SOLVED = dict.fromkeys(("classic_upper", "classic_lower"), Estimate.missing("No symbol was solved."))


def bounds(symbols: Symbols, rules: Rules, losses: Floats | None = None) -> Estimates:
    """`upper` and `lower`, with unsolved symbols charged for. `losses` are their `own_losses`, if at hand."""
    text, subject = clusters_of(symbols), numbered(symbols["subject"])
    upper = clustered_mean(own_losses(symbols, rules) if losses is None else losses, text, subject)
    lower = clustered_mean(_lower_terms(symbols), text, subject)
    return _checked(upper, lower, len(symbols), len(rules.alphabet))


def classic_bounds(symbols: Symbols, rules: Rules) -> Estimates:
    """Shannon's own formulas, over the solved symbols."""
    solved = symbols.compress(symbols["hit"])
    if not len(solved):
        return _NONE_SOLVED
    text, subject = clusters_of(solved), numbered(solved["subject"])
    return {
        name: clustered_mean(terms, text, subject) for name, terms in _classic_terms(solved, rules).items()
    }


def bounds_by_group(symbols: Symbols, rules: Rules, group: Labels, text: Labels) -> list[Estimates]:
    """`bounds` for each subject at once. `group` numbers them from 0, and `text` has their own clusters."""
    uppers = grouped_means(own_losses(symbols, rules, group), text, group)
    lowers = grouped_means(_lower_terms(symbols), text, group)
    parts = zip(uppers, lowers, np.bincount(group).tolist(), strict=True)
    return [_checked(*part, len(rules.alphabet)) for part in parts]


def classic_bounds_by_group(symbols: Symbols, rules: Rules, group: Labels) -> list[Estimates]:
    """`classic_bounds` for each subject at once."""
    results = [_NONE_SOLVED] * (int(group.max()) + 1)
    solved, solver = symbols.compress(symbols["hit"]), group[symbols["hit"]]
    if len(solved):
        number = numbered(solver)
        text = text_clusters(solved["passage"], solved["position"], number)
        means = {
            name: grouped_means(t, text, number) for name, t in _classic_terms(solved, rules, number).items()
        }
        for at, who in enumerate(np.flatnonzero(np.bincount(solver))):
            results[who] = {name: estimates[at] for name, estimates in means.items()}
    return results


def guess_histogram(symbols: Symbols) -> GuessHistogram:
    guesses, solved = symbols["guesses"], symbols["hit"]
    counts = (
        np.bincount(guesses[which], minlength=guesses.max() + 1)[1:].tolist() for which in (solved, ~solved)
    )
    return GuessHistogram(*counts)


def _lower_terms(symbols: Symbols) -> Floats:
    """An unsolved symbol counts as found at the next guess."""
    return lower_terms(symbols["guesses"] + ~symbols["hit"])


def _classic_terms(solved: Symbols, rules: Rules, group: Labels | None = None) -> dict[str, Floats]:
    return {
        "classic_upper": upper_terms(solved["guesses"], solved["hit"], len(rules.alphabet), group=group),
        "classic_lower": lower_terms(solved["guesses"]),
    }


def _checked(upper: Estimate, lower: Estimate, symbols: int, size: int) -> Estimates:
    if upper.high is not None and upper.high < 1e-9:
        # One rank throughout means no variance, yet the rate of other ranks is only known to be below this.
        error_rate = min(1 - 0.025 ** (1 / symbols), 1 - 1 / size)
        upper, lower = replace(upper, high=fano_bound(error_rate, size)), replace(lower, high=2 * error_rate)
    if lower.bits is not None and upper.bits is not None and lower.bits > upper.bits + 1e-9:
        lower = _NOT_IDEAL
    return {"upper": upper, "lower": lower.noting(_IDEAL_ONLY)}
