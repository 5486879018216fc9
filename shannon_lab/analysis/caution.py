"""Whether a condition's headline may be quoted. Whatever shows the figure shows this beside it."""

from shannon_lab.analysis.estimators.base import Summary
from shannon_lab.analysis.guess_bets.regression import FEWEST_PLACES
from shannon_lab.analysis.screening import Screening
from shannon_lab.stats.estimate import Estimate
from shannon_lab.text.alphabet import DERIVED

_SIMULATED = "These subjects are simulated, so the figure is not for quoting."
_TELLING_ALPHABET = (
    "The alphabet was the passages' own letters, which told subjects and models what was to come. "
    "The figures may be too low: by several bits for a page of Chinese."
)
MANY_FLAGGED = (
    "Half or more of the sessions are flagged as implausibly good, so none is left out on that ground: "
    "either the text is very easy, or the subjects had it."
)


def caution_of(screening: Screening, summary: Summary) -> str:
    """Why the headline must not be quoted, or nothing if it may be."""
    condition = screening.condition
    alphabet = condition.rules.alphabet
    is_telling = alphabet.name == DERIVED and alphabet.rule == 1  # Only format 1 made such alphabets.
    grounds = (_fault(screening, summary), _TELLING_ALPHABET * is_telling, _SIMULATED * condition.simulated)
    return " ".join(filter(None, grounds))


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
