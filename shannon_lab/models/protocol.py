"""What every model offers."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from shannon_lab.text.alphabet import Alphabet


class Model(Protocol):
    """A predictor for one alphabet and one direction. It reads folded text in play order: backwards in reverse."""

    @property
    def alphabet(self) -> Alphabet: ...

    def predict(self, context: str, text: str) -> NDArray[np.float64]:
        """One row for each symbol of `text`: its distribution given `context` and the text before it.

        Rows are positive and sum to 1. A call leaves no trace on the next.
        """
        ...
