"""SIMULATED. Does betting against a house give a true bound, and a test that keeps its level?

`fair`: tricks against the real house and engine, on the house's own text. Each mean payoff must be 1.
`bound`: a source of known entropy and a worse house, as the choices grow. `cover`: the intervals, against each
estimate's mean over all runs. `luck`: how often subjects who know nothing ever pass the test, if it is looked at after
every fifth response. `flags`: who is flagged, and what one cheat does to the committee.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.analysis.screening import screen
from shannon_lab.simulation.fair_odds import TRICKS, play_tricks
from shannon_lab.simulation.lineup_trials import Bettor, KnownHouse, play_lineups
from shannon_lab.stats.evidence import CONVINCING_CAPITAL, evidence_bits
from shannon_lab.store.database import Database

WORDS = KnownHouse()


def mixed(count, seed):
    rng = np.random.default_rng([1, seed])
    return [Bettor(rng.uniform(0.2, 1), rng.uniform(0.3, 2)) for _ in range(count)]


def estimates(condition):
    screening = screen(condition)
    return screening.estimators.summary(screening.plays).estimates


def fair(options):
    for phrase in options.phrases:
        with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "lab.db")) as db:
            play_tricks(db, options.house, passages=options.passages, words=25 * phrase, phrase=phrase)
            [condition] = load_conditions(db)
        print(f"House {options.house}, phrases of {phrase}: mean payoff ± standard error")
        for number, name in enumerate(TRICKS):
            payoff = condition.symbols["payoff"][condition.symbols["subject"] == number]
            error = payoff.std() / len(payoff) ** 0.5
            print(f"  {name:24}{payoff.mean():.3f} ± {error:.3f} over {len(payoff):,}")
            yield abs(payoff.mean() - 1) < 3.3 * error
        found = estimates(condition)
        print("".join(f"  {name} {found[name].bits:+.3f}" for name in ("gain", "committee_gain")))
        yield found["committee_gain"].low <= 0


def bound(options):
    advantage = WORDS.house_bits - WORDS.entropy
    print(
        f"Entropy {WORDS.entropy:.3f}, house {WORDS.house_bits:.3f}. An ideal subject's bound, and the share recovered"
    )
    for choices in (2, 4, 8, 16, 64):
        played = play_lineups(WORDS, [Bettor()], choices=choices, passages=100, length=100, seed=0)
        gains = {"free": played.free_gain, "keys": estimates(played.condition)["gain"].bits}
        row = (
            f"  {name} {WORDS.house_bits - gain:.2f} {gain / advantage:4.0%}" for name, gain in gains.items()
        )
        print(f"{choices:3} choices", *row)
        yield max(gains.values()) < advantage


def cover(options):
    for subjects, passages, length in ((1, 1, 100), (5, 6, 25)):
        names = ("assisted", "gain", "raw_gain", *["committee", "committee_gain"] * (subjects > 1))
        found = {name: [] for name in names}
        for seed in range(options.runs):
            # A typical subject's interval speaks for others like them, and a committee's for its own members.
            for kind, team in (
                ("", mixed(subjects, seed * (subjects > 1))),
                ("committee", mixed(subjects, 0)),
            ):
                if own := [name for name in names if name.startswith("committee") == bool(kind)]:
                    played = play_lineups(WORDS, team, choices=4, passages=passages, length=length, seed=seed)
                    run = estimates(played.condition)
                    for name in own:
                        found[name].append((run[name].bits, run[name].low, run[name].high))
        print(f"{subjects} subjects on {passages} passages of {length} words, {options.runs} runs")
        for name, rows in found.items():
            bits, low, high = np.array(rows).T
            covered = np.mean((low <= bits.mean()) & (bits.mean() <= high))
            under = (
                "" if "gain" in name else f"; wholly under the entropy {np.mean(high < WORDS.entropy):.1%}"
            )
            print(f"  {name:15} mean {bits.mean():6.3f}, covered {covered:.1%}{under}", flush=True)
            if "gain" not in name:
                yield 0.93 <= covered <= 0.98 and bits.mean() > WORDS.entropy


def luck(options):
    """Twelve subjects who all bet alike: multiplying their capitals would count each lucky bet twelve times."""
    rng, subjects, places, ours, multiplied = np.random.default_rng(0), 12, 20, [], []
    for _ in range(2 * options.runs):
        payoff = np.tile(np.where(rng.random(places) < 0.25, 4 * 0.4, 0.6 * 4 / 3), subjects)
        place, looks = np.tile(np.arange(places), subjects), range(5, subjects * places + 1, 5)
        ours.append(max(evidence_bits(place[:stop], payoff[:stop]) for stop in looks))
        multiplied.append(np.cumsum(np.log2(payoff))[4::5].max())
    ever = [np.mean(np.array(bits) >= np.log2(CONVINCING_CAPITAL)) for bits in (ours, multiplied)]
    print(f"Ever passed by luck: {ever[0]:.1%}; if the capitals were multiplied, {ever[1]:.1%}")
    yield ever[0] <= 0.05


def flags(options):
    careless = [Bettor(0.25, 1.5)] * 11
    for knows, choices in ((0, 4), (0.5, 2), (0.5, 4), (0.85, 4)):
        words, rows = KnownHouse(knows), []
        for seed in range(options.runs // 20):
            teams = (mixed(12, seed), [Bettor(), *careless], [Bettor(copies=0.9), *mixed(12, seed)[1:]])
            honest, star, cheat = (
                play_lineups(words, team, choices=choices, passages=1, length=70, seed=seed).condition
                for team in teams
            )
            shift = estimates(cheat)["committee"].bits - estimates(honest)["committee"].bits
            rows.append(
                (screen(honest).flagged.mean(), screen(star).flagged[0], screen(cheat).flagged[0], shift)
            )
        honest, star, cheat, shift = np.mean(rows, axis=0)
        print(
            f"House {words.house_bits - words.entropy:.1f} bits from the source, {choices} choices. Flagged: honest "
            f"{honest:.1%}, one ideal among careless {star:.0%}, a cheat {cheat:.0%}. "
            f"The cheat moves the committee by {shift:+.2f}"
        )
        yield honest <= 0.02 and shift > -0.1


if __name__ == "__main__":
    parts = {part.__name__: part for part in (fair, bound, cover, luck, flags)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--house", default="mix")
    parser.add_argument("--passages", type=int, default=40, help="Of 25 questions each, for `fair`.")
    parser.add_argument("--phrases", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--runs", type=int, default=300)
    options = parser.parse_args()
    held = [ok for name in options.parts or parts for ok in parts[name](options)]
    sys.exit(0 if all(held) else f"{held.count(False)} of {len(held)} checks failed")
