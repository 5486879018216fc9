"""How a subject did in one session, for the screen at its end."""

import math
from dataclasses import dataclass

from shannon_lab.analysis.conditions import condition_of
from shannon_lab.analysis.estimating import analyze_condition
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.published import WITH_PEOPLE, Published
from shannon_lab.entropy.estimate import Estimate
from shannon_lab.games.task import GameName
from shannon_lab.games.view import GameView, Played
from shannon_lab.lab.session import Session
from shannon_lab.models.loading import DEFAULT_MODEL
from shannon_lab.store.database import Database
from shannon_lab.store.responses import response_array
from shannon_lab.store.studies import load_studies

DIFFICULTY_LEVELS = 4


@dataclass(frozen=True)
class SessionResult:
    view: GameView
    estimate: Estimate
    """The upper bound from guesses, or the gambler's own estimate."""
    lower: Estimate | None
    model_name: str
    model: Estimate
    """The model's loss on the same symbols."""
    chance_bits: float
    published: tuple[Published, ...]
    """For the passage's language if there are any, and otherwise for English."""


def session_result(db: Database, session: Session, model: str = DEFAULT_MODEL) -> SessionResult:
    """Score a session that has at least one response. The first call loads the model, which takes a moment."""
    record, rules = session.record, session.record.task.rules
    condition = condition_of(load_studies(db)[record.study], [(record, response_array(db, record.id))])
    [own] = analyze_condition(condition, [Predictor(model)]).by_subject
    language = (
        rules.alphabet.language if any(p.language == rules.alphabet.language for p in WITH_PEOPLE) else "en"
    )
    return SessionResult(
        view=session.game.view(),
        estimate=own.estimates["gambler" if rules.game.has_capital else "upper"],
        lower=own.estimates.get("lower"),
        model_name=model,
        model=own.models[model],
        chance_bits=math.log2(len(rules.alphabet)),
        published=tuple(p for p in WITH_PEOPLE if p.language == language),
    )


def difficulty(played: Played, game: GameName) -> int:
    """How hard a symbol was, from 0 (foreseen) to 3 (a surprise)."""
    if played.probability is not None:
        return sum(played.probability < share for share in (0.5, 0.2, 0.05))
    if not played.hit:
        return 2 if game is GameName.ONCE else 3
    return sum(played.guesses > guesses for guesses in (1, 3, 7))
