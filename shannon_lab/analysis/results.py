"""What an analysis finds, as plain frozen values."""

from dataclasses import dataclass, field

from shannon_lab.analysis.cloze.findings import ClozeFindings
from shannon_lab.analysis.design import Design
from shannon_lab.analysis.findings import (
    Calibration,
    Comparison,
    ContextCurve,
    Guard,
    GuessHistogram,
    HouseFindings,
    Omission,
    PooledCurve,
    Sizes,
    Traces,
    WholeText,
)
from shannon_lab.analysis.model_comparison import ModelComparison
from shannon_lab.analysis.persons import AdjustedScore, Reliability
from shannon_lab.result import Result, Summarised
from shannon_lab.stats.estimate import Estimate


@dataclass(frozen=True)
class SubjectResult:
    """One subject's own estimates in one condition, and each model's loss on the same symbols."""

    subject: str
    symbols: int
    flagged: int
    estimates: dict[str, Estimate]
    """Over all of the subject's sessions, whether or not they are flagged or excluded."""
    models: dict[str, Estimate]
    calibration: Calibration | None = None
    excluded: int = 0
    """Their sessions that are excluded, whether or not the analysis keeps those."""
    adjusted: AdjustedScore | None = None
    """Their mean loss, had everyone played the same text. Sessions that are left out play no part in it."""
    uuid: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class Group:
    """The subjects of a condition who share one value of a key. The fields mean what a condition's do."""

    value: str
    """Empty for those who gave none."""
    subjects: int
    analysed: Sizes
    headline: str
    caution: str
    estimates: dict[str, Estimate]
    models: dict[str, Estimate]
    added: dict[str, Estimate]
    members: list[str]


@dataclass(frozen=True, repr=False)
class ConditionResult(Result, Summarised):
    """Every estimate for sessions that may be pooled: one study, game, alphabet, direction and context rule."""

    study: str
    version: int
    label: str
    game: str
    language: str
    alphabet: str
    alphabet_size: int
    direction: str
    context: str
    feedback: str
    simulated: bool
    subjects: int
    sessions: int
    passages: int
    symbols: int
    """Symbols with a response, over all subjects, unfinished and flagged sessions included."""
    unsolved: int
    flagged: int
    """Sessions that are implausibly good."""
    left_out: int
    """Flagged sessions that are left out of `estimates` and `models`."""
    headline: str
    """The name of the estimate to quote."""
    estimates: dict[str, Estimate]
    with_flagged: dict[str, Estimate]
    """The estimates with every session in. Empty where none was left out."""
    models: dict[str, Estimate]
    """Each model's loss on the same symbols."""
    notes: list[str]
    by_subject: list[SubjectResult]
    """Flagged subjects first, and otherwise in the order in which they began."""
    caution: str = ""
    """Why the headline must not be quoted. It is empty only where it may be."""
    unit: str = "symbol"
    """`symbol` or `word`: what `symbols` counts, and what all bits are for."""
    added: dict[str, Estimate] = field(default_factory=dict)
    """For each model, its loss less that of people and model together, paired on the same places."""
    guard: Guard | None = None
    distinct_symbols: int = 0
    """Places in the text that the estimates rest on. A committee has one term for each."""
    assisted_by: str | None = None
    """The model in `assisted`."""
    per_distinct_symbol: dict[str, Estimate] = field(default_factory=dict)
    """`upper`, `conditioned` and each `model NAME` with each place counted once, to set beside a committee."""
    model_comparisons: dict[str, ModelComparison] = field(default_factory=dict)
    """Each model against a typical subject: the terms of `upper`, or the gamblers' losses."""
    excluded: int = 0
    """Sessions that the experimenter or the study's rules excluded."""
    with_excluded: dict[str, Estimate] = field(default_factory=dict)
    """The estimates with those sessions in. Empty where there is none."""
    omissions: list[Omission] = field(default_factory=list)
    histogram: GuessHistogram | None = None
    by_context: ContextCurve | None = None
    calibration: Calibration | None = None
    """Of all the gamblers together."""
    whole_text: WholeText | None = None
    analysed: Sizes = field(default_factory=Sizes)
    """What the estimates rest on, once flagged, excluded and repeated play is left out."""
    kept_excluded: int = 0
    """Excluded sessions that are in the estimates, because the analyst asked for that."""
    reliability: Reliability | None = None
    """Of the subjects' adjusted scores."""
    cloze: ClozeFindings | None = None
    """For typed words: the norms' reliability, and the conditions of the item sheet."""
    house: HouseFindings | None = None
    """For bets against a house: the ceiling of the gain, and whether the subjects beat it."""
    grouped_by: str | None = None
    groups: list[Group] = field(default_factory=list)
    group_differences: list[Comparison] = field(default_factory=list)
    traces: Traces | None = field(default=None, repr=False, compare=False)
    design: Design | None = field(default=None, repr=False, compare=False)
    contrasts: "list[tuple[ConditionResult, ConditionResult, Comparison]]" = field(
        default_factory=list, repr=False, compare=False
    )
    """The comparisons that it takes part in, each after its first and second condition."""


@dataclass(frozen=True, repr=False)
class Analysis(Result, Summarised):
    """What `analyze` finds: a result for each condition, and the comparisons between them."""

    conditions: list[ConditionResult]
    comparisons: list[Comparison] = field(default_factory=list)
    across_contexts: list[PooledCurve] = field(default_factory=list)
    keep_excluded: bool = False
    pilot_sessions: int = 0
    """Sessions of pilots, whose conditions are left out."""
