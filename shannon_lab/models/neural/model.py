"""The neural model as the rest of the program sees it."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from shannon_lab.models.neural.beam import Beam, Effort, effort_for
from shannon_lab.models.neural.folded_tokens import Speller
from shannon_lab.models.neural.folders import MAY_BE_MEMORISED
from shannon_lab.models.neural.network import Network
from shannon_lab.models.neural.prefetch import likely_tokens
from shannon_lab.models.neural.words import NeuralWords
from shannon_lab.models.protocol import Model, Probabilities
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.units import SPACE

_CHARACTERS_A_TOKEN = 8  # Generous: only so much of a long lead-in is tokenised.
_WRAPPED = re.compile(r"(?<=\S)[ \t]*\n(?=[^\s])")
"""A line end inside a paragraph. A model that saw them would expect one after any word, which doubles its paths."""
_LONGEST_WORD = 40
_TOKENS_REREAD = 3
_UNSPACED_LEAD_IN = 200
_COUNTED_AT_ONCE = 2_000
_COUNTED_CONTEXT = 20_000


class NeuralModel(Model):
    """A language model's next-symbol distribution, summed over tokenisations, case and punctuation."""

    reads_print = True

    def __init__(self, network: Network, counts: Model, effort: Effort | None = None) -> None:
        """`counts` predicts for the paths that the beam does not follow, and sets the alphabet."""
        self.alphabet = counts.alphabet
        self.network = network
        self._counts = counts
        self._effort = effort or effort_for(self.alphabet)
        self._speller = Speller(network.vocabulary.written, self.alphabet)

    def predict(self, context: str, text: str) -> Probabilities:
        return np.array(list(self._rows(context, text, untracked))).reshape(len(text), len(self.alphabet))

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        rows = zip(self._rows(context, text, track), self.alphabet.encode(text), strict=True)
        return np.fromiter((row[symbol] for row, symbol in rows), np.float64)

    def word_scorer(self, alphabet: Alphabet) -> NeuralWords:
        return NeuralWords(self.network, alphabet)

    def caveats(self, text: str) -> list[str]:
        return [MAY_BE_MEMORISED]

    def _rows(self, context: str, text: str, track: Track) -> Iterator[Probabilities]:
        if not text:
            return
        context = context[-self.network.window * _CHARACTERS_A_TOKEN :].encode(errors="replace").decode()
        context = _WRAPPED.sub(SPACE, context)
        head, tail, owed = self._split_lead_in(context)
        before = self._speller.fold(head).lstrip()
        known = self._speller.fold(tail)
        if before[-1:] in ("", SPACE):
            known = known.lstrip()
        text = known + text
        vocabulary = self.network.vocabulary
        likely = partial(likely_tokens, vocabulary, text)
        beam = Beam(self.network, self._speller, self._effort, vocabulary.encode(head), owed, likely)
        counted = zip(
            track(text, "Reading with the neural model"), self._count_rows(before, text), strict=True
        )
        for position, (symbol, counts) in enumerate(counted):
            row = beam.predict(counts)
            if position >= len(known):
                yield row
            beam.read(symbol)

    def _split_lead_in(self, context: str) -> tuple[str, str, bytes]:
        """The part that is tokenised as it stands, the part that the beam reads, and what is known of its print.

        The beam reads the end of the last word, since its tokens depend on how it goes on.
        """
        words, vocabulary = context.rstrip(), self.network.vocabulary
        # In an alphabet with no space, letters run together until the beam puts the spaces back.
        surely_printed = words if SPACE in self.alphabet else words.rstrip(self.alphabet.characters)
        if surely_printed != words:
            cut = max(0, len(words) - _UNSPACED_LEAD_IN, *map(surely_printed.rfind, " \n"))
        else:
            last_word = words[max(0, len(words) - _LONGEST_WORD, *map(words.rfind, " \n")) :]
            last_tokens = vocabulary.encode(last_word)[-_TOKENS_REREAD:]
            length = len(vocabulary.decode(last_tokens).decode(errors="ignore"))
            cut = len(words) - min(len(last_word), max(1, length))
        is_folded = self._speller.fold(context) == context
        return context[:cut], context[cut:], b"" if is_folded else surely_printed[cut:].encode()

    def _count_rows(self, before: str, text: str) -> Iterator[Probabilities]:
        """In pieces, so that memory does not grow with the text."""
        whole = before + text
        for start in range(len(before), len(whole), _COUNTED_AT_ONCE):
            context = whole[max(0, start - _COUNTED_CONTEXT) : start]
            yield from self._counts.predict(context, whole[start : start + _COUNTED_AT_ONCE])
