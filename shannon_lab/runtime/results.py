"""How a subject did in one session, for the screen at its end."""

import math
from dataclasses import dataclass

from shannon_lab.analysis.conditions import condition_of
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.published import WITH_PEOPLE, Published
from shannon_lab.analysis.registry import result_of
from shannon_lab.analysis.screening import screen
from shannon_lab.games.view import GameView
from shannon_lab.models.registry import DEFAULT_MODEL
from shannon_lab.runtime.session import Session
from shannon_lab.stats.estimate import Estimate
from shannon_lab.store.database import Database
from shannon_lab.store.responses import response_array
from shannon_lab.store.studies import load_studies
from shannon_lab.text.strings import Strings

_FEWEST_TO_FIT = 10
"""A code that is fitted to fewer symbols flatters: any single one would cost no bits."""


@dataclass(frozen=True)
class SessionResult:
    view: GameView
    estimate: Estimate
    """The upper bound from guesses, or the gambler's own estimate."""
    model_name: str
    model: Estimate
    """The model's loss on the same symbols."""
    chance_bits: float
    published: tuple[Published, ...]
    """For the passage's language if there are any, and otherwise for English."""


def session_result(db: Database, session: Session, model: str = DEFAULT_MODEL) -> SessionResult:
    """Score a session that has at least one response. The first call loads the model, which takes a moment."""
    rules = session.record.task.rules
    logs = [(record, response_array(db, record.id)) for record in session.records]
    logs = [(record, responses) for record, responses in logs if len(responses)]
    screening = screen(condition_of(load_studies(db)[session.record.study], logs))
    [own] = result_of(screening, [Predictor(model)], quick=True).by_subject
    language = (
        rules.alphabet.language if any(p.language == rules.alphabet.language for p in WITH_PEOPLE) else "en"
    )
    view, estimate = session.state.view(), own.estimates[screening.estimators.own]
    if not rules.game.has_capital and 0 < len(view.played) < _FEWEST_TO_FIT:
        estimate = Estimate(max(estimate.bits or 0, _bits_in_a_fixed_code(view)))
    return SessionResult(
        view=view,
        estimate=estimate,
        model_name=model,
        model=own.models[model],
        chance_bits=math.log2(len(rules.alphabet)),
        published=tuple(p for p in WITH_PEOPLE if p.language == language),
    )


def _bits_in_a_fixed_code(view: GameView) -> float:
    """Guess number n has the chance 1/(n(n + 1)), and the symbols that were not tried share what is left."""
    size = len(view.rules.alphabet)
    bits = [math.log2((p.guesses + 1) * (p.guesses if p.hit else size - p.guesses)) for p in view.played]
    return min(sum(bits) / len(bits), math.log2(size))


def headline(result: SessionResult, strings: Strings) -> tuple[str, str]:
    """The subject's figure in a sentence, and its interval."""
    estimate = result.estimate
    key = "game.result_bits" if result.view.rules.game.has_capital else "game.result_bound"
    title = strings(key, bits=f"{estimate.bits:.2f}")
    if estimate.low is None:
        return title, ""
    return title, strings("game.result_interval", low=f"{estimate.low:.1f}", high=f"{estimate.high:.1f}")


def comparison(result: SessionResult, strings: Strings) -> tuple[list[tuple[str, float]], str]:
    """Named figures to draw as bars, the subject's first, and a line to print under them."""
    rows = [
        (strings("game.you"), result.estimate.bits),
        (strings("game.model", name=result.model_name), result.model.bits),
    ]
    for each in result.published:
        name = strings(f"game.published_{each.bound}", source=each.source) if each.bound else each.source
        rows.append((name, each.bits))
    rows.append((strings("game.chance"), result.chance_bits))
    same_language = result.published[0].language == result.view.rules.alphabet.language
    note = strings("game.published_other" if same_language else "game.published_english")
    return [(name, bits) for name, bits in rows if bits is not None], note
