"""Estimates from the `guess` and `once` games."""

from dataclasses import replace

import numpy as np

from shannon_lab.analysis.conditions import Symbols, clusters_of
from shannon_lab.entropy.bounds import fano_bound, lower_terms, upper_terms
from shannon_lab.entropy.estimate import Estimate
from shannon_lab.entropy.intervals import clustered_mean
from shannon_lab.games.task import GameName, Rules


def bounds(symbols: Symbols, rules: Rules) -> dict[str, Estimate]:
    """`upper` and `lower`, with unsolved symbols charged for."""
    size, guesses, solved = len(rules.alphabet), symbols["guesses"], symbols["hit"]
    text, subject = clusters_of(symbols), symbols["subject"]
    terms = upper_terms(guesses, solved, size, jackknife=rules.game is GameName.GUESS)
    upper = clustered_mean(terms, text, subject)
    lower = clustered_mean(lower_terms(guesses + ~solved), text, subject)
    if upper.high is not None and (solved & (guesses == 1)).all():
        # No miss means no variance, yet the error rate is only known to be below this.
        error_rate = min(1 - 0.025 ** (1 / len(symbols)), 1 - 1 / size)
        upper, lower = replace(upper, high=fano_bound(error_rate, size)), replace(lower, high=2 * error_rate)
    if lower.bits is not None and upper.bits is not None and lower.bits > upper.bits + 1e-9:
        lower = Estimate.missing(
            "It would exceed the upper bound: these guesses are not an ideal predictor's."
        )
    return {"upper": upper, "lower": lower.noting("Proved only for an ideal predictor.")}


def classic_bounds(symbols: Symbols, rules: Rules) -> dict[str, Estimate]:
    """Shannon's own formulas, over the solved symbols."""
    solved = symbols[symbols["hit"]]
    if not len(solved):
        return dict.fromkeys(("classic_upper", "classic_lower"), Estimate.missing("No symbol was solved."))
    ranks, text, subject = solved["guesses"], clusters_of(solved), solved["subject"]
    terms = upper_terms(ranks, np.ones(len(ranks), np.bool_), len(rules.alphabet))
    return {
        "classic_upper": clustered_mean(terms, text, subject),
        "classic_lower": clustered_mean(lower_terms(ranks), text, subject),
    }
