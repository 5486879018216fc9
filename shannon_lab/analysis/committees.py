"""Committees over bets, whoever made them: gamblers, guessers or a model."""

import numpy as np

from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.committee import EXPONENTS, committee_losses, split_capital_losses
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, clustered_mean


def committee_terms(plays: Plays, shares: Floats, model_shares: Floats | None = None) -> dict[str, Floats]:
    """Each committee's loss on each distinct symbol, from the shares bet on the plays' true symbols.

    With `model_shares` the model is one more member, and bets on every distinct symbol.
    """
    place, member = plays.place, plays.subject
    if model_shares is not None:
        places = len(plays.places)
        place = np.concatenate((place, np.arange(places)))
        member = np.concatenate((member, np.full(places, plays.subjects)))
        # Subjects may have met a place with different context, and the model with them.
        shares = np.concatenate((shares, plays.at_each_place(model_shares)))
    losses = committee_losses(place, member, shares)
    by_exponent = {
        f"committee_lambda_{exponent:g}": row for exponent, row in zip(EXPONENTS, losses, strict=True)
    }
    return {"committee": split_capital_losses(losses), "equal_committee": losses[0], **by_exponent}


def committee_estimates(
    plays: Plays, terms: dict[str, Floats], model: ModelView | str
) -> dict[str, Estimate]:
    """`model` is the one in `assisted`, or the reason why there is none."""
    pooled = {name: clustered_mean(losses, plays.place_text) for name, losses in terms.items()}
    if isinstance(model, str):
        return pooled | {"assisted": Estimate.missing(model)}
    return pooled | {"assisted": pooled["assisted"].noting("Speaks for people and model together.")}
