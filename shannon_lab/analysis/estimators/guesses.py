"""Shannon's bounds from guesses, and the same guesses read as bets."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.committees import Assisted, Committee
from shannon_lab.analysis.conditions import Symbols, clusters_of
from shannon_lab.analysis.estimators.base import Estimates, Estimators, Summary
from shannon_lab.analysis.findings import GuessHistogram
from shannon_lab.analysis.gaps import gap_factors, gaps_in
from shannon_lab.analysis.guess_bets.history import GuessHistory, guess_history
from shannon_lab.analysis.guess_bets.regression import guess_bets, shortfall
from shannon_lab.analysis.guess_bets.vote import Vote, can_vote
from shannon_lab.analysis.model_view import ModelView
from shannon_lab.analysis.plays import Plays
from shannon_lab.progress import Track
from shannon_lab.stats.bounds import fano_bound, jackknifed_by_place, lower_terms, upper_terms
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.guard import FEWEST_MEMBERS
from shannon_lab.stats.intervals import Floats, Labels, clustered_mean, grouped_means, numbered

PLACES_WITHOUT_BIAS = 50_000  # Beyond this the two jackknives differ by less than 0.001 bits.
_GUESSES_SCREENED = (1, 2, 4)
_IDEAL_ONLY = "Proved only for an ideal predictor."
_NOT_IDEAL = Estimate.missing("It would exceed the upper bound: these guesses are not an ideal predictor's.")
_NONE_SOLVED = dict.fromkeys(("classic_upper", "classic_lower"), Estimate.missing("No symbol was solved."))


class SingleGuess(Estimators):
    own = simplest_headline = "upper"
    main = ("upper", "lower", "committee")

    @property
    def _size(self) -> int:
        return len(self.condition.rules.alphabet)

    @cached_property
    def _history(self) -> GuessHistory:
        return guess_history(self.condition)

    def losses(self, symbols: Symbols, group: Labels | None = None) -> Floats:
        return upper_terms(symbols["guesses"], symbols["hit"], self._size, group=group)

    def _summary(self, plays: Plays, quick: bool, track: Track) -> Summary:
        shannon = self.lower_bound(plays.symbols, plays.mean(plays.losses))
        if reason := "Left out of a quick analysis." if quick else shortfall(plays):
            missing = dict.fromkeys(("conditioned", "committee", "assisted"), Estimate.missing(reason))
            return Summary("upper", shannon | missing)
        bets = guess_bets(plays, self._history, None, track)
        vote = Vote(plays, self._history, bets) if can_vote(plays, self._history) else None
        committee = Committee(plays, bets.shares, vote.losses() if vote else None, bets.fit_influence)
        losses = losses_of(bets.shares)

        def assist(model: ModelView) -> Assisted:
            # Guesses that do not vote have the model's help one by one.
            helped = None if vote and vote.by_all else guess_bets(plays, self._history, model, track).shares
            on_truth = model.on_truth[plays.rows]
            return committee.assisted(on_truth, helped, vote.losses(model) if vote else None)

        pooled = np.bincount(plays.place).max() > 1 or plays.subjects >= FEWEST_MEMBERS
        estimates = shannon | {"conditioned": plays.mean(losses)} | committee.estimates()
        headline = "committee" if pooled else "conditioned"
        return Summary(
            headline, estimates, losses, committee.terms, committee.fit_influence, committee.guard(), assist
        )

    def lower_bound(self, symbols: Symbols, upper: Estimate) -> Estimates:
        lower = clustered_mean(_lower_terms(symbols), clusters_of(symbols), symbols["subject"])
        return _checked(upper, lower, len(symbols), self._size)

    def by_subject(self, symbols: Symbols, subject: Labels, text: Labels) -> list[Estimates]:
        uppers = grouped_means(self.losses(symbols, subject), text, subject)
        lowers = grouped_means(_lower_terms(symbols), text, subject)
        parts = zip(uppers, lowers, np.bincount(subject).tolist(), strict=True)
        return [_checked(*part, self._size) for part in parts]

    def histogram(self, symbols: Symbols) -> GuessHistogram:
        guesses, solved, length = symbols["guesses"], symbols["hit"], symbols["guesses"].max() + 1
        return GuessHistogram(
            *(np.bincount(guesses[w], minlength=length)[1:].tolist() for w in (solved, ~solved))
        )


class RankedGuesses(SingleGuess):
    def losses(self, symbols: Symbols, group: Labels | None = None) -> Floats:
        terms, gap = self._jackknifed(symbols, group), gaps_in(self.condition, symbols)
        # A gap is coded as a first miss, so only first misses pay for telling real ones from gaps.
        return (
            terms + losses_of(gap_factors(symbols, gap, gap | (symbols["guesses"] > 1)))
            if gap.any()
            else terms
        )

    def _jackknifed(self, symbols: Symbols, group: Labels | None) -> Floats:
        if (
            group is None
            and (place := numbered(symbols["passage"], symbols["position"])).max() < PLACES_WITHOUT_BIAS
        ):
            return jackknifed_by_place(symbols["guesses"], symbols["hit"], self._size, place)
        return upper_terms(symbols["guesses"], symbols["hit"], self._size, jackknife=True, group=group)

    def by_subject(self, symbols: Symbols, subject: Labels, text: Labels) -> list[Estimates]:
        results = [own | _NONE_SOLVED for own in super().by_subject(symbols, subject, text)]
        solved, solver = symbols.compress(symbols["hit"]), subject[symbols["hit"]]
        if len(solved):
            number = numbered(solver)
            clusters = clusters_of(solved, number)
            for name, terms in self._classic_terms(solved, number).items():
                for who, mean in zip(np.unique(solver), grouped_means(terms, clusters, number), strict=True):
                    results[who][name] = mean
        return results

    def successes(self) -> list[NDArray[np.bool_]]:
        """Someone who has the text may miss on purpose before naming the truth."""
        symbols = self.condition.symbols
        return [symbols["hit"] & (symbols["guesses"] <= guesses) for guesses in _GUESSES_SCREENED]

    def classic(self, symbols: Symbols) -> Estimates:
        if not len(solved := symbols.compress(symbols["hit"])):
            return _NONE_SOLVED
        text, terms = clusters_of(solved), self._classic_terms(solved)
        return {name: clustered_mean(bits, text, solved["subject"]) for name, bits in terms.items()}

    def unsolved(self) -> int:
        return int((~self.condition.symbols["hit"]).sum())

    def caution(self, plays: Plays) -> str:
        found_at = np.bincount(plays.symbols["guesses"][plays.symbols["hit"]], minlength=2)
        if found_at[2:].max(initial=0) > 2 * found_at[1] + 10:
            return "A later guess is right far more often than the first, as when a subject who has the text hides it."
        return ""

    def _classic_terms(self, solved: Symbols, group: Labels | None = None) -> dict[str, Floats]:
        """Shannon's own formulas, which know only solved symbols."""
        upper = upper_terms(solved["guesses"], solved["hit"], self._size, group=group)
        return {"classic_upper": upper, "classic_lower": lower_terms(solved["guesses"])}


def _lower_terms(symbols: Symbols) -> Floats:
    """An unsolved symbol counts as found at the next guess."""
    return lower_terms(symbols["guesses"] + ~symbols["hit"])


def _checked(upper: Estimate, lower: Estimate, symbols: int, size: int) -> Estimates:
    if upper.bits is not None and upper.bits < 1e-9:
        # One rank throughout means no variance, yet the rate of other ranks is only known to be below this.
        error_rate = min(1 - 0.025 ** (1 / symbols), 1 - 1 / size)
        upper = Estimate(0.0, 0.0, fano_bound(error_rate, size))
        lower = replace(lower, low=lower.bits, high=2 * error_rate, reason="")
    if lower.bits is not None and upper.bits is not None and lower.bits > upper.bits + 1e-9:
        lower = _NOT_IDEAL
    return {"upper": upper, "lower": lower.noting(_IDEAL_ONLY)}
