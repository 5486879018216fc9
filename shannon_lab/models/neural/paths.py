"""Token paths, in the two states in which the beam holds them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.models.neural.folded_tokens import TokenTable
from shannon_lab.models.neural.tree import Node


@dataclass(eq=False, slots=True)
class OpenPath:
    """A path whose next token has been scored. It stands for every token that fits the symbols read since."""

    node: Node
    table: TokenTable
    chances: NDArray[np.float32]
    """Of the next token, in the table's order."""
    owed: bytes
    """Printed text that the path has yet to match."""
    weight: float
    prefix: str
    """How much of the next token's spelling has been read."""


@dataclass(eq=False, slots=True)
class WaitingPath:
    """A path whose next token has not been scored. The count model predicts on its behalf."""

    node: Node
    unfinished: bytes
    """The start of a character that its next token must go on with."""
    owed: bytes
    position: int
    """Where in the text its last token ended."""
    weight: float
    guessed: float = 1.0
    """The count model's chance of the symbols read since."""

    @property
    def mass(self) -> float:
        return self.weight * self.guessed

    @property
    def ending(self) -> tuple[object, ...]:
        """Paths that end alike predict nearly alike."""
        node = self.node
        return node.token, node.parent and node.parent.token, self.position, self.unfinished, self.owed
