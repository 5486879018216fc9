"""A model's or a compressor's bits on a whole text."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shannon_lab.errors import LabError
from shannon_lab.models.compressors import COMPRESSORS, compressed_bits
from shannon_lab.models.overlap import find_overlap, fingerprints
from shannon_lab.models.protocol import Model
from shannon_lab.models.registry import users_model
from shannon_lab.models.resolved import ResolvedModel
from shannon_lab.models.trained import TrainedModel
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import DERIVED, Alphabet, alphabet_for
from shannon_lab.text.corpus_file import Corpus, choice_like
from shannon_lab.text.folding import check_fit, fold, fold_text
from shannon_lab.text.format_1 import format_1_alphabet
from shannon_lab.text.units import SPACE

_PRINTED_TAIL = 10_000
_TOLD = "The model was told which characters occur in this text, so the score of a short text is too good."


@dataclass(frozen=True)
class Score:
    """A model's mean loss on a text."""

    bits: float
    """Bits per symbol."""
    symbols: int
    overlap: float = 0.0
    """The share of the text that is also in the training text or the context, whichever has more of it."""
    overlap_example: str = ""
    caveats: tuple[str, ...] = ()


def score_text(
    model: str | Path | Model,
    text: Corpus | str,
    context: Corpus | str | None = None,
    *,
    reverse: bool = False,
    track: Track = untracked,
) -> Score:
    """Score `text`, which follows `context` or, in reverse, comes before it.

    `model` is a model, its name or file, or the name of a compressor. The two are joined as they stand:
    a context that ends in a letter may run on into the text's first word. A string is the text itself, in
    the language of the other text, or of a model that has an alphabet of its own, or else in English.

    Returns
    -------
    Score
        The mean loss in `bits`, with any `caveats`.

    Examples
    --------
    >>> lab.score_text("ppm", "some text").symbols
    9
    """
    resolved = None if isinstance(model, str) and model in COMPRESSORS else users_model(model)
    text, context = _as_corpora(text, context, resolved)
    alphabet, caveats = _alphabet_of(text, context).packed, []
    own = resolved.own_alphabet() if resolved else None
    if own and own.rule == 1 and own.name == alphabet.name == DERIVED:
        # A file of format 1 has room for only a few letters beyond those that it was trained on.
        alphabet = format_1_alphabet(
            text.language, DERIVED, text.printed + (context.printed if context else "")
        )
        caveats += [_TOLD] if set(alphabet.symbols) - set(own.symbols) else []
    chosen = None
    if resolved:
        chosen = (resolved.build if own else resolved.load)(alphabet, reverse)
        alphabet = chosen.alphabet
    known, asked = _in_play_order(text, context, alphabet, reverse)
    if chosen is None:
        bits = float(compressed_bits(str(model), alphabet, known, asked, track))
    else:
        shown = (
            _as_printed(context, known, alphabet) if context and chosen.reads_print and not reverse else known
        )
        bits = -float(np.log2(chosen.probabilities(shown, asked, track)).sum())
    overlaps = {"the context": find_overlap(asked, fingerprints(known, alphabet), alphabet)}
    if isinstance(chosen, TrainedModel):
        overlaps[chosen.source] = chosen.overlap(asked)
    elif chosen:
        caveats += chosen.caveats(asked)
    caveats += [caveat for source, overlap in overlaps.items() for caveat in overlap.caveats(source)]
    share, example = max(overlaps.values())
    return Score(
        bits / len(asked),
        len(asked),
        share,
        alphabet.unpack(example[:: -1 if reverse else 1]),
        tuple(caveats),
    )


def _as_corpora(
    text: Corpus | str, context: Corpus | str | None, model: ResolvedModel | None
) -> tuple[Corpus, Corpus | None]:
    def as_corpus(given: object, name: str) -> Corpus:
        if isinstance(given, Corpus):
            return given
        if not isinstance(given, str):
            raise LabError(f"{name} must be a string or a Corpus. Read a file with read_corpus(FILE).")
        if other := next((one for one in (text, context) if isinstance(one, Corpus)), None):
            return Corpus(given, other.language, other.alphabet_choice, name)
        if own := model and model.own_alphabet():
            return Corpus(given, own.language, choice_like(own), name)
        return Corpus(given, name=name)

    return as_corpus(text, "The text"), as_corpus(context, "The context") if context else None


def _alphabet_of(text: Corpus, context: Corpus | None) -> Alphabet:
    """Not a corpus's own derived alphabet, which would tell the model what rare letters are to come."""
    alphabet, choice = text.alphabet, text.alphabet_choice
    if alphabet.name == DERIVED and not isinstance(choice, Alphabet):
        alphabet = alphabet_for(
            text.language, choice, text=(context.printed if context else "") + text.printed
        )
        check_fit(text.printed, alphabet, text.name)
    if context:
        check_fit(context.printed, alphabet, context.name)
    return alphabet


def _in_play_order(
    text: Corpus, context: Corpus | None, alphabet: Alphabet, reverse: bool
) -> tuple[str, str]:
    asked = fold_text(text.printed, alphabet)
    known = fold_text(context.printed, alphabet) if context else ""
    step = -1 if reverse else 1
    if context and SPACE in alphabet:
        first, second = (text, context) if reverse else (context, text)
        broken = first.trimmed[1] or second.trimmed[0] or _begins_with_break(second, alphabet)
        if broken and not (asked if reverse else known).endswith(SPACE):
            return known[::step] + SPACE, asked[::step]
    return known[::step], asked[::step]


def _begins_with_break(text: Corpus, alphabet: Alphabet) -> bool:
    """Folding drops a leading space, such as the one that an opening comma becomes."""
    return (
        next(folded for folded in map(alphabet.unpacked.fold_character, text.printed) if folded != "") is None
    )


def _as_printed(context: Corpus, known: str, alphabet: Alphabet) -> str:
    """The context as a subject is shown it: cut at its last letter, and then a space if `known` has one."""
    tail = fold(context.printed[-_PRINTED_TAIL:], alphabet.unpacked)
    shown = context.printed[:-_PRINTED_TAIL] + tail.printed_before(0, len(tail))
    return shown.rstrip(SPACE) + SPACE * known.endswith(SPACE)
