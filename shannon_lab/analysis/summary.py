"""A condition's pooled estimates. This much is quick enough to show while people play."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from shannon_lab.analysis.capital import average_subject, on_shared_symbols
from shannon_lab.analysis.committees import committee_terms
from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.guess_bets.history import GuessHistory, guess_history
from shannon_lab.analysis.guess_bets.regression import guess_bets, shortfall
from shannon_lab.analysis.guess_bounds import bounds
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.sample import Sample
from shannon_lab.analysis.screening import screen
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, clustered_mean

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
    sway: Floats | float = 0.0
    """What to add to the losses of a committee of guessers alone, for its interval to allow for the fit."""


def summarise(condition: Condition, *, quick: bool = False) -> Summary:
    """The estimates of people alone, without flagged or excluded sessions. `quick` turns no guesses into bets."""
    rows = screen(condition).rows()
    return summary_of(Sample(condition, rows), quick=quick) if len(rows) else empty_summary(condition)


def empty_summary(condition: Condition) -> Summary:
    if condition.rules.game.has_capital:
        return Summary("committee", dict.fromkeys(("committee", "average_subject"), ALL_EXCLUDED))
    return Summary("upper", dict.fromkeys(("upper", "lower", "committee"), ALL_EXCLUDED))


def summary_of(
    sample: Sample,
    model: ModelView | str = NO_MODEL,
    *,
    quick: bool = False,
    track: Track = untracked,
    history_of: Callable[[Condition], GuessHistory] = guess_history,
) -> Summary:
    """`model` is the one that assists, or the reason why none does. Samples of one condition may share `history_of`."""
    if sample.condition.rules.game.has_capital:
        return _of_gambling(sample, model)
    shannon = bounds(sample.symbols, sample.condition.rules, sample.losses)
    if reason := "Left out of a quick analysis." if quick else shortfall(sample):
        missing = dict.fromkeys(("conditioned", "committee", "assisted"), Estimate.missing(reason))
        return Summary("upper", shannon | missing)
    return _of_guessing(sample, shannon, history_of(sample.condition), model, track)


def _of_gambling(sample: Sample, model: ModelView | str) -> Summary:
    shares = sample.symbols["probability"]
    terms = committee_terms(sample, shares)
    pooled = {name: clustered_mean(losses, sample.place_text) for name, losses in terms.items()}
    if isinstance(model, str):
        pooled["assisted"] = Estimate.missing(model)
    else:
        terms["assisted"] = committee_terms(sample, shares, model.on_truth[sample.rows])["committee"]
        pooled["assisted"] = clustered_mean(terms["assisted"], sample.place_text).noting(_WITH_MODEL)
    leading = {name: pooled[name] for name in ("committee", "equal_committee")}
    own = {"average_subject": average_subject(sample), **on_shared_symbols(sample)}
    return Summary("committee", leading | own | pooled, sample.losses, terms)


def _of_guessing(
    sample: Sample, shannon: dict[str, Estimate], history: GuessHistory, model: ModelView | str, track: Track
) -> Summary:
    bets = guess_bets(sample, history, None, track)
    terms, losses = committee_terms(sample, bets.shares), losses_of(bets.shares)
    pooled = {name: clustered_mean(bits + bets.sway, sample.place_text) for name, bits in terms.items()}
    if isinstance(model, str):
        pooled["assisted"] = Estimate.missing(model)
    else:
        helped = guess_bets(sample, history, model, track)
        # Ranks do not say what was guessed, so there the model has its say as a member.
        member = None if history.named[sample.rows].all() else model.on_truth[sample.rows]
        terms["assisted"] = committee_terms(sample, helped.shares, member)["committee"]
        pooled["assisted"] = clustered_mean(terms["assisted"] + helped.sway, sample.place_text).noting(
            _WITH_MODEL
        )
    headline = "committee" if np.bincount(sample.place).max() > 1 else "conditioned"
    return Summary(
        headline, shannon | {"conditioned": sample.mean(losses)} | pooled, losses, terms, bets.sway
    )
