"""A condition's pooled estimates. This much is quick enough to show while people play."""

from dataclasses import dataclass, field

import numpy as np

from shannon_lab.analysis.committees import committee_terms
from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.gambling import average_subject, on_shared_symbols
from shannon_lab.analysis.guess_bets import guess_shares, shortfall
from shannon_lab.analysis.guess_history import guess_history
from shannon_lab.analysis.guessing import bounds
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.sample import Sample
from shannon_lab.analysis.screening import screen
from shannon_lab.entropy.committee import losses_of
from shannon_lab.entropy.estimate import Estimate
from shannon_lab.entropy.intervals import Floats, clustered_mean
from shannon_lab.progress import Track, untracked

NO_MODEL = "It takes a model, and none was asked for."
_WITH_MODEL = "Speaks for people and model together."
ALL_EXCLUDED = Estimate.missing("Every session is excluded.")


@dataclass(frozen=True, eq=False)
class Summary:
    headline: str
    """The name of the estimate to quote. The design decides it, and the figures do not."""
    estimates: dict[str, Estimate]
    losses: Floats | None = None
    """The subjects' losses as bettors on each of the sample's symbols, where they have any."""
    committees: dict[str, Floats] = field(default_factory=dict)
    """Each committee's loss on each distinct symbol."""


def summarise(condition: Condition, *, quick: bool = False) -> Summary:
    """The estimates of people alone, without flagged or excluded sessions. `quick` turns no guesses into bets."""
    rows = screen(condition).rows()
    return summary_of(Sample(condition, rows), quick=quick) if len(rows) else empty_summary(condition)


def empty_summary(condition: Condition) -> Summary:
    if condition.rules.game.has_capital:
        return Summary("committee", dict.fromkeys(("committee", "average_subject"), ALL_EXCLUDED))
    return Summary("upper", dict.fromkeys(("upper", "lower", "committee"), ALL_EXCLUDED))


def summary_of(
    sample: Sample, model: ModelView | str = NO_MODEL, *, quick: bool = False, track: Track = untracked
) -> Summary:
    """`model` is the one that assists, or the reason why none does."""
    if sample.condition.rules.game.has_capital:
        return _of_gambling(sample, model)
    shannon = bounds(sample.symbols, sample.condition.rules)
    if reason := "Left out of a quick analysis." if quick else shortfall(sample):
        missing = dict.fromkeys(("conditioned", "committee", "assisted"), Estimate.missing(reason))
        return Summary("upper", shannon | missing)
    return _of_guessing(sample, shannon, model, track)


def _of_gambling(sample: Sample, model: ModelView | str) -> Summary:
    shares = sample.symbols["probability"]
    terms = committee_terms(sample, shares)
    if isinstance(model, ModelView):
        terms["assisted"] = committee_terms(sample, shares, model.on_truth[sample.rows])["committee"]
    pooled = _committee_estimates(sample, terms, model)
    leading = {name: pooled[name] for name in ("committee", "equal_committee")}
    own = {"average_subject": average_subject(sample), **on_shared_symbols(sample)}
    return Summary("committee", leading | own | pooled, sample.losses, terms)


def _of_guessing(
    sample: Sample, shannon: dict[str, Estimate], model: ModelView | str, track: Track
) -> Summary:
    history = guess_history(sample.condition)
    shares = guess_shares(sample, history, None, track)
    terms, losses = committee_terms(sample, shares), losses_of(shares)
    if isinstance(model, ModelView):
        # Ranks do not say what was guessed, so there the model has its say as a member.
        member = None if history.named[sample.rows].all() else model.on_truth[sample.rows]
        terms["assisted"] = committee_terms(sample, guess_shares(sample, history, model, track), member)[
            "committee"
        ]
    estimates = shannon | {"conditioned": sample.mean(losses)} | _committee_estimates(sample, terms, model)
    shared = np.bincount(sample.place).max() > 1
    return Summary("committee" if shared else "conditioned", estimates, losses, terms)


def _committee_estimates(
    sample: Sample, terms: dict[str, Floats], model: ModelView | str
) -> dict[str, Estimate]:
    estimates = {name: clustered_mean(losses, sample.place_text) for name, losses in terms.items()}
    assisted = (
        Estimate.missing(model) if isinstance(model, str) else estimates["assisted"].noting(_WITH_MODEL)
    )
    return estimates | {"assisted": assisted}
