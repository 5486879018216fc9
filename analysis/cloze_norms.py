"""The figures of docs/cloze.md, from the published answers in DATA/words.

Usage: python analysis/cloze_norms.py [DATA [MODEL]]

The first run with GPT-2 takes some five minutes of CPU to score the answers, which are then cached.
"""

import csv
import os
import sys
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import shannon_lab as lab
from shannon_lab.analysis.cloze.answers import Place, answers_in
from shannon_lab.analysis.cloze.cleaning import JOINED, SPELLING
from shannon_lab.analysis.cloze.measures import measures_of
from shannon_lab.analysis.cloze.reliability import variation_of
from shannon_lab.analysis.cloze.sources import human_bits, model_chances
from shannon_lab.analysis.cloze.tally import tally_of
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.progress import untracked
from shannon_lab.store.words import numbered_subjects, typed_answers

DRAWS = 20
SUBJECTS = (2, 10, 40)
MEASURES = ("n400", "first_pass_ms")


@dataclass(frozen=True, eq=False)
class HeldOut(Place):
    """A place whose true word is the first word that one more subject typed, with its spelling unmended."""

    answer: str

    @property
    def word(self):
        return self.answer

    @property
    def unit(self):
        return self.answer.lower()


class Remembering:
    """A predictor that reads the disk's cache only for words that it has not met."""

    def __init__(self, predictor):
        self._predictor, self._known = predictor, {}

    def bits(self, contexts, candidates, track):
        asked = [
            (c, [w for w in words if (c, w) not in self._known])
            for c, words in zip(contexts, candidates, strict=True)
        ]
        if new := [(context, words) for context, words in asked if words]:
            for (context, words), bits in zip(
                new, self._predictor.bits(*zip(*new, strict=True)), strict=True
            ):
                self._known |= {(context, word): value for word, value in zip(words, bits, strict=True)}
        return [
            np.array([self._known[c, w] for w in words])
            for c, words in zip(contexts, candidates, strict=True)
        ]


class Ucl:
    def __init__(self, db, model):
        self.answers = answers_in(typed_answers(db))
        self.model = Remembering(WordPredictor(model, self.answers.alphabet))
        self.subjects = max(numbered_subjects(db)) + 1

    def turns(self, rng):
        """Each answer's turn at its place, with the subjects in a random order."""
        place = self.answers.place
        order = np.lexsort((rng.permutation(self.subjects)[self.answers.subject], place))
        turn = np.empty(len(order), int)
        turn[order] = np.arange(len(order)) - place[order].searchsorted(place[order])
        return turn

    def held_out(self, turn):
        last, places = turn == max(SUBJECTS), list(self.answers.places)
        for at, typed in zip(self.answers.place[last], self.answers.typed[last], strict=True):
            places[at] = HeldOut(places[at].task, places[at].position, self.answers.strings[typed].split()[0])
        return replace(self.answers, places=places)

    def bits(self, answers):
        """The tally, and human_bits without the model and with it."""
        tally = tally_of(answers)
        return tally, human_bits(tally, None), human_bits(tally, model_chances(self.model, tally, untracked))

    @cached_property
    def _columns(self):
        rows = [dict(place.task.variant.metadata) for place in self.answers.places]
        names = ("length", "frequency", "position", "at_edge", *MEASURES)
        return {name: np.array([float(row[name] or "nan") for row in rows]) for name in names}

    def fits(self, bits):
        """The gain in log-likelihood from adding the bits to length, frequency, position and their products."""
        plain = [self._columns[name] for name in ("length", "frequency", "position")]
        base = np.column_stack([np.ones(len(bits)), *plain, *(a * b for a, b in combinations(plain, 2))])
        gains = []
        for measure in (self._columns[name] for name in MEASURES):
            rows = (self._columns["at_edge"] == 0) & np.isfinite(measure + bits + base.sum(axis=1))
            without, within = (
                np.linalg.lstsq(x[rows], measure[rows])[1][0] for x in (base, np.c_[base, bits])
            )
            gains.append(rows.sum() / 2 * np.log(without / within))
        return gains


def subjects_needed(ucl):
    tally, _, bits = ucl.bits(ucl.answers)
    everyone = measures_of(tally)
    print(f"Variation for study plan: {variation_of(everyone)}")
    print("Subjects  New answer: no model  with it  Fit to N400  to first pass")
    found = {n: [] for n in SUBJECTS}
    for seed in range(DRAWS):
        turn = ucl.turns(np.random.default_rng(seed))
        for n, rows in found.items():
            _, *new = ucl.bits(ucl.held_out(turn).only(turn < n))
            fits = ucl.fits(ucl.bits(ucl.answers.only(turn < n))[2]) if n <= 10 else [np.nan] * 2
            rows.append([*map(np.nanmean, new), *fits])
    for n, rows in found.items():
        print(f"{n:8} {'{:21.2f} {:8.2f} {:12.1f} {:14.1f}'.format(*np.mean(rows, axis=0))}")
    for name, each in (
        ("All", bits),
        ("All, one added", -np.log2((everyone.hits + 1) / (everyone.answers + 1))),
    ):
        print(f"{name:39} {'{:12.1f} {:14.1f}'.format(*ucl.fits(each))}")


def bounds(name, db, model):
    [c] = lab.analyze(db, models=[model]).conditions
    figures = {"model": c.models[model], **c.estimates, "added": c.added[model]}
    if clear := c.cloze.unexposed:
        figures |= {f"{clear.words} unexposed: committee": clear.committee, "added there": clear.added[model]}
    print(
        f"{name}: {c.distinct_symbols} words, {c.cloze.texts} texts, reliability {c.cloze.reliability.value:.3f}"
    )
    for label, estimate in figures.items():
        print(f"  {label:28} {estimate.bits:6.2f} ({estimate.low:.2f} to {estimate.high:.2f})")


def typos(folder, db):
    with (folder / "peelle-typos.csv").open(encoding="utf-8") as file:
        meant = {(row["item"], row["typed"]): row["meant"].lower() for row in csv.DictReader(file)}
    answers = lab.norms(db, model=None).answers
    mended = sum(meant.get((a.item, a.typed)) == a.counted_as for a in answers)
    kept = [a for a in answers if (a.item, a.typed) not in meant]
    changed = sum(a.reason in (SPELLING, JOINED) for a in kept)
    print(f"Peelle: mended {mended / len(meant):.1%} of {len(meant)} as the authors did; ", end="")
    print(f"changed {changed / len(kept):.2%} of the {len(kept):,} different answers that they kept")


def main():
    data = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("SHANNON_LAB_DATA") or sys.exit(__doc__)
    folder, model = Path(data, "words"), sys.argv[2] if len(sys.argv) > 2 else "hf:openai-community/gpt2"
    with TemporaryDirectory() as scratch:
        for name, log in (("peelle", "counts"), ("provo", "counts"), ("ucl", "responses")):
            with lab.Database(Path(scratch, f"{name}.db")) as db:
                lab.import_words(db, folder / f"{name}-{log}.csv", folder / f"{name}-items.csv")
                typos(folder, db) if name == "peelle" else bounds(name, db, model)
                if name == "ucl":
                    subjects_needed(Ucl(db, model))


if __name__ == "__main__":
    main()
