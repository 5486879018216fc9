"""Published estimates from experiments with people, as Witten and Bell's Table 8 gives them."""

from typing import NamedTuple


class Published(NamedTuple):
    source: str
    language: str
    method: str
    bits: float


WITH_PEOPLE = (
    Published("Shannon 1951", "en", "guessing, upper bound", 1.3),
    Published("Shannon 1951", "en", "guessing, lower bound", 0.6),
    Published("Cover and King 1978", "en", "gambling, committee", 1.25),
    Published("Tan 1981", "ms", "gambling", 1.32),
)
