"""Committees over bets, whoever made them: gamblers, guessers or a model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from shannon_lab.analysis.findings import Guard
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.committee import EXPONENTS, committee_losses, losses_of, split_capital_losses
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.guard import DOUBTED, FEWEST_MEMBERS, Guarded, guarded
from shannon_lab.stats.intervals import Floats, clustered_difference, clustered_mean

LossesWithout = Callable[[int | None], Floats]
"""Gives a committee's loss on each place without one of `Plays.subject`, or for `None` with all of them."""


@dataclass(frozen=True, eq=False)
class Assisted:
    """The people and one model together."""

    losses: Floats
    """On each place."""
    estimate: Estimate
    added: Estimate
    """The model's loss less `losses`."""


class Committee:
    """The subjects of some plays as one gambler, from the share that each bet on each true symbol.

    With a `vote`, half of the capital follows that, and half the average of the bets weighted by capital.
    `fit_influence` is what each place adds to that average through the regression that gave the shares. It widens
    an interval only where the average ends ahead: a vote is fitted to its own loss, so its error is of second order.
    """

    def __init__(
        self,
        plays: Plays,
        shares: Floats,
        vote: LossesWithout | None = None,
        fit_influence: Floats | float = 0.0,
    ) -> None:
        self._plays, self._shares, self._vote, self._influence = plays, shares, vote, fit_influence
        self._by_exponent, self._parts = weighted_losses(plays, shares), cache(self._parts_without)
        self._guarded = guarded(
            self._without, plays.subject, plays.place, losses_of(shares), None, plays.doubted
        )
        self.fit_influence = [fit_influence, 0.0][_leading(self._parts(self._guarded.absent))]

    @property
    def terms(self) -> dict[str, Floats]:
        """Each committee's loss on each place."""
        return {
            "committee": self._guarded.losses,
            "weighted_committee": self._parts(None)[0],
            "equal_committee": self._by_exponent[0],
            **{f"committee_lambda_{e:g}": row for e, row in zip(EXPONENTS, self._by_exponent, strict=True)},
        }

    def estimates(self) -> dict[str, Estimate]:
        found = {name: self._mean(losses + self._influence) for name, losses in self.terms.items()}
        quoted = self._mean(self._guarded.losses + self.fit_influence)
        return found | {"committee": quoted.noting(guard_note(self._plays, self._guarded))}

    def guard(self) -> Guard:
        unguarded = self._mean(self._without(None) + self.fit_influence)
        return guard_of(self._plays, self._guarded, unguarded, voted=bool(self._vote))

    def assisted(self, on_truth: Floats, shares: Floats | None, vote: LossesWithout | None) -> Assisted:
        """With a model that gave `on_truth` on each play.

        The capital is split over the people alone, the model alone, the average of `shares` with the model as one
        more member, and the `vote` that it helped. So the whole ends within 2 bits of the best of them.
        """
        plays = self._plays
        # Subjects may have met a place with different context, and the model with them.
        own, model_bits = plays.at_each_place(on_truth), plays.at_each_place(losses_of(on_truth))

        @cache
        def parts(absent: int | None) -> Floats:
            together = alone = self._without(absent)
            if shares is not None:
                together = split_capital_losses(weighted_losses(plays, shares, absent, own))
            voted = [_or_else(vote(absent), together)] if vote else []
            return np.where(_covered(plays, absent), [alone, losses_of(own), together, *voted], 0)

        found = guarded(
            lambda absent: split_capital_losses(parts(absent)),
            plays.subject,
            plays.place,
            losses_of(self._shares),
            model_bits,
            plays.doubted,
        )
        terms = found.losses + [self.fit_influence, 0.0, self._influence, 0.0][_leading(parts(found.absent))]
        note = f"Speaks for people and model together. {guard_note(plays, found)}".strip()
        added = clustered_difference(model_bits - terms, plays.place_text)
        return Assisted(found.losses, self._mean(terms).noting(note), added)

    def _without(self, absent: int | None) -> Floats:
        parts = self._parts(absent)
        return split_capital_losses(parts) if self._vote else parts[0]

    def _parts_without(self, absent: int | None) -> Floats:
        """The losses of the weighted average and, below them, of any vote."""
        by_exponent = (
            self._by_exponent if absent is None else weighted_losses(self._plays, self._shares, absent)
        )
        weighted = split_capital_losses(by_exponent)
        return np.array([weighted, *([_or_else(self._vote(absent), weighted)] if self._vote else [])])

    def _mean(self, terms: Floats) -> Estimate:
        return clustered_mean(terms, self._plays.place_text)


def weighted_losses(
    plays: Plays, shares: Floats, absent: int | None = None, model_shares: Floats | None = None
) -> Floats:
    """Cover and King's committee with each exponent (rows) on each place, and 0 where nobody is left.

    With `model_shares`, one for each place, the model is one more member.
    """
    present, covered = ~plays.of_member(absent), _covered(plays, absent)
    place, member, shares = (
        (np.cumsum(covered) - 1)[plays.place[present]],
        plays.subject[present],
        shares[present],
    )
    if model_shares is not None:
        place = np.concatenate((place, np.arange(covered.sum())))
        member = np.concatenate((member, np.full(covered.sum(), plays.subjects)))
        shares = np.concatenate((shares, model_shares[covered]))
    losses = np.zeros((len(EXPONENTS), len(covered)))
    losses[:, covered] = committee_losses(place, member, shares)
    return losses


def guard_of(plays: Plays, found: Guarded, unguarded: Estimate, *, voted: bool = False) -> Guard:
    without = None if found.absent is None else plays.name_of(found.absent)
    return Guard(without, unguarded, voted, guard_note(plays, found))


def guard_note(plays: Plays, found: Guarded) -> str:
    if plays.subjects < FEWEST_MEMBERS:
        return f"With fewer than {FEWEST_MEMBERS} members, there is no guard against a dishonest one."
    sentences = []
    if found.absent == DOUBTED:
        names = plays.name_of(DOUBTED)
        sentences.append(
            f"Without {names}, who were unusually good: that is higher than without any one member."
        )
    elif found.absent is not None:
        name = plays.name_of(found.absent)
        sentences.append(f"The highest of the committees that leave out one member: that without {name}.")
    if names := ", ".join(map(plays.name_of, found.indispensable)):
        sentences.append(f"There is no guard against {names}, without whom the rest give no figure.")
    return " ".join(sentences)


def _leading(parts: Floats) -> int:
    return int(parts.sum(axis=1).argmin())


def _or_else(voted: Floats, averaged: Floats) -> Floats:
    return np.where(np.isnan(voted), averaged, voted)


def _covered(plays: Plays, absent: int | None) -> np.typing.NDArray[np.bool_]:
    """The places that someone else played."""
    return np.bincount(plays.place, ~plays.of_member(absent)) > 0
