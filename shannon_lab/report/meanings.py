"""What each estimate means, in a line."""

WITH_MODEL = ("assisted",)
"""The estimates that speak for people and model together. The others speak for people alone."""
EXPONENT_PREFIX = "committee_lambda_"

_MEANINGS = {
    "committee": "All subjects' bets pooled",
    "conditioned": "A typical subject's guesses, read as bets",
    "upper": "At most this, by the guess counts alone",
    "lower": "At least this, if subjects were ideal",
    "assisted": "The committee, helped by the model",
    "equal_committee": "All bets pooled with equal weights",
    "average_subject": "The mean of the subjects' own estimates",
    "average_capital": "From the mean capital; rough interval",
    "best_subject": "Picked after the fact; rough interval",
    "classic_upper": "Shannon's upper formula; runs low",
    "classic_lower": "Shannon's lower formula; runs low",
    "gambler": "The subject's own mean loss",
    "committee_lambda_inf": "Follows whoever is richest",
}


def meaning(name: str) -> str:
    return _MEANINGS.get(name) or f"Weights in proportion to capital^{name.removeprefix(EXPONENT_PREFIX)}"
