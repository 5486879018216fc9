"""Models trained on a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.models.blocks import BlockModel
from shannon_lab.models.built_in import mix_model, ppm_model
from shannon_lab.models.contexts import Keys, symbol_mask
from shannon_lab.models.dmc import DmcModel, Machine
from shannon_lab.models.ngram import NgramModel, letter_chain, word_chain
from shannon_lab.models.overlap import Overlap, find_overlap, fingerprints
from shannon_lab.models.ppm import PpmModel
from shannon_lab.models.protocol import Cases, Model, Probabilities
from shannon_lab.models.recipes import Recipe
from shannon_lab.models.tally import Chain, Tallies, count_text
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import DERIVED, Alphabet
from shannon_lab.text.corpus_file import Corpus

ORDERS = {"ngram": range(-1, 13), "word-ngram": range(7), "ppm": range(13), "mix": range(13), "dmc": range(0)}
"""The kinds of model, and the orders that each may have."""
_USUAL_ORDERS = {"ngram": 7, "word-ngram": 2}


class Origin(NamedTuple):
    """What a model was trained on."""

    corpus: str
    symbols: int
    fingerprints: Keys


@dataclass(eq=False, repr=False)
class TrainedModel(Model):
    """A model trained on a corpus. It holds its counts as plain arrays, which `save_model` writes."""

    kind: str
    order: int | None
    alphabet: Alphabet
    reverse: bool
    origin: Origin
    chains: tuple[Chain, ...] = ()
    tallies: Tallies = ()
    machine: Machine | None = None

    def __repr__(self) -> str:
        order = "" if self.order is None else f" of order {self.order}"
        return f"<{self.kind}{order}, trained on {self.origin.corpus}>"

    @property
    def source(self) -> str:
        return f"the training text, {self.origin.corpus}"

    @cached_property
    def inner(self) -> Model:
        if self.kind == "dmc":
            return DmcModel(self.alphabet, self.machine)
        if self.kind in _USUAL_ORDERS:
            return NgramModel(self.alphabet, self.chains[0], self.tallies[0])
        recipe, words = _adaptive(self.kind, self.order, self.alphabet, self.reverse)
        if recipe.chains != self.chains:
            raise LabError(
                f"The model trained on {self.origin.corpus} does not suit this text. Train it again."
            )
        return PpmModel(self.alphabet, recipe, words, self.tallies)

    def predict(self, context: str, text: str) -> Probabilities:
        return self.inner.predict(context, text)

    def predict_each(self, cases: Cases) -> Probabilities:
        return self.inner.predict_each(cases)

    def probabilities(self, context: str, text: str, track: Track = untracked) -> Probabilities:
        return self.inner.probabilities(context, text, track)

    def probabilities_each(self, cases: Cases) -> Probabilities:
        return self.inner.probabilities_each(cases)

    def next_rows(self, cases: Cases) -> Probabilities:
        return self.inner.next_rows(cases)

    def overlap(self, text: str) -> Overlap:
        return find_overlap(text, self.origin.fingerprints, self.alphabet)

    def caveats(self, text: str) -> list[str]:
        return self.overlap(text).caveats(self.source)

    def suited_to(self, alphabet: Alphabet, reverse: bool, name: str) -> "TrainedModel":
        """This model, knowing every symbol of `alphabet`, or a `LabError` that calls it `name`."""
        own, alphabet = self.alphabet.unpacked, alphabet.unpacked
        if self.reverse != reverse:
            direction, own_way, other = (
                ("backwards", "with", "without") if self.reverse else ("forwards", "without", "with")
            )
            raise LabError(
                f"{name} was trained to read {direction}. Use it {own_way} --reverse, or train another {other} it."
            )
        if own.name == alphabet.name == DERIVED and own.language == alphabet.language:
            return self._including(alphabet.symbols)
        if set(own.symbols) != set(alphabet.symbols):
            old, new = (f"{a.name!r} ({a.language}, {len(a):,} symbols)" for a in (own, alphabet))
            raise LabError(
                f"{name} was trained for another alphabet, {old}, and this text has {new}. "
                "Give the text and the training the same --language and --alphabet."
            )
        return self

    def _including(self, symbols: Sequence[str]) -> "TrainedModel":
        """The model with symbols that it has never seen, since two texts derive different alphabets."""
        own = self.alphabet.unpacked
        added = [symbol for symbol in symbols if symbol not in own]
        if not added:
            return self
        wider = replace(own, symbols=[*own.symbols, *added]).packed
        if len(wider) > (1 << self.machine.bits if self.machine else int(symbol_mask(self.alphabet)) + 1):
            raise LabError(
                f"The text has {len(added):,} letters that {self.origin.corpus} lacks, too many for this model. "
                "Train it on a text more like this one."
            )
        return replace(self, alphabet=wider)


def train_model(
    corpus: Corpus, kind: str, order: int | None = None, *, reverse: bool = False, track: Track = untracked
) -> TrainedModel:
    """Count an n-gram model, or prime an adaptive one. Order k means k symbols, or k words, of context.

    Parameters
    ----------
    kind
        `ngram`, `word-ngram`, `ppm`, `mix` or `dmc`.
    reverse
        Train it to predict each symbol from those that follow.

    Returns
    -------
    TrainedModel
        It serves wherever a model is taken, and `save_model` stores it.

    Examples
    --------
    >>> lab.train_model(lab.read_corpus("book.txt"), "ngram", 2).kind
    'ngram'
    """
    check_kind(kind, order)
    alphabet, text = corpus.alphabet.packed, corpus.packed[:: -1 if reverse else 1]
    origin = Origin(PurePath(corpus.name).name, len(text), fingerprints(text, alphabet))
    if kind == "dmc":
        machine = DmcModel(alphabet).machine_after(text, track)
        return TrainedModel(kind, None, alphabet, reverse, origin, machine=machine)
    chains: tuple[Chain, ...]
    if kind in _USUAL_ORDERS:
        order = _USUAL_ORDERS[kind] if order is None else order
        chains = (ngram_chain(kind, alphabet, order),)
    else:
        recipe, words = _adaptive(kind, order, alphabet, reverse)
        kind, chains = "mix" if words else "ppm", recipe.chains
        order = order if words else recipe.order
    tallies = count_text(alphabet, chains, text, range(len(text)), track=track)
    return TrainedModel(kind, order, alphabet, reverse, origin, chains, tallies)


def check_kind(kind: str, order: int | None) -> None:
    if kind not in ORDERS:
        raise LabError(
            f"There is no kind of model {kind!r}.{did_you_mean(kind, ORDERS)} Choose {', '.join(ORDERS)}."
        )
    orders = ORDERS[kind]
    if order is not None and order not in orders:
        if not orders:
            raise LabError(f"{kind} has no order: it grows its own contexts. Leave out --order.")
        raise LabError(f"{kind} takes an order from {orders[0]} to {orders[-1]}, not {order}.")


def ngram_chain(kind: str, alphabet: Alphabet, order: int) -> Chain:
    return letter_chain(order) if kind == "ngram" else word_chain(alphabet, order)


def _adaptive(
    kind: str, order: int | None, alphabet: Alphabet, reverse: bool
) -> tuple[Recipe, BlockModel | None]:
    """The recipe of `ppm` or `mix` at an order, and the word model that goes with it."""
    fresh = mix_model(alphabet, reverse) if kind == "mix" else ppm_model(alphabet)
    return fresh.recipe if order is None else fresh.recipe.with_order(order), fresh.words
