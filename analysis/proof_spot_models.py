"""SIMULATED. How much of a better model's true advantage over the house does betting recover?

The subject is a neural model, not a person. Each house draws 7 decoys of 4 words at each place; fewer choices are
their subsets, and shorter phrases their beginnings. `free` divides the capital by the subject's own chances, and
`keys` is held to one choice and one of the game's stakes.
"""

import argparse
import itertools
from random import Random

import numpy as np

from shannon_lab.games.game import Turn
from shannon_lab.games.lineups import Lineup
from shannon_lab.games.spot import Spot
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.passages import starter_passages
from shannon_lab.text.units import Unit

CHOICES, PHRASES = (2, 4, 8), (1, 2, 4)
CONTEXT_WORDS = 30
ALPHABET = alphabet_for("en")


def places(count):
    """Contexts and the four words after them, from all over the English passages that come with the program."""
    texts = [p.folded(ALPHABET, Unit.WORD) for p in starter_passages().values() if p.language == "en"]
    spots = [
        (text, at) for text in texts for at in range(CONTEXT_WORDS, len(text) - max(PHRASES), max(PHRASES))
    ]
    chosen = Random(0).sample(spots, count)
    contexts = [text.printed_before(at - CONTEXT_WORDS, at) for text, at in chosen]
    return contexts, [tuple(text.units[at : at + max(PHRASES)]) for text, at in chosen]


def outcomes(phrases, lead):
    """One lineup's free gain, gain by the keys, and whether the choice was right. The truth comes first."""
    texts, ratios = [" ".join(phrase) for phrase in phrases], np.exp2(lead - lead.max())
    lineup = Lineup.shuffled(0, len(phrases[0]), texts[0], texts[1:], {}, Random(str(texts)))
    if not lineup.has_choice:
        return 0, 0, np.nan
    slots = [text for text, draws in zip(lineup.texts, lineup.draws, strict=True) for _ in range(draws)]
    belief = ratios[[texts.index(text) for text in slots]] / ratios.sum()
    turn = Turn(0, texts[0], ALPHABET, (), 1.0, False, lineup)
    outcome = Spot().judge(turn, next(Spot().simulated_moves(belief, slots)))
    return np.log2(len(texts) * ratios[0] / ratios.sum()), np.log2(outcome.payoff), outcome.hit


def share(gain, advantage):
    """The ratio of the means, with half its 95% interval."""
    ratio = gain.mean() / advantage.mean()
    half = 1.96 * (gain - ratio * advantage).std() / advantage.mean() / len(gain) ** 0.5
    return f"{ratio:4.0%} ±{100 * half:<3.0f}"


def report(house, subject, contexts, truths):
    drawn = WordPredictor(house, ALPHABET).draws(contexts, max(CHOICES) - 1, seed=0, words=max(PHRASES))
    asked = [
        [phrase[:words] for words in PHRASES for phrase in (truth, *decoys)]
        for truth, decoys in zip(truths, drawn, strict=True)
    ]
    own, other = (np.array(WordPredictor(name, ALPHABET).bits(contexts, asked)) for name in (house, subject))
    lead = np.nan_to_num(own - other).clip(-60, 60).reshape(len(contexts), len(PHRASES), -1)
    print(
        f"\nHouse {house}, {own[:, -max(CHOICES)].mean() / max(PHRASES):.2f} bits a word; {len(contexts)} places"
    )
    print("Words  Choices  Advantage  Gain, free     Share  Gain, keys     Share  Right")
    for (number, words), choices in itertools.product(enumerate(PHRASES), CHOICES):
        subsets = [[0, *rest] for rest in itertools.combinations(range(1, max(CHOICES)), choices - 1)][::3]
        found = np.array(
            [
                [
                    outcomes([some[number * max(CHOICES) + n] for n in subset], leads[subset])
                    for subset in subsets
                ]
                for some, leads in zip(asked, lead[:, number], strict=True)
            ],
            float,
        )
        free, keys = found[..., :2].mean(axis=1).T / words
        advantage = lead[:, number, 0] / words
        figures = "  ".join(f"{gain.mean():10.2f} {share(gain, advantage)}" for gain in (free, keys))
        right = np.nanmean(found[..., 2])
        print(f"{words:5} {choices:8} {advantage.mean():10.2f}  {figures} {right:6.0%}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--houses", nargs="+", default=["mix", "hf:distilbert/distilgpt2"])
    parser.add_argument("--subject", default="hf:HuggingFaceTB/SmolLM2-135M")
    parser.add_argument("--places", type=int, default=160)
    options = parser.parse_args()
    for house in options.houses:
        report(house, options.subject, *places(options.places))
