"""What an analysis finds about cloze norms, as plain frozen values."""

from dataclasses import dataclass, field

from shannon_lab.analysis.persons import Reliability
from shannon_lab.stats.estimate import Estimate


@dataclass(frozen=True)
class Mean:
    """A mean over items, with a 95% interval that takes the items as a sample."""

    value: float | None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class ItemCondition:
    """One condition of the item sheet."""

    condition: str
    items: int
    cloze: Mean
    constraint: Mean
    human_bits: Mean


@dataclass(frozen=True)
class ItemDifference:
    """The second condition less the first."""

    first: str
    second: str
    paired_items: int
    """The items that have both. With fewer than two, the conditions are compared as two samples of items."""
    cloze: Mean
    constraint: Mean
    human_bits: Mean
    cloze_by_item: dict[str, float]


@dataclass(frozen=True)
class Unexposed:
    """The estimates on the words that no other item showed to their subjects."""

    words: int
    exposure_helped: bool
    """Whether subjects did significantly better on the others. If so, these are the figures to quote."""
    committee: Estimate
    added: dict[str, Estimate]


@dataclass(frozen=True)
class ClozeFindings:
    words: int
    """Those that were asked, with a true word or without."""
    answers: int
    answers_a_word: float
    """The median."""
    respelled: int
    """Answers whose spelling was mended."""
    from_counts: bool
    texts: int
    """The independent texts that the bounds rest on."""
    cloze: Mean
    constraint: Mean
    reliability: Reliability
    """The share of the variance of `cloze` between words that is not error: its correlation with a replication's.

    Where there are no true words, it is that of `constraint`."""
    unexposed: Unexposed | None = None
    """`None` where that is all of them."""
    conditions: list[ItemCondition] = field(default_factory=list)
    differences: list[ItemDifference] = field(default_factory=list)
