"""SIMULATED. Do the upper bounds stay above the entropy of a source where it is known?

Each figure is an estimate less the source's own bits on the same text, averaged over the runs, with its standard
error. The script fails if one is below 0 by more than four standard errors and 0.01 bits, which is about
the bias that the jackknife leaves in `upper`.
"""

import argparse
import sys
from dataclasses import replace

import numpy as np

from shannon_lab import KnownSource, Trial, run_trial

EXACT = Trial(source=KnownSource(spread=0, tight=True), noise=0, model_noise=0)
MIXED = Trial(source=KnownSource(spread=0.2), subject_spread=0.4, impatient=0.5, copyists=2, model_noise=1)
CASES = {
    "exact guessers": EXACT,
    "exact guessers, reverse": replace(EXACT, reverse=True),
    "exact, ranks with total times": replace(EXACT, game="rank"),
    "exact, half give up": replace(EXACT, impatient=0.5),
    "exact, two have the text": replace(EXACT, copyists=2),
    "exact, one guess": replace(EXACT, game="once"),
    "exact, 12 on 75 symbols": replace(EXACT, subjects=12, passages=1, symbols=75),
    "exact, one on 200 symbols": replace(EXACT, subjects=1, passages=1, symbols=200),
    "mixed guessers": MIXED,
    "mixed guessers, reverse": replace(MIXED, reverse=True),
    "exact gamblers": replace(EXACT, game="gamble"),
    "exact wagerers": replace(EXACT, game="wager"),
    "exact gamblers, reverse": replace(EXACT, game="gamble", reverse=True),
    "mixed gamblers": replace(MIXED, game="gamble"),
    "mixed wagerers": replace(MIXED, game="wager"),
    "mixed gamblers, reverse": replace(MIXED, game="gamble", reverse=True),
}
AIMLESS = Trial(aimless=True, model_noise=1)
AT_RANDOM = {
    "guess": AIMLESS,
    "guess, reverse": replace(AIMLESS, reverse=True),
    "guess, half give up": replace(AIMLESS, impatient=0.5),
    "ranks": replace(AIMLESS, game="rank"),
    "one guess": replace(AIMLESS, game="once"),
}
CHANCE = np.log2(27)


def gaps(result, floor):
    each = result.estimates.get("conditioned") or result.estimates["average_subject"]
    bounds = {"upper": result.estimates.get("upper"), "each": each, **result.estimates}
    names = ("upper", "each", "committee", "assisted")
    return [bounds[name].bits - floor(result, name) if bounds[name] else np.nan for name in names]


def table(title, cases, floor, runs, seed):
    print(f"\n| {title} | `upper` | `conditioned` or `average_subject` | `committee` | `assisted` |")
    print("|---|---|---|---|---|")
    holds = True
    for number, (name, trial) in enumerate(cases.items()):
        rng = np.random.default_rng([seed, number])
        found = np.array([gaps(run_trial(trial, rng), floor) for _ in range(runs)])
        mean, error = found.mean(axis=0), found.std(axis=0, ddof=1) / np.sqrt(runs)
        cells = ("" if np.isnan(m) else f"{m:+.3f} ± {e:.3f}" for m, e in zip(mean, error, strict=True))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
        holds &= not (mean < -4 * error - 0.01).any()
    return holds


def convergence(runs, seed):
    source = KnownSource(spread=0)
    print(
        f"\n| One exact gambler; the entropy is {source.entropies[0]:.4f} | Mean | Root mean square error |"
    )
    print("|---|---|---|")
    for symbols in (100, 1_000, 10_000):
        trial = Trial("gamble", subjects=1, passages=1, symbols=symbols, source=source, noise=0)
        rng = np.random.default_rng([seed, symbols])
        bits = np.array([run_trial(trial, rng).estimates["committee"].bits for _ in range(runs)])
        error = np.sqrt(np.mean((bits - source.entropies[0]) ** 2))
        print(f"| {symbols:,} symbols | {bits.mean():.3f} | {error:.3f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(f"SIMULATED subjects, {options.runs} runs a row")
    holds = table("Less the source", CASES, lambda result, _: result.surprise, options.runs, options.seed)
    holds &= table(
        "At random: less log K, or less the model",
        AT_RANDOM,
        lambda result, name: result.model if name == "assisted" else CHANCE,
        options.runs,
        options.seed,
    )
    convergence(options.runs, options.seed)
    return 0 if holds else "A bound fell below its floor."


if __name__ == "__main__":
    sys.exit(main())
