"""From a database to every estimate, condition by condition."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, Symbols, clusters_of, load_conditions
from shannon_lab.analysis.flagging import flagged_sessions, left_out_sessions
from shannon_lab.analysis.gambling import average_subject, capital_estimates
from shannon_lab.analysis.guessing import bounds, classic_bounds
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.results import Analysis, ConditionResult, SubjectResult
from shannon_lab.entropy.estimate import Estimate
from shannon_lab.entropy.intervals import FEWEST_PASSAGES, clustered_mean
from shannon_lab.errors import LabError
from shannon_lab.games.task import GameName, Rules
from shannon_lab.models.loading import DEFAULT_MODEL
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database

ModelLosses = dict[str, NDArray[np.float64] | str]
"""For each model, its bits on each symbol or the reason why it has none."""


def analyze(db: Database, *, models: Sequence[str] = (DEFAULT_MODEL,), track: Track = untracked) -> Analysis:
    """Every estimate for every condition in the database, beside `models` on the same symbols."""
    predictors = [Predictor(name) for name in dict.fromkeys(models)]
    return Analysis([analyze_condition(condition, predictors, track) for condition in load_conditions(db)])


def analyze_condition(
    condition: Condition, predictors: Sequence[Predictor], track: Track = untracked
) -> ConditionResult:
    rules, symbols = condition.rules, condition.symbols
    flagged = flagged_sessions(condition)
    left_out = left_out_sessions(flagged)
    kept = ~left_out[symbols["session"]]
    pooled = capital_estimates if rules.game.has_capital else bounds
    classic = classic_bounds(symbols, rules) if rules.game is GameName.GUESS else {}
    losses = {predictor.name: _model_losses(predictor, condition, track) for predictor in predictors}
    unsolved = ~symbols["hit"] if rules.game is GameName.GUESS else ~symbols["settled"]
    return ConditionResult(
        study=condition.study.name,
        version=condition.study.version,
        label=rules.label,
        game=rules.game,
        language=rules.alphabet.language,
        alphabet=rules.alphabet.name,
        alphabet_size=len(rules.alphabet),
        direction=rules.direction,
        context=str(rules.context),
        feedback=rules.feedback,
        simulated=condition.simulated,
        subjects=len(condition.subjects),
        sessions=len(condition.sessions),
        passages=int(symbols["passage"].max()) + 1,
        symbols=len(symbols),
        unsolved=int(unsolved.sum()),
        flagged=int(flagged.sum()),
        left_out=int(left_out.sum()),
        headline="committee" if rules.game.has_capital else "upper",
        estimates=pooled(symbols[kept], rules) | classic,
        with_flagged=pooled(symbols, rules) if left_out.any() else {},
        models=_model_estimates(losses, symbols, np.flatnonzero(kept)),
        notes=_notes(symbols[kept], rules, with_models=bool(losses)),
        by_subject=_by_subject(condition, flagged, losses, track),
    )


def _model_losses(predictor: Predictor, condition: Condition, track: Track) -> NDArray[np.float64] | str:
    try:
        return predictor.losses(condition, track)
    except LabError as error:
        return str(error)


def _model_estimates(losses: ModelLosses, symbols: Symbols, rows: NDArray[np.intp]) -> dict[str, Estimate]:
    return {
        name: Estimate.missing(bits)
        if isinstance(bits, str)
        else clustered_mean(bits[rows], clusters_of(symbols[rows]))
        for name, bits in losses.items()
    }


def _by_subject(
    condition: Condition, flagged: NDArray[np.bool_], losses: ModelLosses, track: Track
) -> list[SubjectResult]:
    rules, symbols = condition.rules, condition.symbols
    order = np.argsort(symbols["subject"], kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(symbols["subject"]))[:-1])
    results = []
    for subject, rows in zip(track(condition.subjects, "Subjects"), groups, strict=True):
        own = symbols[rows]
        estimates = {"gambler": average_subject(own)} if rules.game.has_capital else bounds(own, rules)
        if rules.game is GameName.GUESS:
            estimates |= classic_bounds(own, rules)
        flags = int(flagged[np.unique(own["session"])].sum())
        results.append(
            SubjectResult(subject.name, len(own), flags, estimates, _model_estimates(losses, symbols, rows))
        )
    return results


def _notes(symbols: Symbols, rules: Rules, *, with_models: bool) -> list[str]:
    notes = []
    if len(np.unique(symbols["passage"])) < FEWEST_PASSAGES:
        notes.append(f"With fewer than {FEWEST_PASSAGES} passages, the intervals speak for this text alone.")
    if len(np.unique(symbols["subject"])) == 1:
        notes.append("With one subject, the intervals speak for that subject alone.")
    elif rules.game.has_capital:
        notes.append("A committee's interval speaks for these members.")
    if with_models and rules.context.printed:
        notes.append("Subjects saw the lead-in as printed; the models read it folded.")
    return notes
