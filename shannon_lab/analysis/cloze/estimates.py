"""Every estimate from some typed answers, whether or not it is known who gave them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.cloze.answers import NOBODY, Answers, Place
from shannon_lab.analysis.cloze.bounds import Bet, Committee, model_losses
from shannon_lab.analysis.cloze.cleaning import SPELLING
from shannon_lab.analysis.cloze.contrasts import contrasts, mean_of
from shannon_lab.analysis.cloze.exposure import exposed_places, exposure_helped
from shannon_lab.analysis.cloze.findings import ClozeFindings, Unexposed
from shannon_lab.analysis.cloze.measures import measures_of
from shannon_lab.analysis.cloze.reliability import reliability_of
from shannon_lab.analysis.cloze.sources import human_bits, model_chances
from shannon_lab.analysis.cloze.tally import tally_of
from shannon_lab.analysis.cloze.texts import folded_text, texts_of
from shannon_lab.analysis.committees import guard_note, guard_of
from shannon_lab.analysis.estimators.base import NO_MODEL, Estimates
from shannon_lab.analysis.estimators.words import NO_TRUE_WORD
from shannon_lab.analysis.findings import Guard
from shannon_lab.analysis.plays import Plays
from shannon_lab.errors import FaultyModelError, LabError
from shannon_lab.models.contexts import has_word_breaks
from shannon_lab.models.protocol import Ability
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.progress import Track
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import (
    FEWEST_PASSAGES,
    Floats,
    clustered_difference,
    clustered_mean,
    text_clusters,
)
from shannon_lab.text.display import counted

_NO_ENDING = "No space ends a word in this script, so a model's chances of words are no bet."
FROM_COUNTS = (
    "These answers came as counts, so nobody could be screened or scored, "
    "and there is no guard against one who had the text."
)


class WordEstimates:
    """`plays` are the answers that are bets, unless those came as counts. The first model assists."""

    def __init__(
        self,
        answers: Answers,
        plays: Plays | None,
        predictors: Sequence[WordPredictor],
        track: Track,
        *,
        order_known: bool = True,
    ) -> None:
        self._order_known = order_known
        self._answers, self._plays, self._predictors, self._track = answers, plays, predictors, track
        self._tally, self._text = tally_of(answers, track=track), texts_of(answers.places)
        self._from_counts = bool(answers.subject[0] == NOBODY)
        self._bets = [place for place in answers.places if place.is_bet]
        self._committee = Committee(self._tally, self._text, plays) if self._bets else None
        self._model_bits = {p.name: model_bits_of(p, self._bets, track) for p in predictors}

    @property
    def items(self) -> int:
        return len({place.item for place in self._answers.places})

    @property
    def distinct_words(self) -> int:
        """Those that the bounds rest on or, where there are none, the norms."""
        return len(self._bets or self._answers.places)

    def play_bits(self) -> Floats:
        """The committee's loss at the place of each play."""
        assert self._committee is not None
        assert self.alone is not None
        bits: Floats = self.alone.guarded.losses[self._committee.place_of_play]
        return bits

    @cached_property
    def alone(self) -> Bet | None:
        return self._committee.alone() if self._committee else None

    @cached_property
    def estimates(self) -> Estimates:
        if self.alone is None:
            return dict.fromkeys(("committee", "assisted"), Estimate.missing(NO_TRUE_WORD))
        committee, first = (
            self._mean(self.alone.guarded.losses),
            next(iter(self._assisted.values()), NO_MODEL),
        )
        if isinstance(first, str):
            assisted = Estimate.missing(first)
        else:
            assisted = self._mean(first.guarded.losses).noting("Speaks for people and model together.")
            assisted = assisted.noting(self._guard_note(first)).noting(
                self._caveats[self._predictors[0].name]
            )
        return {"committee": committee.noting(self._guard_note(self.alone)), "assisted": assisted}

    def models(self) -> Estimates:
        return {
            name: Estimate.missing(bits)
            if isinstance(bits, str)
            else self._mean(bits).noting(self._caveats[name])
            for name, bits in self._model_bits.items()
        }

    def added(self, where: NDArray[np.bool_] | slice = slice(None)) -> Estimates:
        found = {}
        for name, bet in self._assisted.items():
            if isinstance(bet, str) or isinstance(bits := self._model_bits[name], str) or not self._committee:
                found[name] = Estimate.missing(str(bet))
            else:
                gaps, clusters = (bits - bet.guarded.losses)[where], self._committee.clusters[where]
                found[name] = clustered_difference(gaps, clusters).noting(self._caveats[name])
        return found

    def guard(self) -> Guard | None:
        if not (self.alone and self._plays):
            return None
        return guard_of(self._plays, self.alone.guarded, self._mean(self.alone.unguarded))

    def findings(self) -> ClozeFindings:
        tally, places = self._tally, self._answers.places
        measures, clusters = measures_of(tally), text_clusters(self._text, np.arange(len(places)))
        bits = (
            self._human_bits() if len({place.condition for place in places}) > 1 else measures.cloze * np.nan
        )
        return ClozeFindings(
            len(places),
            int(measures.answers.sum()),
            float(np.median(measures.answers)),
            sum(count for own in tally.cleaned for count, word in own.values() if word.reason == SPELLING),
            self._from_counts,
            self._texts,
            mean_of(measures.cloze, clusters),
            mean_of(measures.constraint, clusters),
            reliability_of(measures, clusters),
            self.unexposed,
            *contrasts(places, np.column_stack((measures.cloze, measures.constraint, bits)), self._text),
        )

    def notes(self) -> list[str]:
        notes, places = [], self._answers.places
        if self.unexposed and not self.unexposed.exposure_helped:
            notes.append(f"{self._exposed(self.unexposed)}. If they met it first, the bounds are too low.")
        if self._bets and (left := len(places) - len(self._bets)):
            notes.append(
                f"The bounds leave out {counted(left, 'word')} with text after the gap, or with no true word in "
                "letters. The norms have them."
            )
        if self._from_counts and self._bets:
            notes.append(FROM_COUNTS)
        if any(place.is_target for place in self._bets):
            notes.append(
                "The bounds speak for the words that the sheet asks, which may not be typical of a text."
            )
        if 0 < self._texts < FEWEST_PASSAGES:
            notes.append(f"With fewer than {FEWEST_PASSAGES} texts, the intervals speak for these alone.")
        return notes

    @cached_property
    def unexposed(self) -> Unexposed | None:
        """Only an imported log can have such words, since no study deals them."""
        if not (self._committee and self.alone and self._plays) or self._order_known:
            return None
        clear = ~exposed_places(self._answers)[self._committee.places]
        if clear.all():
            return None
        losses, clusters = self.alone.guarded.losses[clear], self._committee.clusters[clear]
        committee = (
            clustered_mean(losses, clusters) if clear.any() else Estimate.missing("Every word is exposed.")
        )
        helped = exposure_helped(self._tally, self._committee.places, ~clear, self._committee.clusters)
        return Unexposed(int(clear.sum()), helped, committee, self.added(clear) if clear.any() else {})

    def caution(self) -> str:
        if not (self.unexposed and self.unexposed.exposure_helped):
            return ""
        return (
            f"{self._exposed(self.unexposed)}, and they did better there. So the estimates on all words are too low: "
            f"quote those on the other {self.unexposed.words:,}."
        )

    def _exposed(self, clear: Unexposed) -> str:
        words = counted(len(self._bets) - clear.words, "word")
        return f"For {words}, subjects were also given an item that shows the word"

    def _human_bits(self) -> Floats:
        able = [
            p
            for p in self._predictors[:1]
            if p.can(Ability.ANY_WORDS) and not isinstance(self._model_bits[p.name], str)
        ]
        return human_bits(self._tally, model_chances(able[0], self._tally, self._track) if able else None)

    @cached_property
    def _assisted(self) -> dict[str, Bet | str]:
        if self._committee is None or not has_word_breaks(self._answers.alphabet):
            return dict.fromkeys(self._model_bits, _NO_ENDING if self._committee else NO_TRUE_WORD)
        assisted = self._committee.assisted
        return {
            name: bits if isinstance(bits, str) else assisted(bits) for name, bits in self._model_bits.items()
        }

    @cached_property
    def _caveats(self) -> dict[str, str]:
        text = folded_text(self._bets)
        scored = [p for p in self._predictors if not isinstance(self._model_bits[p.name], str)]
        return {predictor.name: " ".join(predictor.caveats(text)) for predictor in scored}

    @property
    def _texts(self) -> int:
        return len(np.unique(self._text[self._committee.places])) if self._committee else 0

    def _mean(self, losses: Floats) -> Estimate:
        assert self._committee is not None
        return clustered_mean(losses, self._committee.clusters)

    def _guard_note(self, bet: Bet) -> str:
        return guard_note(self._plays, bet.guarded) if self._plays else ""


def model_bits_of(predictor: WordPredictor, bets: list[Place], track: Track) -> Floats | str:
    """Or the reason why the model has none."""
    try:
        bits = model_losses(predictor, bets, track) if bets else None
    except FaultyModelError:
        raise
    except LabError as error:
        return str(error)
    if bits is None:
        return NO_TRUE_WORD
    return bits if np.isfinite(bits).all() else f"{predictor.name} gives some true word no chance at all."
