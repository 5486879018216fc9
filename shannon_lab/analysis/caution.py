"""Whether a condition's headline may be quoted. Whatever shows the figure shows this beside it."""

from shannon_lab.analysis.estimators.base import Summary
from shannon_lab.analysis.guess_bets.regression import FEWEST_PLACES
from shannon_lab.analysis.screening import Screening
from shannon_lab.stats.estimate import Estimate

_SIMULATED = "These subjects are simulated, so the figure is not for quoting."
MANY_FLAGGED = (
    "Half or more of the sessions are flagged as implausibly good, so none is left out on that ground: "
    "either the text is very easy, or the subjects had it."
)


def caution_of(screening: Screening, summary: Summary) -> str:
    """Why the headline must not be quoted, or nothing if it may be."""
    return " ".join(filter(None, (_fault(screening, summary), _SIMULATED * screening.condition.simulated)))


def _fault(screening: Screening, summary: Summary) -> str:
    plays, headline = screening.plays, summary.estimates[summary.headline]
    if plays is None or headline.bits is None:
        return headline.reason
    if screening.flagged[plays.symbols["session"]].any():
        return MANY_FLAGGED
    return too_little(
        len(plays.places), headline, plays.condition.rules.game.unit
    ) or screening.estimators.caution(plays)


def too_little(places: int, headline: Estimate, unit: str) -> str:
    if places < FEWEST_PLACES:
        return f"Too little data to quote: it takes {FEWEST_PLACES} distinct {unit}s."
    return f"A figure without an interval is not for quoting. {headline.reason}" * (headline.low is None)
