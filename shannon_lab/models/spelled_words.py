"""Words from a model of letters: a word's probability is the product over its letters and the space after it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from shannon_lab.models.blocks import blocks
from shannon_lab.models.contexts import has_word_breaks, run_starts
from shannon_lab.models.protocol import Cases, Model
from shannon_lab.models.word_scorer import LONGEST_DRAW, Bits, Phrase, TrueWords, parted, space_follows
from shannon_lab.progress import Track
from shannon_lab.text.folding import fold_text
from shannon_lab.text.units import SPACE

HYPHEN = 2.0**-11
"""Folding turns a hyphen into a space, so a space joins two parts of one word with this probability.

Without it, `well` and `well known` would count the same letters twice, and no draw could be the second. It is so
small that it adds under 0.001 bits to any other word.
"""
_CASES_AT_ONCE = 20_000
_CELLS_AT_ONCE = 3_000_000
_LONG_TEXT = 1000


class SpelledWords:
    def __init__(self, letters: Model) -> None:
        self._letters = letters
        self._alphabet = letters.alphabet
        self._ending = SPACE * has_word_breaks(letters.alphabet)

    def bits(
        self, contexts: Sequence[str], candidates: Sequence[Sequence[Phrase]], track: Track
    ) -> list[Bits]:
        cases = [
            (context, self._alphabet.pack(SPACE.join(phrase)) + SPACE)
            for context, phrases in zip(map(self._as_read, contexts), candidates, strict=True)
            for phrase in phrases
        ]
        words = np.array([len(phrase) for phrases in candidates for phrase in phrases])
        hyphens = np.array([text.count(SPACE) for _, text in cases]) - words
        bits = _summed(self._letter_bits(cases, track), [len(text) for _, text in cases])
        bits -= hyphens * np.log2(HYPHEN) + words * np.log2(1 - HYPHEN)
        return parted(bits, [len(phrases) for phrases in candidates])

    def true_bits(self, texts: Sequence[TrueWords], track: Track) -> list[Bits]:
        runs = [run for text in texts for run in self._runs(text)]
        letter_bits = self._letter_bits([(context, "".join(words)) for context, words in runs], track)
        bits = _summed(letter_bits, [len(word) for _, words in runs for word in words])
        return parted(bits, [len(text.positions) for text in texts])

    def draws(
        self,
        contexts: Sequence[str],
        count: int,
        words: int,
        rngs: Sequence[np.random.Generator],
        track: Track,
    ) -> list[list[Phrase]]:
        together = max(1, _CELLS_AT_ONCE // len(self._alphabet) // count)
        return [
            phrases
            for a, b in track(blocks(0, len(contexts), together), "Drawing words")
            for phrases in self._draws(list(map(self._as_read, contexts[a:b])), count, words, rngs[a:b])
        ]

    def _draws(
        self, contexts: list[str], count: int, words: int, rngs: Sequence[np.random.Generator]
    ) -> list[list[Phrase]]:
        symbols, space = self._alphabet.symbols, self._alphabet.index[SPACE]
        written = [""] * (len(contexts) * count)
        ends: list[list[int]] = [[0] for _ in written]
        going = list(range(len(written)))
        while going:
            numbers: dict[tuple[int, str], int] = {}
            chosen = [numbers.setdefault((draw // count, written[draw]), len(numbers)) for draw in going]
            rows = self._letters.next_rows([(contexts[n], so_far) for n, so_far in numbers])
            rows[[so_far[-1:] in ("", SPACE) for _, so_far in numbers], space] = 0  # No word is empty.
            below = np.cumsum(rows, axis=1)[chosen]
            still = Counter(draw // count for draw in going)
            chance, hyphen = np.concatenate([rngs[n].random((draws, 2)) for n, draws in still.items()]).T
            drawn = (below <= (chance * below[:, -1])[:, None]).sum(axis=1)
            for draw, symbol, joins in zip(going, drawn.tolist(), (hyphen < HYPHEN).tolist(), strict=True):
                written[draw] += symbols[symbol]
                if (symbol == space and not joins) or len(written[draw]) - ends[draw][-1] > LONGEST_DRAW:
                    written[draw] = written[draw].removesuffix(SPACE) + SPACE
                    ends[draw].append(len(written[draw]))
            going = [draw for draw in going if len(ends[draw]) <= words]
        phrases = [
            tuple(self._alphabet.unpack(text[start : stop - 1]) for start, stop in pairwise(edges))
            for text, edges in zip(written, ends, strict=True)
        ]
        return [phrases[start : start + count] for start in range(0, len(phrases), count)]

    def _as_read(self, context: str) -> str:
        """A printed context as the model takes it, ending where a word begins."""
        if self._letters.reads_print:
            return context.rstrip() + self._ending * space_follows(context)
        return fold_text(context, self._alphabet).rstrip(SPACE) + self._ending

    def _runs(self, text: TrueWords) -> Iterator[tuple[str, list[str]]]:
        """The words asked, each with its ending, in runs that the model can read straight through."""
        words, positions, pack = text.words, np.array(text.positions, np.int64), self._alphabet.pack
        starts = run_starts((positions - np.arange(len(positions))).view(np.uint64))
        alone = np.flatnonzero(self._letters.reads_print | (positions <= 1))
        for start, stop in pairwise([*np.union1d(starts, alone).tolist(), len(positions)]):
            first = text.positions[start]
            if self._letters.reads_print:
                context = self._as_read(words.printed_before(0, first))
            else:
                context = pack(words.joined(0, first)) or self._ending
            yield context, [pack(words.units[at]) + self._ending for at in text.positions[start:stop]]

    def _letter_bits(self, cases: Cases, track: Track) -> Bits:
        if any(len(text) > _LONG_TEXT for _, text in cases):
            found = [self._letters.probabilities(context, text, track) for context, text in cases]
        else:
            parts = track(blocks(0, len(cases), _CASES_AT_ONCE), "Scoring words")
            found = [self._letters.probabilities_each(cases[start:stop]) for start, stop in parts]
        return np.asarray(-np.log2(np.concatenate([np.empty(0), *found])))


def _summed(values: Bits, lengths: list[int]) -> Bits:
    return np.add.reduceat(values, np.cumsum([0, *lengths[:-1]])) if lengths else values
