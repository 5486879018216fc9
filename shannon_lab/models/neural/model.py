"""The neural model as the rest of the program sees it."""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.neural.beam import Beam, Effort
from shannon_lab.models.neural.network import Network
from shannon_lab.models.neural.spelling import Speller
from shannon_lab.models.protocol import Model
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import SPACE

_CHARACTERS_A_TOKEN = 8  # Generous: only so much of a long lead-in is tokenised.
_LONGEST_WORD = 24
_UNSPACED_LEAD_IN = 200


class NeuralModel:
    """A language model's next-symbol distribution, summed over tokenisations, case and punctuation."""

    caveat = "A published text may have been in this model's training data, which would flatter it."

    def __init__(self, network: Network, counts: Model, effort: Effort = Effort()) -> None:  # noqa: B008
        """`counts` predicts for the paths that the beam does not follow, and sets the alphabet."""
        self.alphabet = counts.alphabet
        self._network = network
        self._counts = counts
        self._effort = effort
        self._speller = Speller(network.vocabulary.written, self.alphabet)

    def predict(
        self, context: str, text: str, *, printed: str | None = None, track: Track = untracked
    ) -> NDArray[np.float64]:
        """`printed` is the context as printed, where the subject saw it so."""
        if not text:
            return np.empty((0, len(self.alphabet)))
        lead_in, owed, reread = self._split_lead_in(context, printed)
        text = reread + text
        counts = self._counts.predict(context[: len(context) - len(reread)], text)
        beam = Beam(self._network, self._speller, self._effort, lead_in, owed, counts)
        rows = np.empty_like(counts)
        for position, symbol in enumerate(track(text, "Reading with the neural model")):
            rows[position] = beam.predict()
            beam.read(symbol)
        return rows[len(reread) :]

    def _split_lead_in(self, context: str, printed: str | None) -> tuple[list[int], bytes, str]:
        """Tokens to take as they stand; then the rest of the lead-in, as printed and as folded.

        The last word goes through the beam, since its tokens depend on how it goes on.
        """
        if printed is None and SPACE not in self.alphabet:
            return [], b"", context[-_UNSPACED_LEAD_IN:]  # The network needs the spaces put back.
        shown = (context if printed is None else printed)[-self._network.window * _CHARACTERS_A_TOKEN :]
        words = shown.rstrip()
        cut = words.rfind(SPACE, max(0, len(words) - _LONGEST_WORD))
        if cut < 0:
            cut = 0 if len(words) <= _LONGEST_WORD else len(words) - 2
        head, tail = self._speller.fold(shown[:cut]), self._speller.fold(shown[cut:])
        reread = tail.lstrip() if head[-1:] in ("", SPACE) else tail
        owed = b"" if printed is None else words[cut:].encode()
        return (
            self._network.vocabulary.encode(shown[:cut]),
            owed,
            context[max(0, len(context) - len(reread)) :],
        )
