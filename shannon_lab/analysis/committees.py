"""Committees over bets, whoever made them: gamblers, guessers or a model."""

import numpy as np

from shannon_lab.analysis.sample import Sample
from shannon_lab.stats.committee import EXPONENTS, committee_losses, split_capital_losses
from shannon_lab.stats.intervals import Floats


def committee_terms(sample: Sample, shares: Floats, model_shares: Floats | None = None) -> dict[str, Floats]:
    """Each committee's loss on each distinct symbol, from the shares bet on the sample's true symbols.

    With `model_shares` the model is one more member, and bets on every distinct symbol.
    """
    place, member = sample.place, sample.subject
    if model_shares is not None:
        places = len(sample.places)
        place = np.concatenate((place, np.arange(places)))
        member = np.concatenate((member, np.full(places, sample.subjects)))
        # Subjects may have met a place with different context, and the model with them.
        shares = np.concatenate((shares, sample.at_each_place(model_shares)))
    losses = committee_losses(place, member, shares)
    by_exponent = {
        f"committee_lambda_{exponent:g}": row for exponent, row in zip(EXPONENTS, losses, strict=True)
    }
    return {"committee": split_capital_losses(losses), "equal_committee": losses[0], **by_exponent}
