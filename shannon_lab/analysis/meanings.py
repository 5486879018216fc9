"""What each estimate means, in a line."""

_MEANINGS = {
    "upper": "The entropy is at most this, by how many guesses were needed",
    "lower": "At least this, if the subjects are ideal predictors",
    "classic_upper": "Shannon's formula on solved symbols; runs low",
    "classic_lower": "Shannon's formula on solved symbols; runs low",
    "committee": "All bets pooled, the richer subjects counting for more",
    "equal_committee": "All bets pooled with equal weights",
    "average_subject": "The mean of the subjects' own estimates",
    "average_capital": "From the mean final capital; no coverage claimed",
    "best_subject": "The lowest, picked after the fact; no coverage claimed",
    "committee_lambda_inf": "Follows whoever is richest",
}


def meaning(name: str) -> str:
    return _MEANINGS.get(name) or f"Weights in proportion to capital^{name.removeprefix('committee_lambda_')}"
