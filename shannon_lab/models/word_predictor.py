"""Any model, asked about whole words."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from shannon_lab.errors import LabError
from shannon_lab.models.cache import PredictionCache
from shannon_lab.models.contexts import has_word_breaks
from shannon_lab.models.protocol import Ability
from shannon_lab.models.registry import ONE_AT_A_TIME, GivenModel, check_model_name
from shannon_lab.models.word_scorer import Bits, Phrase, TrueWords, WordScorer
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.folding import fold_text
from shannon_lab.text.units import SPACE

_NO_ENDING = (
    "No space marks the end of a word here, so these are the bits of its symbols alone, and bound nothing."
)


class WordPredictor:
    """A model's probabilities of words, and its draws of them. Contexts are printed text, and values are bits.

    A word's probability includes its ending, and is summed over the spellings that fold to it.
    """

    def __init__(self, model: GivenModel, alphabet: Alphabet) -> None:
        self.resolved = check_model_name(model)
        self.name = self.resolved.name
        self.alphabet = alphabet
        self._disk = PredictionCache() if self.resolved.slow and self.resolved.cached else None
        self._key = f"{self.resolved.fingerprint()} {alphabet.to_json()}"
        singles = (symbol for symbol in alphabet.symbols if len(symbol) == 1 and symbol != SPACE)
        letters = f"[{re.escape(''.join(singles)) or SPACE}]+"
        self._is_folded = re.compile(f"{letters}(?: {letters})*").fullmatch

    def can(self, ability: Ability) -> bool:
        ends_words = ability not in (Ability.ANY_WORDS, Ability.DRAWS) or has_word_breaks(self.alphabet)
        return ends_words and self.resolved.can(ability)

    def require(self, ability: Ability) -> None:
        """Raises a `LabError` that says what the model lacks."""
        self.resolved.require(ability)
        if not self.can(ability):
            raise LabError(
                f"{self.name} cannot {ability.value} in the alphabet {self.alphabet.name!r} "
                f"({self.alphabet.language}), where no space marks the end of a word."
            )

    def bits(
        self,
        contexts: Sequence[str],
        candidates: Sequence[Sequence[str | Phrase]],
        track: Track = untracked,
    ) -> list[Bits]:
        """For each context, the bits of each of its candidates: folded words, or tuples of them for phrases.

        Over all words the probabilities sum to at most 1, and none is above the chance that `draws` gives it. A
        candidate with no letters gets infinity.
        """
        self.require(Ability.ANY_WORDS)
        folded = {given: self._phrase(given) for given in {given for some in candidates for given in some}}
        known = {context: self._stored(context) for context in dict.fromkeys(contexts)}
        missing: dict[str, dict[Phrase, None]] = {}
        for context, some in zip(contexts, candidates, strict=True):
            if new := [phrase for phrase in map(folded.__getitem__, some) if phrase not in known[context]]:
                missing.setdefault(context, {}).update(dict.fromkeys(new))
        if missing:
            with ONE_AT_A_TIME:
                found = self._scorer.bits(list(missing), list(map(list, missing.values())), track)
            for (context, phrases), bits in zip(missing.items(), found, strict=True):
                known[context].update(zip(phrases, bits.tolist(), strict=True))
                self._store(context, known[context])
        return [
            np.array([known[context][folded[given]] for given in some], np.float64)
            for context, some in zip(contexts, candidates, strict=True)
        ]

    def draws(
        self,
        contexts: Sequence[str],
        count: int,
        *,
        seed: int | Sequence[int],
        words: int = 1,
        track: Track = untracked,
    ) -> list[list[Phrase]]:
        """For each context, `count` independent draws of the next `words` folded words. None is filtered.

        Given a seed for each context, a context draws the same whatever others are asked with it.
        """
        self.require(Ability.DRAWS)
        if not (count and contexts):
            return [[] for _ in contexts]
        seeds = (
            [[own] for own in seed]
            if isinstance(seed, Sequence)
            else [[seed, n] for n in range(len(contexts))]
        )
        rngs = [np.random.default_rng(own) for own, _ in zip(seeds, contexts, strict=True)]
        with ONE_AT_A_TIME:
            return self._scorer.draws(contexts, count, words, rngs, track)

    def true_bits(self, texts: Sequence[TrueWords], track: Track = untracked) -> list[Bits]:
        """For each text, the bits of the words asked, each as it is printed and after all that is printed before it."""
        self.require(Ability.TRUE_WORDS)
        texts = [text._replace(positions=list(map(int, text.positions))) for text in texts]
        questions = [f"true words {text.words.hash} {text.positions}" for text in texts] if self._disk else []
        found = {
            number: stored["bits"]
            for number, question in enumerate(questions)
            if self._disk and (stored := self._disk.get_arrays(self._key, question))
        }
        if missing := [number for number in range(len(texts)) if number not in found]:
            with ONE_AT_A_TIME:
                made = self._scorer.true_bits([texts[number] for number in missing], track)
            for number, bits in zip(missing, made, strict=True):
                found[number] = bits
                if self._disk:
                    self._disk.put_arrays(self._key, questions[number], {"bits": bits})
        return [found[number] for number in range(len(texts))]

    def caveats(self, text: str) -> list[str]:
        """What a reader must know before quoting this model's score on a folded text."""
        return self.resolved.word_caveats(self.alphabet, text) + (
            [] if has_word_breaks(self.alphabet) else [_NO_ENDING]
        )

    @cached_property
    def _scorer(self) -> WordScorer:
        return self.resolved.word_scorer(self.alphabet)

    def _phrase(self, given: str | Phrase) -> Phrase:
        """Empty if some word of it has no letters."""
        words = [
            word if self._is_folded(word) else fold_text(word, self.alphabet).strip(SPACE)
            for word in ((given,) if isinstance(given, str) else given)
        ]
        return tuple(words) if all(words) else ()

    def _stored(self, context: str) -> dict[Phrase, float]:
        stored = self._disk and self._disk.get_arrays(self._key, f"words after {context}")
        if not stored:
            return {(): np.inf}
        phrases = (tuple(filter(None, phrase.split("\t"))) for phrase in stored["phrases"].tolist())
        return dict(zip(phrases, stored["bits"].tolist(), strict=True))

    def _store(self, context: str, known: dict[Phrase, float]) -> None:
        if self._disk:
            arrays = {
                "phrases": np.array(list(map("\t".join, known))),
                "bits": np.array(list(known.values())),
            }
            self._disk.put_arrays(self._key, f"words after {context}", arrays)
