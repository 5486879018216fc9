"""What the terminal, the page and the methods paragraph ask of each kind of bets."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from shannon_lab.analysis.results import ConditionResult
from shannon_lab.report import wording
from shannon_lab.report.table import Block


class Section(NamedTuple):
    """Tables and paragraphs of a game's own. The page and `analyze --details` show them all."""

    heading: str
    blocks: Sequence[Block]
    brief: bool = False
    """Whether `analyze` prints it unasked. If so, keep it to a few lines."""


class Account:
    """The account of one condition. The defaults suit any game whose headline bounds the entropy."""

    typical = ""
    """The name of the estimate for a typical subject, which is the mean of the losses that comparisons use."""
    loss = "mean loss"
    """What that mean is called."""
    brief: ClassVar[tuple[str, ...]] = ("committee", "assisted")
    """The estimates that `analyze` lists unasked, beside the headline and the models."""
    with_model: ClassVar[tuple[str, ...]] = ()
    """Estimates that are of the people alone in other games, but here include a model."""
    labels: ClassVar[Mapping[str, tuple[str, str]]] = {}
    """The label and meaning of each estimate that `estimates` does not know, or that means something else here."""
    references: ClassVar[tuple[str, ...]] = ()
    """The works that the game's `method` and these sentences cite."""

    def __init__(self, c: ConditionResult) -> None:
        self.c = c

    def finding(self) -> str:
        """The headline as a sentence. It has a figure."""
        bits = wording.quoted(self.c.estimates[self.c.headline], f" bits a {self.c.unit}")
        return f"The entropy is at most {bits}."

    def added(self, model: str) -> str:
        """What the people add to a model, in one sentence that says which people. It has a figure."""
        c, added = self.c, self.c.added[model]
        members = c.analysed.subjects
        who = f"The committee of {wording.subjects(c, members)}" if members > 1 else "The one subject"
        bits = wording.quoted(added, f" bits a {c.unit}")
        if added.low is None:
            return f"{who} adds {bits} to “{model}”, on too little text to tell that from chance."
        if added.high is not None and added.high < 0:
            return f"{who} adds nothing to “{model}”, which does better alone: {bits}."
        if added.low <= 0:
            return f"{who} adds nothing that can be measured to “{model}”: {bits}."
        return f"{who} adds {bits} to “{model}”{'' if c.caution else ', and so knows something that it does not'}."

    def added_to(self, model: str) -> str:
        """The same for the methods paragraph, after a sentence on the model's loss."""
        added = wording.quoted(self.c.added[model])
        return f"So the subjects, pooled, added {added} to it, paired on the same {self.c.unit}s."

    def screening(self) -> str:
        """How a session comes to be flagged, as a clause of the methods paragraph."""
        return "right nearly throughout, or far too often where the other subjects were wrong"

    def method(self) -> list[str]:
        """Sentences for the methods paragraph, on how the responses became estimates."""
        return []

    def results(self) -> list[str]:
        """Sentences for the methods paragraph, with the headline and the figures that belong beside it."""
        return [self.finding()]

    def other_results(self) -> list[str]:
        """Those of its results that stand even where the headline has no figure."""
        return []

    def sections(self) -> Iterator[Section]:
        yield from ()

    def has(self, name: str) -> bool:
        return name in self.c.estimates and self.c.estimates[name].bits is not None
