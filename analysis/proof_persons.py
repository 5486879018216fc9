"""Do adjusted scores, their reliability and the differences between groups cover? All subjects are SIMULATED.

    python analysis/proof_persons.py [RUNS]

The same subjects sit each test again and again on new text. A subject's true score is their mean loss on
20,000 symbols, less the mean of all the subjects'.
"""

import sys
from dataclasses import replace

import numpy as np

from shannon_lab.analysis.comparisons import compare
from shannon_lab.analysis.persons import adjusted_scores
from shannon_lab.analysis.screening import screen
from shannon_lab.simulation.trials import Trial, play_trial
from shannon_lab.stats.committee import losses_of

CLASS = Trial(subjects=20, same_subjects=True, model_noise=1.0)
DESIGNS = {
    "One passage of 100, for all": {"passages": 1, "symbols": 100},
    "Three passages of 40, from 10": {"passages": 10, "passages_each": 3, "symbols": 40},
    "One passage of 100, from 4": {"passages": 4, "passages_each": 1, "symbols": 100},
    "Four passages of 25, none shared": {"passages": 80, "passages_each": 4, "symbols": 25},
    "60 items of one symbol, from 100": {"passages": 100, "passages_each": 60, "symbols": 1},
}


def everyone(played):
    screening = screen(played.condition)
    return screening.estimators.plays(np.arange(len(played.condition.symbols)))


def plain_means(plays):
    return np.bincount(plays.subject, plays.losses) / np.bincount(plays.subject)


def centred(values):
    return values - np.mean(values)


def model_bits(played):
    condition = played.condition
    symbols = condition.symbols
    truth = condition.at_symbols([condition.rules.alphabet.encode(text.text) for text in condition.texts])
    passage = np.array([int(passage.name) for passage in condition.passages])[symbols["passage"]]
    return losses_of(played.model[passage, symbols["position"] - symbols["position"].min(), truth])


def persons(trial, truth, runs, rng):
    """The share of intervals that cover, the errors of adjusted and of plain scores, and the reliabilities."""
    covered, adjusted, plain, reliabilities = [], [], [], []
    for _ in range(runs):
        played = play_trial(trial, rng)
        plays = everyone(played)
        scores, reliability = adjusted_scores(plays, model_bits(played))
        adjusted.append(centred([score.bits for score in scores.values()]) - truth)
        covered.append(np.abs(adjusted[-1]) <= [score.half_width for score in scores.values()])
        plain.append(centred(plain_means(plays)) - truth)
        reliabilities.append((reliability.value, reliability.low, reliability.high))
    true = np.var(truth) / (np.var(truth) + np.mean(np.square(adjusted)))
    value, low, high = np.array(reliabilities).T
    errors = (np.sqrt(np.mean(np.square(each))) for each in (adjusted, plain))
    return np.mean(covered), *errors, true, value.mean(), np.mean((low <= true) & (true <= high))


def groups(trial, runs, rng):
    """How often the difference between two groups drawn from the same people covers 0."""
    covered = 0
    for _ in range(runs):
        played = play_trial(replace(trial, same_subjects=False), rng)
        estimators, subject = screen(played.condition).estimators, played.condition.symbols["subject"]
        group = rng.permutation(trial.subjects)[subject] % 2
        found = compare({n: estimators.plays(np.flatnonzero(group == n)) for n in (0, 1)}, 0, 1).difference
        covered += found.low <= 0 <= found.high
    return covered / runs


def main(runs="300"):
    rng = np.random.default_rng(1)
    print(
        f"SIMULATED: {CLASS.subjects} subjects, {runs} runs a row. Errors are root mean squares, in bits.\n"
    )
    print(f"{'':41} {'Scores':>6} {'Error':>6} {'Plain':>6} {'Reliability: true, found, covers':>33} Groups")
    for game in ("guess", "gamble"):
        long_test = replace(CLASS, game=game, passages=400, symbols=50)
        truth = centred(plain_means(everyone(play_trial(long_test, rng))))
        for name, design in DESIGNS.items():
            trial = replace(CLASS, game=game, **design)
            covers, error, plain, true, found, holds = persons(trial, truth, int(runs), rng)
            print(
                f"{game:7} {name:33} {covers:6.1%} {error:6.3f} {plain:6.3f} {true:19.2f} {found:5.2f} {holds:7.1%} "
                f"{groups(trial, int(runs), rng):6.1%}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:2])
