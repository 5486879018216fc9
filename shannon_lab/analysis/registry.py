"""What works out the result of each kind of `Bets`."""

from collections.abc import Sequence

from shannon_lab.analysis import condition_analysis
from shannon_lab.analysis.cloze.results import word_losses, word_result
from shannon_lab.analysis.estimators.words import TypedWords
from shannon_lab.analysis.lineups.result import lineup_result
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.analysis.screening import Screening
from shannon_lab.games.game import Bets
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.intervals import Floats

_OWN_RESULTS = {Bets.WORDS: word_result, Bets.LINEUPS: lineup_result}


def result_of(
    screening: Screening, predictors: Sequence[Predictor], track: Track = untracked, *, quick: bool = False
) -> ConditionResult:
    analyse = _OWN_RESULTS.get(screening.condition.rules.game.bets, condition_analysis.result_of)
    return analyse(screening, predictors, track, quick=quick)


def model_losses(screening: Screening, predictor: Predictor) -> Floats:
    """On each of the condition's symbols that can be a play. Raises `LabError` where the model has none."""
    if isinstance(screening.estimators, TypedWords):
        return word_losses(screening, predictor)
    return predictor.losses(screening.condition)
