"""SIMULATED. How far do dishonest subjects lower the figures, and how many honest sessions are flagged?

`cheats`: one subject in ten has the text. Each cell is the mean change of `committee` and of `assisted` from the
same study played honestly, and the script fails if one falls by 0.1 bits. Collusion takes two, which among
twelve is shown but not judged. `honest`: the share of sessions flagged where nobody cheats, which may be 2% at most.
"""

import argparse
import math
import sys
from dataclasses import replace
from functools import cache

import numpy as np

from shannon_lab import KnownSource, Trial, run_trial
from shannon_lab.analysis.screening import screen
from shannon_lab.simulation.cheats import Cheat
from shannon_lab.simulation.trials import play_trial

GAMES = ("guess", "rank", "once", "gamble", "wager")
CHEATS = {
    "copies all": Cheat(),
    "slips 8%": Cheat(0.92),
    "copies 75%": Cheat(0.75),
    "copies half": Cheat(0.5),
    "copies a quarter": Cheat(0.25),
    "copies a tenth": Cheat(0.1),
    "mends 30% of their misses": Cheat(0.3, only_surprises=True),
    "copies 39 symbols and leaves": Cheat(leaves_after=39),
    "copies 10 symbols and leaves": Cheat(leaves_after=10),
    "copies the last third": Cheat(during=(2 / 3, 1)),
    "always stakes 70%": Cheat(1, stake=0.7),
    "always stakes 30%": Cheat(1, stake=0.3),
    "always stakes 12%": Cheat(1, stake=0.12),
    "misses once on purpose": Cheat(misses=1),
    "misses three times on purpose": Cheat(misses=3),
    "copy half in collusion": Cheat(0.5, together=True),
    "copy a fifth in collusion": Cheat(0.2, together=True),
    "sabotages": Cheat(0, sabotages=True),
    "copies 30%, sabotages the rest": Cheat(0.3, sabotages=True),
}
ONE_TEXT = Trial(passages=1, symbols=75, source=KnownSource(spread=0), model_noise=1.5)
DESIGNS = {
    "12x1": replace(ONE_TEXT, subjects=12),
    "30x1": replace(ONE_TEXT, subjects=30),
    "20x20, 3 a passage": Trial(subjects=20, passages=20, passages_each=3, symbols=25, model_noise=1.5),
    "20, a passage each": Trial(subjects=20, passages=20, passages_each=1, symbols=75, model_noise=1.5),
}
SPREADS = (0.2, 0.5, 1.0)
LARGEST_FALL, MOST_FLAGGED = 0.1, 0.02


@cache
def figures(trial, runs):
    found = [run_trial(trial, seed).estimates for seed in range(runs)]
    return np.array([[estimates[name].bits for name in ("committee", "assisted")] for estimates in found])


def change(trial, cheat, runs):
    """A seed gives the same text and the same honest subjects with and without the cheats."""
    cheats = max(math.floor(trial.subjects / 10), 1 + cheat.together)
    return (figures(replace(trial, copyists=cheats, cheat=cheat), runs) - figures(trial, runs)).mean(axis=0)


def flagged_share(trial, runs):
    studies = (play_trial(trial, np.random.default_rng(seed)) for seed in range(runs))
    return np.mean([screen(played.condition).flagged.mean() for played in studies])


def cheats_table(trial, games, runs):
    rows = {
        name: [change(replace(trial, game=game), cheat, runs) for game in games]
        for name, cheat in CHEATS.items()
    }
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(f'{alone:+.2f}, {assisted:+.2f}' for alone, assisted in cells)} |")
    judged = [cells for name, cells in rows.items() if trial.subjects >= 20 or not CHEATS[name].together]
    return np.min(judged) > -LARGEST_FALL


def honest_table(trial, games, runs):
    rows = {
        spread: [
            flagged_share(replace(trial, game=game, subject_spread=spread, impatient=0.3), runs)
            for game in games
        ]
        for spread in SPREADS
    }
    for spread, cells in rows.items():
        print(f"| spread of skill {spread} | {' | '.join(f'{share:.1%}' for share in cells)} |")
    return np.max(list(rows.values())) <= MOST_FLAGGED


def main():
    parts = {"cheats": cheats_table, "honest": honest_table}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--design", action="append", choices=DESIGNS, help="repeatable; all by default")
    parser.add_argument("--game", action="append", choices=GAMES, help="repeatable; all by default")
    parser.add_argument("--runs", type=int, default=20)
    options, holds = parser.parse_args(), True
    games = options.game or GAMES
    for name in options.design or DESIGNS:
        print(
            f"\n| SIMULATED, {name}, {options.runs} runs | {' | '.join(games)} |\n|{'---|' * (len(games) + 1)}"
        )
        holds &= parts[options.part](DESIGNS[name], games, options.runs)
    return 0 if holds else "A limit was passed."


if __name__ == "__main__":
    sys.exit(main())
