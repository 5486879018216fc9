"""The part of a condition's result that says what was played, before anything is estimated."""

from dataclasses import replace

import numpy as np

from shannon_lab.analysis.conditions import Symbols
from shannon_lab.analysis.findings import Sizes
from shannon_lab.analysis.results import ConditionResult
from shannon_lab.analysis.screening import Screening
from shannon_lab.games.task import Rules
from shannon_lab.store.studies import StudyRecord


def blank_result(study: StudyRecord, rules: Rules) -> ConditionResult:
    return ConditionResult(
        study=study.name,
        version=study.version,
        label=rules.label,
        game=rules.game.name,
        language=rules.alphabet.language,
        alphabet=rules.alphabet.name,
        alphabet_size=len(rules.alphabet),
        direction=rules.direction,
        context=str(rules.context),
        feedback=rules.feedback,
        simulated=False,
        subjects=0,
        sessions=0,
        passages=0,
        symbols=0,
        unsolved=0,
        flagged=0,
        left_out=0,
        headline="committee",
        estimates={},
        with_flagged={},
        models={},
        notes=[],
        by_subject=[],
        unit=str(rules.game.unit),
    )


def screened_result(screening: Screening) -> ConditionResult:
    """With who played, and who is left out."""
    condition = screening.condition
    return replace(
        blank_result(condition.study, condition.rules),
        simulated=condition.simulated,
        subjects=len(condition.subjects),
        sessions=len(condition.sessions),
        passages=int(condition.symbols["passage"].max()) + 1,
        symbols=screening.estimators.units_in(np.arange(len(condition.symbols))),
        unsolved=screening.estimators.unsolved(),
        flagged=int(screening.flagged.sum()),
        left_out=int((screening.left_out & ~screening.excluded).sum()),
        excluded=int(screening.excluded.sum()),
        omissions=screening.omissions(),
        kept_excluded=sum(session.id in condition.waived for session in condition.sessions),
    )


def sizes_of(symbols: Symbols) -> Sizes:
    counts = (int(np.count_nonzero(np.bincount(symbols[name]))) for name in ("subject", "session", "passage"))
    return Sizes(next(counts), next(counts), next(counts), len(symbols))
