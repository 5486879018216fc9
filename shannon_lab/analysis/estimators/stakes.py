"""Cover and King's estimates from the subjects' own capital."""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.calibration import calibrations_of, stakes_of
from shannon_lab.analysis.committees import Assisted, Committee
from shannon_lab.analysis.conditions import Symbols, clusters_of, found_at_once
from shannon_lab.analysis.estimators.base import Estimates, Estimators, Summary
from shannon_lab.analysis.findings import Calibration
from shannon_lab.analysis.gaps import gap_factors, gaps_in
from shannon_lab.analysis.guess_bets.history import guess_history
from shannon_lab.analysis.guess_bets.regression import guess_bets, shortfall
from shannon_lab.analysis.guess_bets.vote import Vote, can_vote
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.plays import Plays
from shannon_lab.progress import Track
from shannon_lab.stats.committee import losses_of, split_capital_losses
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, Labels, clustered_mean, grouped_means

GAMBLING_BITS = 0.35
_SHARES_SCREENED = (0.45, 0.15)
_USUAL_QUANTILES = (0.6, 0.5)
_ABOVE_EVEN = 1.5
_NO_COVERAGE = "The interval claims no coverage."


class Stakes(Estimators):
    own = "gambler"
    main = ("average_subject", "committee")
    simplest_headline = "committee"

    def losses(self, symbols: Symbols, group: Labels | None = None) -> Floats:
        return losses_of(self._shares(symbols))

    def _shares(self, symbols: Symbols) -> Floats:
        shares: Floats = symbols["probability"] * gap_factors(symbols, gaps_in(self.condition, symbols))
        return shares

    def _summary(self, plays: Plays, quick: bool, track: Track) -> Summary:
        vote = None if quick else self._vote(plays, track)
        shares = self._shares(plays.symbols)
        committee = Committee(plays, shares, vote.losses() if vote else None)

        def assist(model: ModelView) -> Assisted:
            return committee.assisted(
                model.on_truth[plays.rows], shares, vote.losses(model) if vote else None
            )

        pooled = committee.estimates()
        leading = {name: pooled[name] for name in ("committee", "weighted_committee", "equal_committee")}
        # Each subject counts once, however many symbols they played.
        average = plays.mean(plays.losses, 1 / np.bincount(plays.subject)[plays.subject])
        estimates = leading | {"average_subject": average, **_on_shared_symbols(plays)} | pooled
        return Summary("committee", estimates, plays.losses, committee.terms, 0.0, committee.guard(), assist)

    def _vote(self, plays: Plays, track: Track) -> Vote | None:
        """Wagers made one after another vote as guesses do, with the stake as one more input."""
        if shortfall(plays) or not plays.symbols["guesses"].any():
            return None
        history = guess_history(self.condition)
        return (
            Vote(plays, history, guess_bets(plays, history, None, track))
            if can_vote(plays, history)
            else None
        )

    def by_subject(self, symbols: Symbols, subject: Labels, text: Labels) -> list[Estimates]:
        return [{self.own: mean} for mean in grouped_means(self.losses(symbols), text, subject)]

    def successes(self) -> list[NDArray[np.bool_]]:
        """A large share or a modest one on the truth, or a first wager on it, however small."""
        symbols = self.condition.symbols
        named = [found_at_once(symbols)] if symbols["guesses"].any() else []
        share, subject = symbols["probability"], symbols["subject"]
        # Where most stake timidly the bars come down, and they go up for the bold, who would otherwise look too good.
        boldness = np.bincount(subject, share**2) / (np.bincount(subject, share) + 1e-12) + 1e-12
        bolder = np.maximum(boldness / np.median(boldness), 1)[subject]
        usual = np.minimum(_SHARES_SCREENED, np.quantile(share, _USUAL_QUANTILES))
        bars = np.maximum(usual[:, None] * bolder, _ABOVE_EVEN / self.condition.rules.odds)
        return [*(share >= bars - 1e-9), *named]

    def flawless(self) -> Floats:
        return GAMBLING_BITS - self.losses(self.condition.symbols)

    def calibrations(self, plays: Plays | None) -> tuple[Calibration | None, list[Calibration | None]]:
        return calibrations_of(self.condition, plays, stakes_of(self.condition))


def _on_shared_symbols(plays: Plays) -> dict[str, Estimate]:
    """`average_capital` and `best_subject`, which use the symbols that every subject played."""
    shared = np.bincount(plays.place) == plays.subjects
    if not shared.any():
        missing = Estimate.missing("No symbol was played by every subject.")
        return {"average_capital": missing, "best_subject": missing}
    rows = shared[plays.place]
    by_member = np.empty((plays.subjects, int(shared.sum())))
    by_member[plays.subject[rows], np.cumsum(shared)[plays.place[rows]] - 1] = plays.losses[rows]
    text = clusters_of(plays.places[shared])
    best = clustered_mean(by_member[by_member.sum(axis=1).argmin()], text)
    return {
        "average_capital": clustered_mean(split_capital_losses(by_member), text).noting(_NO_COVERAGE),
        "best_subject": best.noting(f"Picked after the fact. {_NO_COVERAGE}"),
    }
