"""What subjects won from a house, and the bound that follows: the house's loss less that gain."""

from functools import cache, partial

import numpy as np

from shannon_lab.analysis.calibration import calibrations_of
from shannon_lab.analysis.committees import guard_note, guard_of
from shannon_lab.analysis.conditions import Condition, Symbols, clusters_of
from shannon_lab.analysis.estimators.base import Estimates, Estimators, Summary
from shannon_lab.analysis.findings import Calibration
from shannon_lab.analysis.flags import Mask
from shannon_lab.analysis.lineups.bets import NO_BET, bets_of
from shannon_lab.analysis.lineups.committee import committee_of
from shannon_lab.analysis.lineups.copying import evidence_in_lineups
from shannon_lab.analysis.lineups.means import mean_a_word, means_by_subject
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.repeats import repeated_places
from shannon_lab.games.lineups import UNNAMED_HOUSE
from shannon_lab.progress import Track
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.guard import FEWEST_MEMBERS
from shannon_lab.stats.intervals import Floats, Labels, numbered, unclipped
from shannon_lab.stats.recalibration import folds_of, recalibrated_gains

NO_HOUSE_BITS = Estimate.missing(
    "It takes the house's loss: give every item's in the sheet's column house_bits."
)
_LOOKS_AHEAD = "Subjects saw words after the target and the house did not, so the figure bounds no entropy."


class AgainstTheHouse(Estimators):
    own = "gain"
    main = ("assisted", "committee", "committee_gain")
    simplest_headline = "assisted"
    rescores_parts = False

    def __init__(self, condition: Condition) -> None:
        super().__init__(condition)
        self.bets = bets_of(condition)
        self.lengths = self.bets.words
        self.knows_house = not np.isnan(self.bets.house_bits).any()
        self._baseline = self.bets.house_bits if self.knows_house else self.bets.ceiling_bits
        self.committee = cache(partial(committee_of, bets=self.bets))

    def losses(self, symbols: Symbols, group: Labels | None = None) -> Floats:
        """The house's loss less the gain, for each word. Where that loss is unknown, the ceiling stands in."""
        rows = self._rows(symbols)
        return (self._baseline[rows] - self._gains(symbols)) / self.bets.words[rows]

    def _summary(self, plays: Plays, quick: bool, track: Track) -> Summary:
        words, baseline = self.bets.words[plays.rows], self._baseline[plays.rows]
        committee = self.committee(plays)

        def pooled(bits: Floats) -> Estimate:
            return mean_a_word(plays, bits, words, by_subject=False)

        note, won = guard_note(plays, committee.guard), committee.guarded[plays.place]
        bounds = {
            "assisted": mean_a_word(plays, plays.losses * words, words),
            "committee": pooled(baseline - won).noting(note),
        }
        gains = {
            "gain": unclipped(mean_a_word(plays, baseline - plays.losses * words, words)),
            "raw_gain": unclipped(mean_a_word(plays, -losses_of(plays.symbols["payoff"]), words)),
            "committee_gain": unclipped(pooled(won)).noting(note),
        }
        if not self.knows_house:
            return Summary("gain", gains | dict.fromkeys(bounds, NO_HOUSE_BITS), plays.losses)
        guard = guard_of(
            plays, committee.guard, pooled(baseline - committee.unguarded[plays.place]), voted=True
        )
        terms = {"committee": plays.at_each_place((baseline - won) / words)}
        return Summary(self._headline(plays), bounds | gains, plays.losses, terms, guard=guard)

    def by_subject(self, symbols: Symbols, subject: Labels, text: Labels) -> list[Estimates]:
        rows, gains = self._rows(symbols), self._gains(symbols)
        each = (
            means_by_subject(bits, self.bets.words[rows], text, subject)
            for bits in (gains, -losses_of(symbols["payoff"]), self._baseline[rows] - gains)
        )
        return [
            {
                "gain": unclipped(gain),
                "raw_gain": unclipped(raw),
                "assisted": bound if self.knows_house else NO_HOUSE_BITS,
            }
            for gain, raw, bound in zip(*each, strict=True)
        ]

    def repeated(self) -> Mask:
        """A log of two-way bets keeps no order of play, and holds a subject's bet on an item only once."""
        if self.condition.rules.house != UNNAMED_HOUSE:
            return super().repeated()
        return repeated_places(self.condition)

    def evidence_of_copying(self, excluded: Mask, repeated: Mask) -> Floats:
        return evidence_in_lineups(self.condition, self.bets, excluded, repeated)

    def calibrations(self, plays: Plays | None) -> tuple[Calibration | None, list[Calibration | None]]:
        rows = np.flatnonzero(self.bets.backed != NO_BET)
        return calibrations_of(self.condition, plays, (rows, self.bets.stake[rows], self.bets.right[rows]))

    def caution(self, plays: Plays) -> str:
        variants = (session.task.variant for session in self.condition.sessions)
        return _LOOKS_AHEAD * any(variant and variant.looks_ahead for variant in variants)

    def _headline(self, plays: Plays) -> str:
        """`committee` if most questions had enough members for its guard, and otherwise `assisted`."""
        lineup = self.bets.lineup[plays.rows][self.bets.has_choice[plays.rows]]
        shared = 2 * (np.bincount(lineup) >= FEWEST_MEMBERS).sum() > len(np.unique(lineup))
        return "committee" if shared else "assisted"

    def _gains(self, symbols: Symbols) -> Floats:
        """The log₂ payoff of each question, after recalibration on the others' text."""
        bets, rows, gains = self.bets, self._rows(symbols), np.zeros(len(symbols))
        fold = folds_of(clusters_of(symbols), numbered(symbols["passage"], symbols["position"]))
        own = bets.backed[rows] != NO_BET
        rows = rows[own]
        share = bets.candidates.share[bets.backed[rows]]
        gains[own] = recalibrated_gains(
            share, bets.tilts(rows), bets.right[rows], symbols["subject"][own], fold[own]
        )
        return gains

    def _rows(self, symbols: Symbols) -> Labels:
        return np.searchsorted(self.condition.symbols["last_response"], symbols["last_response"])
