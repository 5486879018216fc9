"""Which sessions are excluded, and why. An exclusion is a flag: the responses stay in the file."""

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.games.moves import MoveKind
from shannon_lab.games.registry import game_named
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import (
    PILOT_RUN,
    Exclusion,
    StudySession,
    pilot_sessions,
    played_sessions,
    standing_flags,
)
from shannon_lab.store.responses import response_array
from shannon_lab.store.studies import load_studies
from shannon_lab.store.visits import load_answers
from shannon_lab.studies.answers import Answers, failed_keyboard, knew_text, question_answers

if TYPE_CHECKING:
    from shannon_lab.studies.policies import Exclusions


def excluded_sessions(snapshot: Database) -> dict[int, list[Exclusion]]:
    """Every ground on which each session is excluded, by session id. Sessions that are kept are absent."""
    found = standing_flags(snapshot)
    for session, reason in _by_rule(snapshot):
        found.setdefault(session, []).append(Exclusion("rule", reason))
    for session in pilot_sessions(snapshot):
        found.setdefault(session, []).append(PILOT_RUN)
    return {session: list(dict.fromkeys(grounds)) for session, grounds in found.items()}


def rules_on_answers(rules: "Exclusions", session: StudySession, answers: Answers) -> Iterator[str]:
    """The rules that a session breaks, of those that need no responses."""
    if rules.knew_text and knew_text(answers, session.ordinal):
        yield "knew the text"
    if rules.failed_keyboard and failed_keyboard(answers):
        yield "could not type the alphabet"
    given = question_answers(answers)
    for key, excluding in rules.answers.items():
        if key in given and given[key].casefold() in (answer.casefold() for answer in excluding):
            yield f"answer to the question {key}"
    if rules.max_focus_losses is not None and session.focus_losses > rules.max_focus_losses:
        yield f"focus losses over {rules.max_focus_losses}"
    if rules.unfinished and not session.visit_finished:
        yield "did not finish"


def rules_on_responses(rules: "Exclusions", responses: NDArray[Any], game: str) -> Iterator[str]:
    symbols = 1 + np.count_nonzero(np.diff(responses["position"]))
    if rules.min_symbols and symbols < rules.min_symbols:
        yield f"fewer than {rules.min_symbols} symbols"
    if rules.min_median_rt_ms and median_rt_ms(responses) < rules.min_median_rt_ms:
        yield f"median response time under {rules.min_median_rt_ms:g} ms"
    passes = np.count_nonzero(responses["symbol"] == 0) * (MoveKind.PASS in game_named(game).moves)
    if rules.max_passed_share is not None and passes / symbols > rules.max_passed_share:
        yield f"gave up on over {100 * rules.max_passed_share:g}% of the symbols"


def median_rt_ms(responses: NDArray[Any]) -> float:
    """NaN where no time was recorded."""
    times = responses["rt_ms"][~np.isnan(responses["rt_ms"])]
    return float(np.median(times)) if len(times) else np.nan


def _by_rule(snapshot: Database) -> Iterator[tuple[int, str]]:
    answers = cache(partial(load_answers, snapshot))
    for record in load_studies(snapshot).values():
        if (study := record.study) is None:
            continue
        rules = study.exclusions
        on_responses = rules.min_symbols or rules.min_median_rt_ms or rules.max_passed_share is not None
        for session in played_sessions(snapshot, record.hash):
            broken = list(rules_on_answers(rules, session, answers(session.visit)))
            if on_responses:
                responses = response_array(snapshot, session.id)
                broken += rules_on_responses(rules, responses, session.game)
            yield from ((session.id, reason) for reason in broken)
