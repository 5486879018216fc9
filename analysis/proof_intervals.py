"""SIMULATED. How often does a 95% interval hold the value that it speaks for?

`population`: the bounds and the gamblers' mean, with new subjects and new text in every run, against one study of
400,000 symbols or more. `guessers`, `wagerers`, `gamblers`: committees of the same members on new text,
against their mean over all runs. `conditioned` is fitted to the study, so it too is held against its mean, with
new subjects each run.
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np

from shannon_lab import KnownSource, Trial, run_trial

SUBJECTS_VARY = Trial(subject_spread=0.35, source=KnownSource(spread=0.05), impatient=0.3)
PASSAGES_VARY = Trial(subject_spread=0.05, source=KnownSource(spread=0.25), impatient=0.3)
ONE_TEXT = Trial(passages=1, source=KnownSource(spread=0))
DESIGNS = {
    "10x10-subjects": SUBJECTS_VARY,
    "10x10-passages": replace(PASSAGES_VARY, reverse=True),
    "60x20-subjects": replace(SUBJECTS_VARY, subjects=60, passages=20, reverse=True),
    "60x20-passages": replace(PASSAGES_VARY, subjects=60, passages=20),
    "12x1": replace(ONE_TEXT, subjects=12, symbols=75, impatient=0.3),
    "1x1": replace(ONE_TEXT, subjects=1, symbols=100, subject_spread=0),
}
POPULATION = {"guess": ("upper", "lower"), "gamble": ("average_subject",)}


def covered(estimates, truth=None):
    had = [estimate for estimate in estimates if estimate.bits is not None]
    if not had:
        return "–"
    truth = np.mean([estimate.bits for estimate in had]) if truth is None else truth
    return f"{np.mean([estimate.low <= truth <= estimate.high for estimate in had]):.1%}"


def population_values(trial, rng, share=1.0):
    """The estimates of a study so large that its own error does not matter."""
    if trial.passages == 1:
        size = {"subjects": 20, "symbols": int(share * 40_000)}
    else:
        size = {
            "subjects": int(share * 8000),
            "passages": int(share * 8000),
            "passages_each": 1,
            "symbols": 50,
        }
    return run_trial(replace(trial, same_subjects=True, **size), rng, quick=True).estimates


def population(trial, runs, rng):
    cells = []
    for game, names in POPULATION.items():
        truth = population_values(replace(trial, game=game), rng)
        found = [run_trial(replace(trial, game=game), rng, quick=True).estimates for _ in range(runs)]
        cells += [covered([estimates[name] for estimates in found], truth[name].bits) for name in names]
    return cells


def conditioned(trial, runs, rng):
    return [covered([run_trial(trial, rng).estimates["conditioned"] for _ in range(runs)])]


def committees(game, trial, runs, rng):
    members = replace(trial, game=game, same_subjects=True, model_noise=1.5)
    found = [run_trial(members, rng).estimates for _ in range(runs)]
    return [covered([estimates[name] for estimates in found]) for name in ("committee", "assisted")]


PARTS = {
    "population": (population, "upper | lower | average_subject"),
    "conditioned": (conditioned, "conditioned"),
    "guessers": (partial(committees, "guess"), "committee | assisted"),
    "wagerers": (partial(committees, "wager"), "committee | assisted"),
    "gamblers": (partial(committees, "gamble"), "committee | assisted"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument(
        "--design", action="append", choices=DESIGNS, help="repeatable; all of them by default"
    )
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    measure, columns = PARTS[options.part]
    print(f"| SIMULATED design | Runs | {columns} |\n|{'---|' * (columns.count('|') + 3)}")
    for name in options.design or DESIGNS:
        rng = np.random.default_rng([options.seed, list(DESIGNS).index(name)])
        print(
            f"| {name} | {options.runs} | {' | '.join(measure(DESIGNS[name], options.runs, rng))} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
