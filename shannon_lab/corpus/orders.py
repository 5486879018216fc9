"""The entropy of a text given each length of context, by counting and on held-out text."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.corpus.held_out import HeldOut
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.corpus.suffix_order import CHUNK, SortedText, places
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.result import Result
from shannon_lab.stats.estimate import Estimate

HIGHEST_ORDER = 100


@dataclass(frozen=True)
class Order(Result):
    """Bits a symbol given `order` symbols of context. Order −1 takes all symbols as equally likely."""

    order: int
    bits: float | None
    """The plug-in entropy, which falls to zero at high orders because data runs out. `None` past the text's length."""
    distinct: int
    """Different n-grams of `order + 1` symbols; at order −1, the alphabet's size."""
    held_out: Estimate | None = None
    """What a Kneser-Ney model of this order pays on text that it has not counted."""

    def json_fields(self) -> dict[str, object]:
        fields: dict[str, object] = {"order": self.order, "bits": self.bits, "distinct": self.distinct}
        if self.bits is None:
            fields["reason"] = f"The text is shorter than {self.order + 1} symbols."
        return fields | ({"held_out": self.held_out} if self.held_out else {})


def check_order(max_order: int) -> None:
    if not 0 <= max_order <= HIGHEST_ORDER:
        raise LabError(f"There is no order {max_order} here. Give one from 0 to {HIGHEST_ORDER}.")


def order_entropies(
    text: SortedText, alphabet_size: int, max_order: int, *, held_out: bool, track: Track = untracked
) -> list[Order]:
    uniform = math.log2(alphabet_size)
    orders = [Order(-1, uniform, alphabet_size, Estimate(uniform) if held_out else None)]
    model = HeldOut(text, alphabet_size, max_order) if held_out else None
    last_slots = places(text.positions, lambda positions: positions >= len(text) - max_order - 1)
    last_slots = last_slots[np.argsort(-text.positions[last_slots])]
    context_weight = _weight(len(text))
    for order in track(range(max_order + 1), "Orders"):
        if order >= len(text):
            orders.append(Order(order, None, 0))
            continue
        edges = text.edges(order + 1)
        spectrum = _spectrum(edges, overhanging=order)
        weight = float(spectrum.types @ (spectrum.counts * np.log2(spectrum.counts)))
        # Rounding leaves a trace where every context has one successor.
        bits = max(0.0, round((context_weight - weight) / spectrum.total_tokens, 12))
        orders.append(Order(order, bits, spectrum.total_types, model.next_order(edges) if model else None))
        # No symbol follows the text's last n-gram, so it does not count as a context.
        run = np.searchsorted(edges, last_slots[order], side="right")
        last_count = int(edges[run] - edges[run - 1])
        context_weight = weight - _weight(last_count) + _weight(last_count - 1)
    return orders


def _weight(count: int) -> float:
    return count * math.log2(count) if count else 0.0


def _spectrum(edges: NDArray[np.int32], overhanging: int) -> Spectrum:
    """The spectrum of the runs between `edges`, without the n-grams that overhang the text's end (runs of one)."""
    small = np.zeros(1024, np.int64)
    types: Counter[int] = Counter({1: -overhanging})
    for start in range(0, len(edges) - 1, CHUNK):
        counts = np.diff(edges[start : start + CHUNK + 1])
        if counts.max() >= len(small):
            types.update(counts[counts >= len(small)].tolist())
            counts = counts[counts < len(small)]
        small += np.bincount(counts, minlength=len(small))
    types.update(dict(enumerate(small.tolist())))
    return Spectrum(*np.array(sorted((+types).items())).T)
