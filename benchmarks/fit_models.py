"""Fit the constants of `ppm` and `mix`, and write them to shannon_lab/models/recipes.json.

    python -m benchmarks.fit_models [RECIPE]...

Each recipe is fitted at once to short lead-ins, to long ones, and primed. It reads Brown's training text, the
first 300,000 symbols of Austen and of Hardy, and the first 200,000 of the Chinese novel. It never reads
Brown's test text, Contact, or the Russian, Ukrainian and French texts.
"""

import json
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from shannon_lab.models import recipes as stored
from shannon_lab.models.blending import Observed, predicted
from shannon_lab.models.built_in import words_model
from shannon_lab.models.contexts import LONGEST_CONTEXT, Reach
from shannon_lab.models.evidence import Evidence
from shannon_lab.models.ppm import PpmModel
from shannon_lab.models.recipes import Level, Recipe
from shannon_lab.models.tally import count_text
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.corpus_file import read_corpus
from shannon_lab.text.folding import fold_text

TEXTS = Path(os.environ.get("SHANNON_LAB_DATA", "")) / "texts"
GATE_TERMS = 8
STEPS = 25
RIDGE = 1e-5
# The alphabet to fit on, the order of PPM, and the contexts that refine the mix.
SHAPES = {
    "ppm letters": ("en", 8, None),
    "ppm characters": ("zh", 4, None),
    "mix words": ("en", 6, [Reach(LONGEST_CONTEXT, words) for words in range(3)]),
    "mix letters": ("en26", 4, [Reach(symbols) for symbols in (5, 7, 10)]),
    "mix characters": ("zh", 1, [Reach(symbols) for symbols in (1, 2, 3)]),
}


def texts_for(script):
    """The alphabet, a text to prime on, one to go with it, and novels."""
    if script == "zh":
        corpus = read_corpus(TEXTS / "sanguo.txt", "zh")
        return (
            corpus.alphabet,
            corpus.folded[:150_000],
            corpus.folded[150_000:200_000],
            [corpus.folded[:200_000]],
        )
    alphabet = alphabet_for("en", script)
    lines = list(enumerate((TEXTS / "brown.txt").read_text().splitlines(), 1))
    priming = fold_text("\n".join(line for n, line in lines if n % 5), alphabet)
    held_out = fold_text("\n".join(line for n, line in lines if n % 10 == 5), alphabet)
    names = ("austen-gutenberg.txt", "hardy-book1.txt")
    novels = [read_corpus(TEXTS / name, alphabet=alphabet).folded[:300_000] for name in names]
    return alphabet, priming, held_out, novels


def observations(script, recipe):
    """Samples of every use, as one."""
    alphabet, priming, held_out, novels = texts_for(script)
    words = words_model(alphabet) if recipe.gate else None
    fresh = PpmModel(alphabet, recipe, words)
    primed = PpmModel(
        alphabet, recipe, words, count_text(alphabet, recipe.chains, priming, range(len(priming)))
    )
    rng, samples = np.random.default_rng(0), []
    for text in [held_out, *novels]:
        for lead in rng.choice([0, 30, 400, 400, 2000], 90 // (1 + len(novels))):
            at = rng.integers(len(text) - 3000)
            samples.append(fresh.observe(text[at : at + lead + 300], lead, lead + 300, rows=False))
    for text in novels:
        for at in np.geomspace(10_000, len(text) - 2000, 20 // len(novels)).astype(int):
            samples.append(fresh.observe(text, at, at + 1200, rows=False))
    for at in np.linspace(0, len(held_out) - 1000, 25).astype(int):
        samples.append(primed.observe(held_out, at, at + 1000, rows=False))
    for text in [held_out, *novels]:
        for at in rng.integers(len(text) - 40, size=80):
            samples.append(fresh.observe(text[at : at + 40], 0, 40, rows=False))
    return joined(samples)


def joined(samples):
    def chain(levels):
        return [
            Evidence(*map(np.concatenate, zip(*level, strict=True))) for level in zip(*levels, strict=True)
        ]

    letters, phrases, listed, *columns, sizes = zip(*samples, strict=True)
    listed = None if listed[0] is None else np.concatenate(listed)
    return Observed(chain(letters), chain(phrases), listed, *map(np.concatenate, columns), sizes[0])


def with_constants(recipe, free):
    """Discounts lie below 1 and weights above 0. Recency grows more slowly than the counts, and so fades."""
    levels = [
        Level(level.reach, 0.98 / (1 + np.exp(-x[0])), *np.exp(x[1:4] - (1, 1, 2)), 0.9 * np.tanh(x[4] / 2))
        for level, x in zip(
            recipe.letters + recipe.phrases, free[len(recipe.gate) :].reshape(-1, 5), strict=True
        )
    ]
    split = len(recipe.letters)
    return replace(
        recipe,
        letters=tuple(levels[:split]),
        gate=tuple(free[: len(recipe.gate)]),
        phrases=tuple(levels[split:]),
    )


def fit(name):
    """Damped Newton steps, with the outer product of the symbols' gradients for the curvature."""
    script, order, phrases = SHAPES[name]
    letters = [Reach(symbols) for symbols in range(order + 1)]
    recipe = Recipe(
        tuple(Level(reach, 0, 0, 0, 0, 0) for reach in letters),
        (0.0,) * GATE_TERMS if phrases else (),
        tuple(Level(reach, 0, 0, 0, 0, 0) for reach in phrases or ()),
    )
    seen = observations(script, recipe)
    weights = np.full(len(seen.truth), 1 / len(seen.truth))

    def losses(free):
        return -np.log(predicted(with_constants(recipe, free), seen)[:, 0])

    free, damping = np.zeros(len(recipe.gate) + 5 * len(recipe.letters + recipe.phrases)), 1e-2
    for _ in range(STEPS):
        now = losses(free)
        slopes = np.array([(losses(free + 1e-6 * unit) - now) / 1e-6 for unit in np.eye(len(free))])
        gradient, curvature = slopes @ weights + RIDGE * free, slopes * weights @ slopes.T
        while damping < 1e3:
            tried = free - np.linalg.solve(curvature + (damping + RIDGE) * np.eye(len(free)), gradient)
            if (losses(tried) - now) @ weights + RIDGE / 2 * (tried @ tried - free @ free) < 0:
                free, damping = tried, damping / 3
                break
            damping *= 4
    print(f"{name}: {losses(free) @ weights / np.log(2):.4f} bits on the samples")
    return with_constants(recipe, free)


def as_json(recipe):
    def rounded(values):
        return [float(f"{value:.3g}") for value in values]

    def levels(chain):
        return [[level.reach, *rounded(level[1:])] for level in chain]

    return {
        "letters": levels(recipe.letters),
        "gate": rounded(recipe.gate),
        "phrases": levels(recipe.phrases),
    }


def main():
    path = Path(stored.__file__).with_suffix(".json")
    fitted = json.loads(path.read_text()) | {name: as_json(fit(name)) for name in sys.argv[1:] or SHAPES}
    # One level a line.
    path.write_text(
        re.sub(r"\s+(?=[-\dn\]]|\[\s+\d+,)", "", json.dumps(fitted, indent=1))
        .replace(",", ", ")
        .replace(" \n", "\n")
        + "\n"
    )


if __name__ == "__main__":
    main()
